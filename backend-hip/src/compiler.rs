use crate::code_generation::code_object;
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
/// hiprtc only translates. Its optimiser would run before the device's library is linked in.
const STOP_AT_BITCODE: [&str; 4] = ["-std=c++17", "-fgpu-rdc", "-Xclang", "-disable-llvm-passes"];
/// LLVM would let a choice and a branch share the instruction that sets a flag, and then delete it as if
/// only the branch had needed it.
const KEEP_FLAGS_APART: [&str; 2] = ["-mllvm", "-disable-machine-cse"];
/// LLVM would fold the widening of a signed byte into an operation on floats, where it means negation.
const KEEP_WIDENING_APART: [&str; 2] = ["-mllvm", "-amdgpu-sdwa-peephole=0"];
/// LLVM would move a value to another register where two branches meet, before the lanes of both are back.
const KEEP_LIVES_WHOLE: [&str; 2] = ["-mllvm", "-grow-region-complexity-budget=0"];
/// LLVM would end a value's life early on one side of a branch, and then lose half of a wide register.
const KEEP_LIVES_LONG: [&str; 2] = ["-mllvm", "-amdgpu-opt-vgpr-liverange=0"];
/// LLVM would drop the masks of two 24-bit factors, and then multiply all their 32 bits.
const KEEP_MASKS: [&str; 2] = ["-mllvm", "-amdgpu-codegenprepare-mul24=0"];
/// LLVM would make a dot product of bytes from sums that are none.
const NO_DOT_PRODUCTS: [&str; 4] = ["-Xclang", "-target-feature", "-Xclang", "-dot7-insts"];
/// For speed. Clang would send all jumps out of a scope through one switch, and mask the loops around it.
const JUMP_DIRECTLY: [&str; 2] = ["-Xclang", "-disable-lifetime-markers"];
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
    compile_with(source, architecture, &steering()?)
}

/// The options that steer the compiler around its faults.
pub(crate) fn steering() -> Result<Vec<&'static str>, Failure> {
    let always = [
        KEEP_FLAGS_APART,
        KEEP_WIDENING_APART,
        KEEP_LIVES_WHOLE,
        KEEP_LIVES_LONG,
        KEEP_MASKS,
        JUMP_DIRECTLY,
    ];
    Ok([always.as_flattened(), &NO_DOT_PRODUCTS, spill_workaround()?].concat())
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

/// Like [`compile`], with other options in place of all that steer the compiler around its faults.
pub fn compile_with(
    source: Source<'_>,
    architecture: &str,
    steering: &[&str],
) -> Result<Compiled, Failure> {
    let hiprtc = hiprtc()?;
    if !comgr::is_known(architecture)? {
        return Err(Failure::compile(format!("hiprtc knows no architecture {architecture:?}")));
    }
    let (options, target) =
        (options(source.fast_math, steering), format!("--offload-arch={architecture}"));
    let to_bitcode = [&[target.as_str()], &STOP_AT_BITCODE[..], &options].concat();
    let to_bitcode = Vec::from_iter(to_bitcode.into_iter().map(String::from));
    let build = |text: &str| {
        let program = hiprtc.compile(c"kernel.hip", text, &to_bitcode)?;
        let binary = code_object(&program.bytes("Bitcode")?, architecture, &options);
        Ok::<_, Failure>((binary.map_err(as_limit)?, program.log()?))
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

/// All but the architecture, and how far to go.
pub(crate) fn options<'a>(fast_math: bool, steering: &[&'a str]) -> Vec<&'a str> {
    [&["-O3"], &if fast_math { FAST } else { EXACT }[..], steering].concat()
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
