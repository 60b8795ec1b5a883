//! The peers in C++, with OpenMP or oneTBB.

use crate::shared_library::{self, PeerFile};
use anyhow::{Context, Result};
use libloading::Library;
use std::env;
use std::process::Command;

/// Without the last, no loop with a square root is vectorised.
const FLAGS: &[&str] = &["-O3", "-march=native", "-fopenmp", "-fno-math-errno"];

const SCAN: &str = include_str!("../peers/scan.cpp");

pub type Function = unsafe extern "C" fn(out: *mut f32, a: *const f32, b: *const f32, n: usize);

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

    pub fn build(text: &str, libraries: &[&str], needs: &str) -> Result<Self> {
        let compiler = env::var_os("CXX").unwrap_or_else(|| "c++".into());
        let mut command = Command::new(&compiler);
        command.args(FLAGS).args(["-std=c++17", "-fPIC"]);
        let complaint = &format!("the peers need {needs}");
        let source = PeerFile { file_name: "peers.cpp", text, libraries, complaint };
        let library = shared_library::build(&mut command, &source)?;
        library.map(Self).with_context(|| format!("cannot find {}", compiler.display()))
    }

    /// # Safety
    /// `F` is a pointer to a function with the peer's signature.
    pub unsafe fn symbol<F: Copy>(&self, name: &str) -> Result<F> {
        // SAFETY: `F` is the function's type.
        Ok(*unsafe { self.0.get::<F>(name.as_bytes()) }?)
    }

    /// `None` if this platform has no such peer.
    pub fn function(&self, name: &str) -> Option<Function> {
        // SAFETY: every function with that prefix has this signature.
        unsafe { self.0.get(format!("peer_{name}").as_bytes()) }.ok().map(|symbol| *symbol)
    }
}
