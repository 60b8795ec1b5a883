//! Puts a STAND-IN from `stand-in/` in the place of a vendor's driver.

use isokern_backend_cuda as cuda;
use isokern_backend_hip as hip;
use isokern_runtime::{Backend, DeviceInfo, Failure, Target};
use isokern_test_support::{is_child, or_skip, rerun_in_child};
use libloading::Library;
use std::env;
use std::ffi::{OsStr, c_int};
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

pub struct Vendor {
    pub target: Target,
    library: &'static str,
    pub compiler_version: fn() -> Result<String, Failure>,
    pub devices: fn() -> Result<Vec<DeviceInfo>, Failure>,
    pub open: fn(usize) -> Result<Box<dyn Backend>, Failure>,
}

pub const CUDA: Vendor = Vendor {
    target: Target::Cuda,
    library: "libcuda.so",
    compiler_version: cuda::compiler_version,
    devices: cuda::devices,
    open: cuda::open,
};

pub const HIP: Vendor = Vendor {
    target: Target::Hip,
    library: "libamdhip64.so.7",
    compiler_version: hip::compiler_version,
    devices: hip::devices,
    open: hip::open,
};

impl Vendor {
    /// Runs `test` in a process where the stand-in, set up by `settings`, is the vendor's driver.
    pub fn with_stand_in(&self, settings: &[(&str, &str)], test: impl FnOnce(&Self)) {
        if is_child() {
            return test(self);
        }
        let Some(folder) = self.build_stand_in() else { return };
        let inherited = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        let folders = [folder.path().to_owned()].into_iter().chain(env::split_paths(&inherited));
        let search_path = env::join_paths(folders).unwrap();
        let mut variables = vec![("LD_LIBRARY_PATH", search_path.as_os_str())];
        variables.extend(settings.iter().map(|&(name, value)| (name, OsStr::new(value))));
        rerun_in_child(&variables);
    }

    /// A folder that holds the stand-in, or `None` if the vendor's compiler is missing.
    pub fn build_stand_in(&self) -> Option<TempDir> {
        let what = format!("{} host code on a stand-in driver", self.target);
        or_skip(&what, (self.compiler_version)())?;
        let folder = tempfile::tempdir().unwrap();
        build(self.target.name(), &folder.path().join(self.library), &[]);
        Some(folder)
    }

    /// # Safety
    /// The stand-in's function of that name has the type `F`.
    pub unsafe fn function<F: Copy>(&self, name: &str) -> F {
        // SAFETY: `F` is the function's type, and the stand-in is never unloaded.
        unsafe {
            let library = Box::leak(Box::new(Library::new(self.library).unwrap()));
            *library.get::<F>(name.as_bytes()).unwrap()
        }
    }

    pub fn ask(&self, question: &str) -> c_int {
        // SAFETY: the stand-in's questions all have this type.
        unsafe { self.function::<extern "C" fn() -> c_int>(question)() }
    }
}

/// Makes a library of one file of `stand-in/`.
pub fn build(name: &str, library: &Path, options: &[&str]) {
    let source = format!("{}/tests/backends/stand-in/{name}.cpp", env!("CARGO_MANIFEST_DIR"));
    let mut compiler = Command::new("c++");
    compiler.args(["-std=c++17", "-shared", "-fPIC", "-Wall", "-Werror", &source]).args(options);
    assert!(compiler.arg("-o").arg(library).status().unwrap().success());
}
