use isokern::{Device, DeviceOptions, Error, Failure, Target};
use isokern_runtime::gpu::Compiler;
use isokern_runtime::{Resources, Source};
use isokern_simulator::{CUDA, HIP, Simulator};
use isokern_test_support::{options, or_skip};

/// Compiles in place of the vendor's compiler, which it is given.
pub type Compile = fn(&dyn Compiler, Source<'_>) -> Result<Vec<u8>, Failure>;

struct Planted(Box<dyn Compiler>, Compile);

impl Compiler for Planted {
    fn target(&self) -> Target {
        self.0.target()
    }

    fn require(&self) -> Result<(), Failure> {
        self.0.require()
    }

    fn fingerprint(&self, _: bool) -> Option<String> {
        None
    }

    fn rank_of(&self, _: &str) -> Option<u32> {
        None
    }

    fn compile(&self, source: Source<'_>) -> Result<Vec<u8>, Failure> {
        self.1(&*self.0, source)
    }

    fn unpack<'a>(&self, binary: &'a [u8]) -> (&'a [u8], Resources) {
        self.0.unpack(binary)
    }
}

pub fn planted(
    (simulator, index): (&Simulator, usize),
    options: &DeviceOptions,
    compile: Compile,
) -> Result<Device, Error> {
    let wrap = |compiler| Box::new(Planted(compiler, compile)) as _;
    Device::from_backend(simulator.open_with(index, Default::default(), wrap)?, options)
}

/// Each simulated device whose compiler is installed.
pub fn installed() -> impl Iterator<Item = (&'static Simulator, usize)> {
    let all = [&CUDA, &HIP].into_iter().filter(|it| or_skip(it.name, it.devices()).is_some());
    all.flat_map(|simulator| [(simulator, 0), (simulator, 1)])
}

/// Each of those, opened as a program does.
pub fn devices(options: &DeviceOptions) -> impl Iterator<Item = Device> {
    installed()
        .map(|(it, index)| Device::open_with(&format!("{}:{index}", it.name), options).unwrap())
}

/// Each of those, with a fault planted in how it compiles.
pub fn all_planted(compile: Compile) -> impl Iterator<Item = Device> {
    installed().map(move |device| planted(device, &options(), compile).unwrap())
}

/// Compiles a source in which `right`, which must be there, has become `wrong`.
pub fn edited(
    compiler: &dyn Compiler,
    source: Source<'_>,
    [right, wrong]: [&str; 2],
) -> Result<Vec<u8>, Failure> {
    assert!(source.text.contains(right), "{}", source.text);
    compiler.compile(Source { text: &source.text.replace(right, wrong), ..source })
}
