use crate::nvrtc::{self, Program};
use isokern_runtime::{Failure, Source};

const EXACT: &[&str] = &["--fmad=false", "--prec-div=true", "--prec-sqrt=true", "--ftz=false"];
const FAST: &[&str] = &["--use_fast_math"];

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
    nvrtc::version().map(|(major, minor)| format!("NVRTC {major}.{minor}"))
}

/// Compiles `source` for an architecture such as `sm_90`. It needs neither a device nor a driver.
pub fn compile(source: Source<'_>, architecture: &str) -> Result<Compiled, Failure> {
    let program = Program::compile(source.text, &options(architecture, source.fast_math))?;
    let log = program.log()?;
    Ok(Compiled {
        architecture: architecture.to_owned(),
        ptx: program.ptx()?,
        binary: program.cubin()?,
        registers: statistics(&log, " registers").max(),
        spilled_bytes: statistics(&log, " bytes spill stores").reduce(u32::saturating_add),
        stack_bytes: statistics(&log, " bytes stack frame").max(),
        log,
    })
}

pub(crate) fn options(architecture: &str, fast_math: bool) -> Vec<String> {
    let target = format!("--gpu-architecture={architecture}");
    let common = [target.as_str(), "--std=c++17", "--ptxas-options=-v"];
    let arithmetic = if fast_math { FAST } else { EXACT };
    common.iter().chain(arithmetic).map(|&option| option.to_owned()).collect()
}

/// The assembler's figures with the given unit: one for each function that it did not inline.
fn statistics(log: &str, unit: &str) -> impl Iterator<Item = u32> {
    log.match_indices(unit).filter_map(|(end, _)| log[..end].rsplit(' ').next()?.parse().ok())
}
