use crate::crates::{Crates, VERSION};
use crate::{cargo, process};
use anyhow::{Context, Result};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

/// What Rust's standard library needs on Linux.
const SYSTEM_LIBRARIES: &str = "-lgcc_s -lutil -lrt -lpthread -lm -ldl";

#[derive(clap::Args)]
pub struct Options {
    /// The folder that gets bin/, include/, lib/ and share/; it can be moved afterwards
    #[arg(long, value_name = "DIR")]
    pub prefix: PathBuf,
    #[command(flatten)]
    pub build: Build,
}

#[derive(Clone, Default, clap::Args)]
pub struct Build {
    /// The backends besides the CPU [default: cuda,hip, and opencl if its loader is installed]
    #[arg(long, value_delimiter = ',', num_args = 0.., value_parser = ["cuda", "hip", "opencl"])]
    features: Option<Vec<String>>,
    /// Build without optimising
    #[arg(long)]
    debug: bool,
    /// In place of the release profile.
    #[arg(skip)]
    profile: Option<&'static str>,
}

impl Build {
    /// It shares all that it can with `cargo xtask conformance`.
    pub fn for_checks(self) -> Self {
        Self { profile: Some(cargo::CHECKS), ..self }
    }

    /// Builds the program and the C library.
    pub fn command(&self) -> Result<Command> {
        let mut cargo = cargo::command("build")?;
        cargo.args(["--package", "isokern-cli", "--package", "isokern-capi"]);
        cargo.args(["--features", &self.features(), "--profile", self.profile_and_folder().0]);
        Ok(cargo)
    }

    fn profile_and_folder(&self) -> (&str, &str) {
        let optimised = self.profile.unwrap_or("release");
        if self.debug { ("dev", "debug") } else { (optimised, optimised) }
    }

    pub fn features(&self) -> String {
        self.features
            .as_ref()
            .map_or_else(|| cargo::backend_features().join(","), |it| it.join(","))
    }
}

pub fn run(Options { prefix, build }: &Options) -> Result<()> {
    let cannot_write = || format!("cannot write in {}", prefix.display());
    fs::create_dir_all(prefix).with_context(cannot_write)?;
    // Nothing is replaced until all is ready, and then by renaming, which running programs survive.
    let staging = tempfile::tempdir_in(prefix).with_context(cannot_write)?;
    let (crates, features) = (Crates::published()?, build.features());

    process::run(&mut build.command()?)?;
    let built = crates.target.join(build.profile_and_folder().1);
    let capi = cargo::workspace().join("capi");
    let mut installed = Vec::new();
    let mut place = |path: &'static str| -> Result<PathBuf> {
        installed.push(path);
        with_parent(staging.path().join(path))
    };
    for (from, to) in [
        (built.join("isokern"), "bin/isokern"),
        (built.join("libisokern_capi.so"), "lib/libisokern.so.1"),
        (built.join("libisokern_capi.a"), "lib/libisokern.a"),
        (capi.join("include/isokern.h"), "include/isokern.h"),
        (capi.join("include/isokern.hpp"), "include/isokern.hpp"),
        (capi.join("LICENSE-APACHE"), "share/isokern/LICENSE-APACHE"),
        (capi.join("LICENSE-MIT"), "share/isokern/LICENSE-MIT"),
    ] {
        fs::copy(&from, place(to)?).with_context(|| format!("cannot copy {}", from.display()))?;
    }
    symlink("libisokern.so.1", place("lib/libisokern.so")?)?;

    let opencl = if features.contains("opencl") { "-lOpenCL " } else { "" };
    for to in [
        "lib/cmake/isokern/isokernConfig.cmake",
        "lib/cmake/isokern/isokernConfigVersion.cmake",
        "lib/pkgconfig/isokern.pc",
    ] {
        let name = Path::new(to).file_name().unwrap_or_default();
        let text = fs::read_to_string(capi.join("package").join(name))?
            .replace("@VERSION@", VERSION)
            .replace("@SYSTEM_LIBRARIES@", &format!("{opencl}{SYSTEM_LIBRARIES}"));
        fs::write(place(to)?, text)?;
    }
    let sources = place("share/isokern/crates")?;
    crates.unpack_in(&sources)?;
    crates.link_in(&sources)?;

    for path in installed {
        let (from, to) = (staging.path().join(path), with_parent(prefix.join(path))?);
        if from.is_dir() && to.is_dir() {
            fs::remove_dir_all(&to)?;
        }
        fs::rename(from, &to).with_context(|| format!("cannot write {}", to.display()))?;
    }
    println!("Installed isokern {VERSION} in {}", prefix.display());
    Ok(())
}

fn with_parent(path: PathBuf) -> Result<PathBuf> {
    let parent = path.parent().unwrap_or(&path);
    fs::create_dir_all(parent).with_context(|| format!("cannot make {}", parent.display()))?;
    Ok(path)
}
