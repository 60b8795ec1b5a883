use crate::{cargo, process};
use anyhow::Result;

pub fn run(forwarded: &cargo::Forwarded) -> Result<()> {
    let mut program = cargo::run_release("isokern-cli", cargo::backend_features())?;
    process::run(program.arg("conformance").args(&forwarded.arguments))
}
