//! The published crates, as `cargo package` makes them.

use crate::{cargo, process};
use anyhow::{Context, Result};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// That of every crate.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Crates {
    pub names: Vec<String>,
    /// Where cargo builds the workspace.
    pub target: PathBuf,
}

impl Crates {
    pub fn published() -> Result<Self> {
        let mut command = cargo::command("metadata")?;
        command.args(["--no-deps", "--format-version=1"]).stderr(Stdio::inherit());
        let output = command.output().with_context(|| process::cannot_start(&command))?;
        process::check(&command, output.status)?;
        let metadata: Value = serde_json::from_slice(&output.stdout)?;
        let packages = metadata["packages"].as_array().into_iter().flatten();
        let published = packages.filter(|package| package["publish"].is_null());
        Ok(Self {
            names: published.filter_map(|it| Some(it["name"].as_str()?.to_owned())).collect(),
            target: metadata["target_directory"].as_str().context("no target folder")?.into(),
        })
    }

    /// `cargo SUBCOMMAND` for all of them.
    pub fn command(&self, subcommand: &str) -> Result<Command> {
        let mut command = cargo::command(subcommand)?;
        command.args(self.names.iter().flat_map(|name| ["--package", name]));
        Ok(command)
    }

    /// Packages them, and unpacks each in a folder of its name.
    pub fn unpack_in(&self, folder: &Path) -> Result<()> {
        process::run(self.command("package")?.args(["--quiet", "--no-verify", "--allow-dirty"]))?;
        for name in &self.names {
            fs::create_dir_all(folder.join(name))?;
            // With the archive's fixed dates, cargo would not notice that the sources are new.
            let mut tar = Command::new("tar");
            tar.args(["--extract", "--touch", "--no-same-owner", "--strip-components=1", "--file"]);
            tar.arg(self.target.join(format!("package/{name}-{VERSION}.crate")));
            process::run(tar.arg("--directory").arg(folder.join(name)))?;
        }
        Ok(())
    }

    /// Makes unpacked crates find one another by their paths, and not in a registry.
    pub fn link_in(&self, folder: &Path) -> Result<()> {
        for name in &self.names {
            let path = folder.join(name).join("Cargo.toml");
            let mut manifest: toml::Table = fs::read_to_string(&path)?.parse()?;
            manifest.remove("dev-dependencies");
            let dependencies = manifest.get_mut("dependencies").and_then(|it| it.as_table_mut());
            for (dependency, entry) in dependencies.into_iter().flatten() {
                if let Some(entry) =
                    entry.as_table_mut().filter(|_| self.names.contains(dependency))
                {
                    entry.insert("path".to_owned(), format!("../{dependency}").into());
                }
            }
            fs::write(path, manifest.to_string())?;
        }
        Ok(())
    }
}
