//! The rows for a GPU, and what can be seen of GPU code without one. `docs/gpu-code.md` has the
//! method.

pub mod code;
#[cfg(feature = "pipelines")]
mod counters;
mod library;
mod library_rows;
mod listing;
mod peer;
#[cfg(test)]
mod tests;

use crate::Session;
use crate::report::Rival;
use crate::workload::{self, GpuSizes};
use anyhow::{Context, Result};
use isokern::Device;
use isokern_runtime::{Backend, Failure};
use library::Library;
use peer::GpuPeer;

/// Far beyond any cache, and long beside a launch.
const SIZES: GpuSizes = GpuSizes { array: 1 << 27, grid: 12288, matrix: 4096, bodies: 1 << 17 };
const ALGORITHM_LEN: usize = 1 << 26;

const NO_NVCC: &str = "there is no nvcc on the path, or in NVCC";

type Open = fn(usize) -> Result<Box<dyn Backend>, Failure>;

pub fn measure(session: &mut Session) -> Result<()> {
    let vendors: [(_, _, Open); 2] = [
        ("cuda", "CUDA C++", isokern_backend_cuda::open),
        ("hip", "HIP C++", isokern_backend_hip::open),
    ];
    for (backend, language, open) in vendors {
        let device = match Device::open(backend) {
            Err(why) if matches!(why.failure(), Failure::Unavailable { .. }) => {
                session.notes.push(format!("Skipped {why}"));
                continue;
            }
            device => device?,
        };
        session.notes.push(format!("{}: {}", device.info(), device.info().architecture));
        against_kernels(session, &device, &*open(0)?, language, SIZES)?;
        if backend == "cuda" {
            let library = Library::with_nvcc(&device.info().architecture);
            against_cub(session, &device, library, SIZES, ALGORITHM_LEN)?;
        }
        #[cfg(feature = "pipelines")]
        crate::pipelines::measure_on_gpu(session, &device)?;
    }
    Ok(())
}

/// A peer that does not build costs only its own rows.
fn against_cub(
    session: &mut Session,
    device: &Device,
    library: Result<Option<Library>>,
    sizes: GpuSizes,
    len: usize,
) -> Result<()> {
    match library.and_then(|it| it.context(NO_NVCC)) {
        Ok(library) => return library_rows::measure(session, device, &library, sizes, len),
        Err(why) => session.notes.push(format!("Skipped copy bandwidth and CUB: {why}")),
    }
    Ok(())
}

/// `bare` is the same device, without isokern's runtime.
fn against_kernels(
    session: &mut Session,
    device: &Device,
    bare: &dyn Backend,
    language: &'static str,
    sizes: GpuSizes,
) -> Result<()> {
    let rival = Rival { peer: language, target: Some(0.97) };
    workload::for_gpu(sizes).iter().try_for_each(|workload| {
        // SAFETY: `compare` passes the workload's own inputs.
        session.compare(device, workload, rival, |inputs| unsafe {
            GpuPeer::new(bare, workload, inputs)
        })
    })
}
