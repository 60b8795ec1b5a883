use crate::backends::{CUDA, HIP, OPENCL};
use crate::{Error, Failure, KernelHandle, self_test};
use isokern_runtime::Destination;
use std::fmt;
use std::path::Path;

/// Kernels that were compiled ahead of time, for machines with no compiler or no writable disk.
///
/// [`DeviceOptions::bundle`](crate::DeviceOptions::bundle) makes a device use one. A binary is used
/// only for the very source that it was compiled from. A clone shares the contents.
///
/// Whoever can write a bundle can run code in the programs that use it.
#[derive(Clone)]
pub struct Bundle(pub(crate) isokern_runtime::Bundle);

impl Bundle {
    /// Compiles each kernel, and the self-test, for each architecture.
    ///
    /// | Architecture | Needs |
    /// |---|---|
    /// | `sm_90`, or `compute_90` for PTX | The feature `cuda`, and NVRTC |
    /// | `gfx90a`, or `gfx90a:xnack-` | The feature `hip`, and hiprtc |
    /// | `opencl`, or `opencl:1` | The feature `opencl`, and that device |
    pub fn compile(
        kernels: &[KernelHandle],
        architectures: &[impl AsRef<str>],
    ) -> Result<Self, Error> {
        Self::compile_reporting(kernels, architectures, &mut |_, _| {})
    }

    /// Also tells `progress` how many steps are done, and of how many.
    #[doc(hidden)]
    pub fn compile_reporting(
        kernels: &[KernelHandle],
        architectures: &[impl AsRef<str>],
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Self, Error> {
        let mut destinations = Vec::<Destination>::new();
        for name in architectures {
            let new = destination(name.as_ref())?;
            if destinations.iter().all(|known| known.architecture != new.architecture) {
                destinations.push(new);
            }
        }
        if destinations.is_empty() {
            return Err(Failure::bundle("a bundle needs an architecture".to_owned()).into());
        }
        let mut all: Vec<_> = destinations.iter().map(|it| self_test::kernel(it.has_f64)).collect();
        all.extend(kernels);
        all.sort_by_key(KernelHandle::name);
        all.dedup();

        let (mut done, steps) = (0, all.len() * destinations.len());
        progress(done, steps);
        let step = &mut || {
            done += 1;
            progress(done, steps);
        };
        isokern_runtime::Bundle::compile(&all, &destinations, step).map(Self)
    }

    /// Reads a whole file of at most 1 GiB. One that is damaged or of a newer format is refused.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self(isokern_runtime::Bundle::open(path.as_ref())?))
    }

    /// Writes a file, which appears whole or not at all.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(self.0.write(path.as_ref())?)
    }
}

fn destination(name: &str) -> Result<Destination, Error> {
    let known = [("sm_", CUDA), ("compute_", CUDA), ("gfx", HIP), ("opencl", OPENCL)];
    let (_, driver) = known.iter().find(|it| name.starts_with(it.0)).ok_or_else(|| {
        let advice = "name one as in sm_90, compute_90, gfx90a or opencl:0";
        Failure::bundle(format!("unknown architecture {name:?}: {advice}"))
    })?;
    driver.destination(name)
}

/// Lists the architectures.
impl fmt::Debug for Bundle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
