use isokern::{Device, DeviceOptions, Failure};
use isokern_runtime::Source;
use isokern_runtime::gpu::Compiler;
use isokern_simulator::{CUDA, HIP};
use isokern_test_support::{Simulated, options, or_skip, planted};

/// Each simulated device gives what the function does natively.
macro_rules! assert_agrees {
    ($function:ident, $inputs:expr) => {
        let (inputs, expected) = ($inputs, Vec::from_iter($inputs.into_iter().map($function)));
        for device in crate::support::devices(&isokern_test_support::options()) {
            assert_eq!(map!(&device, $function, &inputs).unwrap(), expected, "{device:?}");
        }
    };
}
pub(crate) use assert_agrees;

/// Compiles in place of the vendor's compiler, which it is given.
pub type Compile = fn(&dyn Compiler, Source<'_>) -> Result<Vec<u8>, Failure>;

/// Each simulated device whose compiler is installed.
pub fn installed() -> impl Iterator<Item = Simulated> {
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
