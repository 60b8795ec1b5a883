use crate::nvrtc::Nvrtc;
use isokern_runtime::{Failure, Source};

const EXACT: &[&str] = &["--fmad=false", "--prec-div=true", "--prec-sqrt=true", "--ftz=false"];
const FAST: &[&str] = &["--use_fast_math"];

/// NVRTC 11.8 to 13.5 take a loop that may leave on `a + i < a` for one that runs only once. This
/// turns off the analysis that says so. A version that does not know the option ignores it.
const SOUND_TRIP_COUNTS: [&str; 2] = ["-Xnvvm=-Xopt", "-Xnvvm=-track-trip-count-more=0"];

/// NVRTC would take four bytes for two halves when it makes a dot product of them.
const NO_DOT_PRODUCTS: [&str; 2] = ["-Xnvvm=-Xllc", "-Xnvvm=-enable-dot=0"];

/// From here on, NVRTC has a cache of its own, and a hit in it has no statistics.
const FIRST_WITH_CACHE: (i32, i32) = (12, 9);

/// What NVRTC made of one kernel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The architecture that was asked for.
    pub architecture: String,
    /// The virtual machine code.
    pub ptx: String,
    /// The cubin. It is empty for a virtual architecture such as `compute_90`.
    pub binary: Vec<u8>,
    /// Warnings, and the assembler's statistics.
    pub log: String,
    /// Registers of each thread, if there is a cubin.
    pub registers: Option<u32>,
    /// Bytes of registers that are spilled to memory, if there is a cubin.
    pub spilled_bytes: Option<u32>,
    /// Bytes of stack for each thread, if there is a cubin.
    pub stack_bytes: Option<u32>,
}

/// The compiler's name and version, such as `NVRTC 13.0`, or why it is unavailable.
pub fn compiler_version() -> Result<String, Failure> {
    Nvrtc::find(|nvrtc| Ok(nvrtc.to_string()))
}

/// Compiles `source` for an architecture such as `sm_90`. It needs neither a device nor a driver.
pub fn compile(source: Source<'_>, architecture: &str) -> Result<Compiled, Failure> {
    Nvrtc::find(Ok)?.compile(source, architecture)
}

impl Nvrtc {
    pub fn compile(&self, source: Source<'_>, architecture: &str) -> Result<Compiled, Failure> {
        let options = self.options(architecture, source.fast_math);
        let program = self.calls.compile(c"kernel.cu", source.text, &options)?;
        let log = program.log()?;
        Ok(Compiled {
            architecture: architecture.to_owned(),
            ptx: program.text("PTX")?,
            binary: program.bytes("CUBIN")?,
            registers: statistics(&log, " registers").max(),
            spilled_bytes: statistics(&log, " bytes spill stores").reduce(u32::saturating_add),
            stack_bytes: statistics(&log, " bytes stack frame").max(),
            log,
        })
    }

    pub fn options(&self, architecture: &str, fast_math: bool) -> Vec<String> {
        let target = format!("--gpu-architecture={architecture}");
        let mut options = vec![target.as_str(), "--std=c++17", "--ptxas-options=-v"];
        options.extend(if fast_math { FAST } else { EXACT });
        options.extend([SOUND_TRIP_COUNTS, NO_DOT_PRODUCTS].concat());
        options.extend((self.version >= FIRST_WITH_CACHE).then_some("--no-cache"));
        options.into_iter().map(str::to_owned).collect()
    }
}

/// The assembler's figures with the given unit: one for each function that it did not inline.
fn statistics(log: &str, unit: &str) -> impl Iterator<Item = u32> {
    log.match_indices(unit).filter_map(|(end, _)| log[..end].rsplit(' ').next()?.parse().ok())
}
