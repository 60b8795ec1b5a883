use crate::{comgr, library};
use isokern_runtime::gpu::{self, Rtc};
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
/// LLVM would let a choice and a branch share the instruction that sets a flag, and then delete it as if
/// only the branch had needed it.
const KEEP_FLAGS_APART: [&str; 2] = ["-mllvm", "-disable-machine-cse"];
/// LLVM would fold the widening of a signed byte into an operation on floats, where it means negation.
const KEEP_WIDENING_APART: [&str; 2] = ["-mllvm", "-amdgpu-sdwa-peephole=0"];
const SET_REGISTERS_ASIDE: &[&str] = &["-mllvm", "-amdgpu-prealloc-sgpr-spill-vgprs"];
/// The slower workaround, for versions that lack the other.
pub const SPILL_SCALARS_TO_MEMORY: &[&str] = &["-mllvm", "-amdgpu-spill-sgpr-to-vgpr=0"];
/// A kernel that calls no function has no frame to lose.
const INLINE_ALL: &str =
    "#undef __noinline__\n#define __noinline__ __attribute__((always_inline))\n#line 1\n";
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
    compile_with(source, architecture, spill_workaround()?)
}

/// The options that keep this version of the compiler from a known fault.
///
/// In the LLVM of ROCm 6, reloading a spilled register could overwrite what inactive lanes held
/// for spilled scalars.
pub fn spill_workaround() -> Result<&'static [&'static str], Failure> {
    const OF_ROCM_6_2: (usize, usize) = (2, 8);
    hiprtc()?;
    Ok(match gpu::find_loaded("libhiprtc.so.6") {
        None => &[],
        Some(_) if comgr::version()? >= OF_ROCM_6_2 => SET_REGISTERS_ASIDE,
        Some(_) => SPILL_SCALARS_TO_MEMORY,
    })
}

/// Like [`compile`], with other options in place of [`spill_workaround`]'s.
pub fn compile_with(
    source: Source<'_>,
    architecture: &str,
    workaround: &[&str],
) -> Result<Compiled, Failure> {
    let hiprtc = hiprtc()?;
    if !comgr::is_known(architecture)? {
        return Err(Failure::compile(format!("hiprtc knows no architecture {architecture:?}")));
    }
    let options = options(architecture, source.fast_math, workaround);
    let build = |text: &str| {
        let program = hiprtc.compile(c"kernel.hip", text, &options).map_err(as_limit)?;
        Ok::<_, Failure>((program.bytes("Code")?, program.log()?))
    };
    let (mut binary, mut log) = build(source.text)?;
    if architecture.starts_with("gfx94") && may_lack_its_frame(&binary) {
        (binary, log) = build(&[INLINE_ALL, source.text].concat())?;
    }
    let Resources { registers, spilled_bytes } = resources(&binary);
    let stack_bytes = statistic(&binary, b".private_segment_fixed_size");
    Ok(Compiled { binary, log, registers, spilled_bytes, stack_bytes })
}

/// For gfx942, the compiler leaves a function's frame out of an access to its stack that has a
/// negative offset. This finds every such access, and now and then a word that only looks like one.
fn may_lack_its_frame(code_object: &[u8]) -> bool {
    const MASK: u64 = 0x007F_0000_FC00_D000;
    /// A `scratch_` instruction with no scalar address, and the sign of its offset set.
    const PATTERN: u64 = 0x007F_0000_DC00_5000;
    let pairs = code_object.array_windows().step_by(4);
    pairs.map(|bytes| u64::from_le_bytes(*bytes)).any(|it| it & MASK == PATTERN)
}

/// A stack that is too large is a limit of the GPU, and no fault in the source.
fn as_limit(failure: Failure) -> Failure {
    let limit = |log: &str| {
        let (needed, rest) =
            log.split_once("stack frame size (")?.1.split_once(") exceeds limit (")?;
        let limit = rest.split_once(')')?.0.parse().ok()?;
        Failure::limit("the stack of a thread, in bytes,", needed.parse().ok()?, limit).err()
    };
    limit(&failure.to_string()).unwrap_or(failure)
}

pub(crate) fn options(architecture: &str, fast_math: bool, workaround: &[&str]) -> Vec<String> {
    let target = format!("--offload-arch={architecture}");
    let mut options = vec![target.as_str(), "-std=c++17", "-O3"];
    options.extend(if fast_math { FAST } else { EXACT });
    options.extend(KEEP_FLAGS_APART);
    options.extend(KEEP_WIDENING_APART);
    options.extend(workaround);
    options.into_iter().map(String::from).collect()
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
