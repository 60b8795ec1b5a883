//! Finds the NVRTCs on this machine. Several versions can be loaded side by side.

use crate::discovery::OLDEST_VERSION;
use isokern_runtime::Failure;
use isokern_runtime::gpu::{self, Rtc};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};
use std::{env, fmt};

const NAMES: [&str; 4] = ["libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"];

const REMEDY: &str = "install the CUDA toolkit or the Python package nvidia-cuda-nvrtc, \
                      and put its lib folder on LD_LIBRARY_PATH";

pub(crate) struct Nvrtc {
    pub calls: Rtc,
    pub version: (i32, i32),
    /// The architectures that it knows, as the 90 of `sm_90`.
    pub capabilities: Vec<i32>,
}

/// A place where one may be, and what was found there once it was tried.
type Candidate = (PathBuf, OnceLock<Option<Result<Nvrtc, Failure>>>);

impl Nvrtc {
    /// What `choose` makes of the first that it accepts, or else its objection to the first of all.
    ///
    /// Those on the library path come in its order, whatever their versions, and then the system's.
    pub fn find<T>(choose: impl Fn(&'static Self) -> Result<T, Failure>) -> Result<T, Failure> {
        static CANDIDATES: LazyLock<Vec<Candidate>> = LazyLock::new(|| {
            let path = env::var_os(gpu::LIBRARY_PATH).unwrap_or_default();
            let folders = env::split_paths(&path).filter(|folder| folder.is_dir());
            let paths =
                folders.chain([PathBuf::new()]).flat_map(|it| NAMES.map(|name| it.join(name)));
            paths.map(|path| (path, OnceLock::new())).collect()
        });
        let mut objection = None;
        for (path, found) in &*CANDIDATES {
            let Some(found) = found.get_or_init(|| Self::load(path)) else { continue };
            match found.as_ref().map_err(Clone::clone).and_then(&choose) {
                Ok(choice) => return Ok(choice),
                Err(failure) => objection = objection.or(Some(failure)),
            }
        }
        Err(objection.unwrap_or(Failure::unavailable("NVRTC (libnvrtc) was not found", REMEDY)))
    }

    fn load(path: &Path) -> Option<Result<Self, Failure>> {
        let calls = Rtc { library: gpu::load(path).ok()?, prefix: "nvrtc", remedy: REMEDY };
        Some(calls.version().and_then(|version @ (major, minor)| {
            if version < OLDEST_VERSION {
                let reason = format!("NVRTC {major}.{minor} is too old");
                return Err(Failure::unavailable(reason, REMEDY));
            }
            Ok(Self { calls, version, capabilities: calls.architectures()? })
        }))
    }
}

impl fmt::Display for Nvrtc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "NVRTC {}.{}", self.version.0, self.version.1)
    }
}
