use isokern_runtime::{Backend, Code, Dispatch, Failure, Memory, Module, Source};

pub fn message<T>(result: Result<T, Failure>) -> String {
    result.err().expect("the call should fail").to_string()
}

pub fn exact(text: &str) -> Source<'_> {
    Source { text, entry: "entry", fast_math: false }
}

pub fn fast(text: &str) -> Source<'_> {
    Source { fast_math: true, ..exact(text) }
}

pub fn load(device: &dyn Backend, source: Source<'_>) -> Result<Box<dyn Module>, Failure> {
    device.load(Code::Source(source))
}

pub fn upload(device: &dyn Backend, words: &[u32]) -> Box<dyn Memory> {
    let memory = device.allocate(size_of_val(words)).unwrap();
    // SAFETY: the allocation is new, and has this size.
    unsafe { memory.write(0, &to_bytes(words)) }.unwrap();
    memory
}

pub fn download(memory: &dyn Memory, count: usize) -> Vec<u32> {
    let mut bytes = vec![0xEE; 4 * count];
    // SAFETY: the tests read no more than they allocate, and only between launches.
    unsafe { memory.read(0, &mut bytes[..]) }.unwrap();
    bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect()
}

fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_ne_bytes()).collect()
}

/// Runs a kernel of [`crate::kernels::kernel`], and returns one word for each thread.
pub fn launch(
    device: &dyn Backend,
    module: &dyn Module,
    [blocks, block_size]: [u32; 2],
    parameters: [u32; 2],
    input: Option<&[u32]>,
) -> Result<Vec<u32>, Failure> {
    let count = (blocks * block_size) as usize;
    let output = upload(device, &vec![0; count]);
    let input = input.map(|words| upload(device, words));
    let dispatch = Dispatch {
        offsets: &[],
        blocks: blocks.into(),
        block_size,
        parameters: &to_bytes(&parameters),
        buffers: &[Some(&*output), input.as_deref()],
    };
    // SAFETY: every test kernel has this signature, and the buffers are new.
    unsafe { module.run(&dispatch) }?;
    Ok(download(&*output, count))
}
