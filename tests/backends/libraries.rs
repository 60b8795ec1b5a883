//! Which of several versions of a vendor's library is used, among STAND-INS.

use crate::vendor::build;
use isokern_backend_cuda as cuda;
use isokern_test_support::{is_child, rerun_in_child};
use std::{env, fs};

/// Runs `test` with a folder on the library path for each library, in order.
fn with_libraries(all: &[(&str, &str, u32)], settings: &[(&str, &str)], test: impl FnOnce()) {
    if is_child() {
        return test();
    }
    let root = tempfile::tempdir().unwrap();
    let folders = all.iter().map(|(source, name, version)| {
        let folder = root.path().join(name);
        fs::create_dir(&folder).unwrap();
        let options = [&*format!("-DVERSION={version}"), &format!("-Wl,-soname,{name}")];
        build(source, &folder.join(name), &options);
        folder
    });
    let mut path = Vec::from_iter(folders);
    path.extend(env::split_paths(&env::var_os("LD_LIBRARY_PATH").unwrap_or_default()));
    let path = env::join_paths(path).unwrap();
    let settings = settings.iter().map(|(name, value)| (*name, value.as_ref()));
    rerun_in_child(&Vec::from_iter(settings.chain([("LD_LIBRARY_PATH", &*path)])));
}

const DRIVER: (&str, &str, u32) = ("cuda", "libcuda.so", 0);
const NVRTC_11: (&str, &str, u32) = ("nvrtc", "libnvrtc.so.11.2", 1108);
const NVRTC_12: (&str, &str, u32) = ("nvrtc", "libnvrtc.so.12", 1204);
const NVRTC_13: (&str, &str, u32) = ("nvrtc", "libnvrtc.so.13", 1300);

fn cuda_fingerprint() -> String {
    cuda::open(0).unwrap().fingerprint(false).unwrap()
}

#[test]
fn the_first_nvrtc_on_the_path_is_used_however_old() {
    with_libraries(&[NVRTC_11, NVRTC_13], &[], || {
        assert_eq!(cuda::compiler_version().unwrap(), "NVRTC 11.8");
    });
}

#[test]
fn an_nvrtc_that_is_too_new_for_the_driver_is_passed_over() {
    with_libraries(&[DRIVER, NVRTC_13, NVRTC_12], &[("STAND_IN_VERSION", "12040")], || {
        let found = cuda_fingerprint();
        assert!(found.starts_with("NVRTC 12.4 ") && !found.contains("--no-cache"), "{found}");
    });
}

#[test]
fn an_nvrtc_that_is_too_new_for_the_gpu_is_passed_over() {
    with_libraries(&[DRIVER, NVRTC_13, NVRTC_12], &[("STAND_IN_CAPABILITY", "70")], || {
        assert!(cuda_fingerprint().starts_with("NVRTC 12.4 --gpu-architecture=sm_70 "));
    });
}

#[test]
fn nvrtcs_own_cache_is_off() {
    with_libraries(&[DRIVER, NVRTC_13], &[], || assert!(cuda_fingerprint().contains("--no-cache")));
}

#[test]
fn the_hip_runtime_that_the_host_has_loaded_is_used() {
    with_libraries(&[("hip", "libamdhip64.so.7", 7), ("hip", "libamdhip64.so.6", 6)], &[], || {
        isokern_runtime::gpu::load("libamdhip64.so.6".as_ref()).unwrap();
        isokern_backend_hip::devices().unwrap();
        assert!(isokern_runtime::gpu::find_loaded("libamdhip64.so.7").is_none());
    });
}
