//! Runs what NVIDIA's and AMD's compilers make of a kernel, without a GPU.
//!
//! Each simulator is a [`Driver`](isokern_runtime::gpu::Driver) behind the host code and the
//! compiler of the real backend. `ptx` and `gcn` interpret one warp. `grid` runs the warps and blocks
//! of a launch, and `memory` checks and counts their accesses.
//!
//! Its evidence is of the grade *simulated*. This crate is internal. Programs use the `isokern` crate.

#![cfg(any(feature = "cuda", feature = "hip"))]
#![cfg_attr(
    not(all(feature = "cuda", feature = "hip")),
    allow(dead_code, reason = "the other uses it")
)]

mod driver;
mod fault;
#[cfg(feature = "hip")]
mod gcn;
mod grid;
mod heap;
mod lanewise;
mod memory;
mod printing;
#[cfg(feature = "cuda")]
mod ptx;
mod races;
mod traffic;
mod waits;

pub use driver::Options;
#[cfg(feature = "hip")]
pub use gcn::HIP;
#[cfg(feature = "cuda")]
pub use ptx::CUDA;
pub use waits::host_waits;

use driver::{Loader, Simulated};
use isokern_runtime::gpu::{self, Compiler};
use isokern_runtime::{Backend, DeviceInfo, Failure};
use std::sync::Arc;

/// The simulated devices of one vendor.
pub struct Simulator {
    /// The backend's name, such as `cuda-simulated`.
    pub name: &'static str,
    /// Of each device, by its index.
    architectures: [&'static str; 2],
    warp_width: u32,
    max_shared_memory: usize,
    compiler: fn(&str) -> Box<dyn Compiler>,
    load: Loader,
}

impl Simulator {
    /// Its devices, if the vendor's compiler is installed.
    pub fn devices(&self) -> Result<Vec<DeviceInfo>, Failure> {
        (self.compiler)(self.architectures[0]).require()?;
        Ok((0..self.architectures.len()).map(|index| self.describe(index)).collect())
    }

    /// Opens the device at `index` of [`devices`](Self::devices).
    pub fn open(&self, index: usize, options: Options) -> Result<Box<dyn Backend>, Failure> {
        self.open_with(index, options, |compiler| compiler)
    }

    /// Like [`open`](Self::open), for a test that plants a fault in what the compiler is given or makes.
    pub fn open_with(
        &self,
        index: usize,
        options: Options,
        wrap: impl FnOnce(Box<dyn Compiler>) -> Box<dyn Compiler>,
    ) -> Result<Box<dyn Backend>, Failure> {
        gpu::require_index(self.name, index, self.architectures.len())?;
        let architecture = self.architectures[index];
        let driver = Arc::new(Simulated::new(self.load, architecture, options));
        let compiler = wrap(Box::new(printing::Redirected((self.compiler)(architecture))));
        // SAFETY: no stream is borrowed.
        unsafe { gpu::open(self.describe(index), driver, compiler.into(), None) }
    }

    fn describe(&self, index: usize) -> DeviceInfo {
        let architecture = self.architectures[index];
        let name = format!("simulated {}", architecture.replace("sm_", "compute_"));
        let mut info = DeviceInfo::of_gpu(self.name, index, name);
        info.architecture = architecture.to_owned();
        info.max_shared_memory = self.max_shared_memory;
        info.warp_width = self.warp_width;
        info
    }
}
