use anyhow::Result;
use isokern_pipelines::arrays::Arrays;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 0 if all bits are the same, 1 if not, and 2 on an error."
)]
pub struct Arguments {
    /// An .npz file
    first: PathBuf,
    /// Another
    second: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let first = Arrays::read(&arguments.first)?;
    let differences = first.differences(&Arrays::read(&arguments.second)?);
    if differences.is_empty() {
        let (arrays, elements) = (first.names().count(), first.element_count());
        crate::print(&format!("identical: {arrays} arrays, {elements} elements\n"))?;
        return Ok(ExitCode::SUCCESS);
    }
    crate::print(&differences.iter().map(|line| format!("{line}\n")).collect::<String>())?;
    Ok(ExitCode::FAILURE)
}
