use crate::tools::Tools;
use anyhow::Result;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Arguments for the program that a subcommand builds and runs.
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Forwarded {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    pub arguments: Vec<OsString>,
}

/// The root of the workspace.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the workspace")
}

/// `cargo SUBCOMMAND`, with the installed tools visible.
///
/// It starts in the user's folder, so that relative paths mean what the user meant.
pub fn command(subcommand: &str) -> Result<Command> {
    let mut command = anywhere(subcommand)?;
    command.arg("--manifest-path").arg(workspace().join("Cargo.toml"));
    Ok(command)
}

/// Like [`command`], for a subcommand that takes no manifest.
pub fn anywhere(subcommand: &str) -> Result<Command> {
    let mut command = Command::new(env!("CARGO"));
    command.arg(subcommand);
    with_tools(command)
}

/// Makes the installed tools visible to a command, which may start cargo in turn.
pub fn with_tools(mut command: Command) -> Result<Command> {
    // What `cargo run` says about xtask would make build scripts that read it run again.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command.envs(Tools::locate()?.environment()?);
    Ok(command)
}

/// The profile that optimises little but the kernels.
pub const CHECKS: &str = "checks";

/// `cargo run` of a package, ready for the program's own arguments.
pub fn run(profile: &str, package: &str, features: &[&str]) -> Result<Command> {
    let mut command = command("run")?;
    command.args(["--profile", profile, "--package", package]);
    command.args(["--features", &features.join(","), "--"]);
    Ok(command)
}

/// The backend features that build here. Only `opencl` needs a library at link time.
pub fn backend_features() -> &'static [&'static str] {
    if links_opencl() { &["cuda", "hip", "opencl"] } else { &["cuda", "hip"] }
}

/// Whether the linker finds the OpenCL loader.
pub fn links_opencl() -> bool {
    opencl_loader().is_some()
}

pub fn opencl_loader() -> Option<PathBuf> {
    let output = Command::new("cc").arg("-print-file-name=libOpenCL.so").output().ok()?;
    // The compiler prints the bare name of a library that it does not find.
    Some(PathBuf::from(String::from_utf8(output.stdout).ok()?.trim_end()))
        .filter(|path| path.is_absolute())
}
