use crate::{cargo, process};
use anyhow::Result;
use std::process::Command;

/// All the evidence that `cargo xtask install` makes possible.
pub const WITHOUT_A_GPU: &str = "cpu,opencl,cuda-simulated,hip-simulated,\
                                 cuda-emulated,hip-emulated,cuda-compiled,hip-compiled";

pub fn run(forwarded: &cargo::Forwarded) -> Result<()> {
    process::hand_over(command()?.args(&forwarded.arguments))
}

/// `isokern conformance`, optimised: only then do the instruction sets run different code.
pub fn command() -> Result<Command> {
    let mut program = cargo::run(cargo::CHECKS, "isokern-cli", cargo::backend_features())?;
    program.arg("conformance");
    Ok(program)
}
