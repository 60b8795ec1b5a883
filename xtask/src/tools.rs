use anyhow::{Context, Result};
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

/// The folder that `cargo xtask install` fills. All checkouts share it.
pub struct Tools(PathBuf);

impl Tools {
    /// `$ISOKERN_TOOLS`, or `isokern/tools` in the user's cache folder.
    pub fn locate() -> Result<Self> {
        let folder = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let cache = folder("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
        let root = folder("ISOKERN_TOOLS").or_else(|| Some(cache?.join("isokern/tools")));
        let root = root.context("there is no home folder; set ISOKERN_TOOLS")?;
        Ok(Self(std::path::absolute(root)?))
    }

    pub fn nvrtc(&self) -> PathBuf {
        self.0.join("nvrtc")
    }

    pub fn nvcc(&self) -> PathBuf {
        self.0.join("nvcc")
    }

    pub fn rocm(&self) -> PathBuf {
        self.0.join("rocm")
    }

    pub fn vector_libraries(&self) -> PathBuf {
        self.0.join("vector-libraries")
    }

    pub fn ispc(&self) -> PathBuf {
        self.0.join("ispc")
    }

    pub fn intel_opencl(&self) -> PathBuf {
        self.0.join("intel-opencl")
    }

    /// The folder that belongs on the library path, if NVRTC is installed.
    fn nvrtc_libraries(&self) -> Option<PathBuf> {
        Some(self.nvrtc().join("nvidia/cu13/lib")).filter(|folder| folder.exists())
    }

    /// The variables that name one installed tool each, unless the user has set them.
    fn locations(&self) -> impl Iterator<Item = (&'static str, OsString)> {
        [
            ("ROCM_PATH", self.rocm()),
            ("NVCC", self.nvcc().join("nvidia/cu13/bin/nvcc")),
            ("ISPC", self.ispc().join("bin/ispc")),
            ("ISOKERN_VECTOR_LIBRARIES", self.vector_libraries()),
            ("ISOKERN_INTEL_OPENCL", self.intel_opencl().join("lib/intel-ocl-cpu/libintelocl.so")),
        ]
        .into_iter()
        .filter(|(name, path)| path.exists() && env::var_os(name).is_none())
        .map(|(name, path)| (name, path.into()))
    }

    /// The variables through which tests and backends find what is installed. The user's own
    /// libraries come first.
    pub fn environment(&self) -> Result<Vec<(&'static str, OsString)>> {
        let mut variables: Vec<_> = self.locations().collect();
        if let Some(nvrtc) = self.nvrtc_libraries() {
            let inherited = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
            let inherited = env::split_paths(&inherited).filter(|path| path.is_dir());
            variables.push(("LD_LIBRARY_PATH", env::join_paths(inherited.chain([nvrtc]))?));
        }
        Ok(variables)
    }
}

pub fn print_environment() -> Result<()> {
    let tools = Tools::locate()?;
    for (name, value) in tools.locations() {
        println!("export {name}={}", quoted(&value));
    }
    // The shell does the appending, since cargo has added its own folders to this process's path.
    if let Some(nvrtc) = tools.nvrtc_libraries() {
        let nvrtc = quoted(nvrtc.as_os_str());
        println!(r#"export LD_LIBRARY_PATH="${{LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}}"{nvrtc}"#);
    }
    Ok(())
}

fn quoted(text: &OsStr) -> String {
    format!("'{}'", text.to_string_lossy().replace('\'', r"'\''"))
}
