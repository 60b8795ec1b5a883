//! Simulated devices whose kernels a test compiles in its own way.

use isokern::{Device, DeviceOptions, Error, Failure, Target};
use isokern_runtime::gpu::{Compiler, Rtc, find_loaded};
use isokern_runtime::{Resources, Source};
use isokern_simulator::Simulator;

/// A simulator, and the index of one of its devices.
pub type Simulated = (&'static Simulator, usize);

struct Planted<F>(Box<dyn Compiler>, F);

impl<F> Compiler for Planted<F>
where
    F: Fn(&dyn Compiler, Source<'_>) -> Result<Vec<u8>, Failure> + Send + Sync,
{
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

/// Opens the device with `compile` in place of the backend's compiler, which it is given.
pub fn planted(
    (simulator, index): Simulated,
    options: &DeviceOptions,
    compile: impl Fn(&dyn Compiler, Source<'_>) -> Result<Vec<u8>, Failure> + Send + Sync + 'static,
) -> Result<Device, Error> {
    let wrap = |compiler| Box::new(Planted(compiler, compile)) as _;
    Device::from_backend(simulator.open_with(index, Default::default(), wrap)?, options)
}

/// Calls the vendor's compiler with these flags and none of the backend's steps.
pub fn compile_plainly(
    (simulator, index): Simulated,
    text: &str,
    flags: &str,
) -> Result<Vec<u8>, Failure> {
    let architecture = simulator.devices()?.swap_remove(index).architecture;
    let compile = |prefix, versions: [u32; 2], flags: String| {
        let library = versions.iter().find_map(|it| find_loaded(&format!("lib{prefix}.so.{it}")));
        let rtc = Rtc { library: library.expect("the simulator loaded it"), prefix, remedy: "" };
        rtc.compile(c"user.cpp", text, &Vec::from_iter(flags.split_whitespace().map(String::from)))
    };
    if let Some(version) = architecture.strip_prefix("sm_") {
        let flags = format!("--gpu-architecture=compute_{version} -std=c++17 {flags}");
        let unknown_resources = vec![0xFF; 8];
        Ok([unknown_resources, compile("nvrtc", [13, 12], flags)?.bytes("PTX")?].concat())
    } else {
        let flags = format!("--offload-arch={architecture} -std=c++17 -O3 {flags}");
        compile("hiprtc", [6, 7], flags)?.bytes("Code")
    }
}

/// Opens the device with a user's C++ in place of the kernel called `stand_in`.
///
/// `text` starts with an exported header, and is compiled with the flags that its first lines ask for.
pub fn with_header(
    device: Simulated,
    options: &DeviceOptions,
    text: String,
) -> Result<Device, Error> {
    planted(device, options, move |own, source| {
        if source.entry != "isokern_stand_in" {
            return own.compile(source);
        }
        let [start, end] = match own.target() {
            Target::Cuda => ["NVRTC", "why_bits_differ"],
            _ => ["hipcc, hiprtc", "nvcc"],
        };
        let flags = text.split_once(start).and_then(|(_, rest)| rest.split_once(end));
        compile_plainly(device, &text, &flags.expect("a header has flags").0.replace("//", ""))
    })
}
