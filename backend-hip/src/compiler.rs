use crate::{architecture, library};
use isokern_runtime::gpu::Rtc;
use isokern_runtime::{Failure, Resources, Source};
use std::sync::LazyLock;

const EXACT: [&str; 3] = [
    "-ffp-contract=off",
    "-fhip-fp32-correctly-rounded-divide-sqrt",
    "-fno-gpu-flush-denormals-to-zero",
];
const FAST: [&str; 3] = [
    "-ffp-contract=fast",
    "-fno-hip-fp32-correctly-rounded-divide-sqrt",
    "-fgpu-flush-denormals-to-zero",
];
const REGISTER_BYTES: u32 = 4;

/// What hiprtc made of one kernel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The code object.
    pub binary: Vec<u8>,
    /// Warnings.
    pub log: String,
    /// Vector registers of each thread.
    pub registers: Option<u32>,
    /// Bytes of vector registers that are spilled to memory.
    pub spilled_bytes: Option<u32>,
    /// Bytes of stack for each thread.
    pub stack_bytes: Option<u32>,
}

fn hiprtc() -> Result<Rtc, Failure> {
    static HIPRTC: LazyLock<Result<Rtc, Failure>> = LazyLock::new(|| {
        let library = library::open("libhiprtc", ["7", "6"])?;
        Ok(Rtc { library, prefix: "hiprtc", remedy: library::REMEDY })
    });
    HIPRTC.clone()
}

/// The compiler's name and version, or why it is unavailable.
pub fn compiler_version() -> Result<String, Failure> {
    hiprtc()?.version().map(|(major, minor)| format!("hiprtc {major}.{minor}"))
}

/// Compiles `source` for an architecture such as `gfx90a`. It needs neither a device nor a driver.
pub fn compile(source: Source<'_>, architecture: &str) -> Result<Compiled, Failure> {
    let hiprtc = hiprtc()?;
    if !architecture::is_known(architecture)? {
        return Err(Failure::compile(format!("hiprtc knows no architecture {architecture:?}")));
    }
    let options = options(architecture, source.fast_math)?;
    let program = hiprtc.compile(c"kernel.hip", source.text, &options)?;
    let binary = program.bytes("Code")?;
    let Resources { registers, spilled_bytes } = resources(&binary);
    let stack_bytes = statistic(&binary, b".private_segment_fixed_size");
    Ok(Compiled { binary, log: program.log()?, registers, spilled_bytes, stack_bytes })
}

pub(crate) fn options(architecture: &str, fast_math: bool) -> Result<Vec<String>, Failure> {
    let target = format!("--offload-arch={architecture}");
    let mut options = vec![target.as_str(), "-std=c++17", "-O3"];
    options.extend(if fast_math { FAST } else { EXACT });
    Ok(options.into_iter().map(String::from).collect())
}

pub(crate) fn resources(code_object: &[u8]) -> Resources {
    let spills = statistic(code_object, b".vgpr_spill_count");
    Resources {
        registers: statistic(code_object, b".vgpr_count"),
        spilled_bytes: spills.map(|count| count * REGISTER_BYTES),
    }
}

/// Reads a count from the metadata note, a MessagePack map in which a value follows its key.
fn statistic(code_object: &[u8], key: &[u8]) -> Option<u32> {
    const UINT_8: u8 = 0xCC;
    const UINT_16: u8 = 0xCD;
    let start = code_object.windows(key.len()).position(|window| window == key)?;
    match code_object[start + key.len()..] {
        [value @ ..0x80, ..] | [UINT_8, value, ..] => Some(value.into()),
        [UINT_16, high, low, ..] => Some(u16::from_be_bytes([high, low]).into()),
        _ => None,
    }
}
