//! The peers in C++, with OpenMP or oneTBB.

use anyhow::{Context, Result, ensure};
use libloading::Library;
use std::process::Command;
use std::{env, fs};

/// Without the last, no loop with a square root is vectorised.
const FLAGS: &[&str] = &["-O3", "-march=native", "-fopenmp", "-fno-math-errno"];

const SCAN: &str = include_str!("../peers/scan.cpp");

pub type Function = unsafe extern "C" fn(out: *mut f32, a: *const f32, b: *const f32, n: usize);

/// It is never unloaded, since their threads outlive it.
pub struct Peers(&'static Library);

impl Peers {
    pub fn compile() -> Result<Self> {
        let text =
            [include_str!("../peers/kernels.cpp"), SCAN, include_str!("../peers/algorithms.cpp")];
        Self::build(&text.concat(), &[], "a C++ compiler with OpenMP; name one in CXX")
    }

    pub fn compile_with_tbb() -> Result<Self> {
        let text = [SCAN, include_str!("../peers/tbb.cpp")];
        Self::build(&text.concat(), &["-ltbb"], "oneTBB (Debian: libtbb-dev)")
    }

    fn build(text: &str, libraries: &[&str], needs: &str) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let (source, library) = (folder.path().join("peers.cpp"), folder.path().join("peers.so"));
        fs::write(&source, text)?;
        let compiler = env::var_os("CXX").unwrap_or_else(|| "c++".into());
        let mut command = Command::new(&compiler);
        command.args(FLAGS).args(["-std=c++17", "-shared", "-fPIC", "-o"]);
        command.args([&library, &source]).args(libraries);
        let status =
            command.status().with_context(|| format!("cannot start {}", compiler.display()))?;
        ensure!(status.success(), "the peers need {needs}");
        // SAFETY: its only initialisers are those of the C++ libraries.
        Ok(Self(Box::leak(Box::new(unsafe { Library::new(library) }?))))
    }

    /// # Safety
    /// `F` is a pointer to a function with the peer's signature.
    pub unsafe fn symbol<F: Copy>(&self, name: &str) -> Result<F> {
        // SAFETY: the caller's promise.
        Ok(*unsafe { self.0.get::<F>(name.as_bytes()) }?)
    }

    /// `None` if this platform has no such peer.
    pub fn function(&self, name: &str) -> Option<Function> {
        // SAFETY: every function with that prefix has this signature.
        unsafe { self.0.get(format!("peer_{name}").as_bytes()) }.ok().map(|symbol| *symbol)
    }
}
