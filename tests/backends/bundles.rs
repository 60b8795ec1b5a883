//! Kernels that are compiled ahead of time: loaded by the STAND-IN drivers, and executed on OpenCL.

use crate::printed::{affine, checked_affine, options};
use crate::vendor::{CUDA, HIP, Vendor};
use isokern::prelude::*;
use isokern::{Bundle, Failure, KernelHandle, Specialized};
use isokern_test_support::{failure, is_child, rerun_in_child};
use std::path::Path;
use std::{env, fs};

/// One section, for sm_90, whose only kernel has the name of the self-test's and other code.
const VERSION_1: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/tests/backends/fixtures/version-1.bundle");

#[kernel]
fn specialized_affine(
    _: Item,
    scale: Specialized<u32>,
    offset: u32,
    output: &mut u32,
    input: &u32,
) {
    *output = *input * scale.get() + offset;
}

fn kernels() -> [KernelHandle; 1] {
    [KernelHandle::of::<specialized_affine>()]
}

fn assert_runs_only_what_it_has(device: &Device) {
    device.preload(&kernels()).unwrap();
    let (input, mut output) = (device.upload(&[1, 2]).unwrap(), device.zeroed(2).unwrap());
    let arguments = (Specialized::new(3), 4, output.view_mut(), input.view());
    device.launch::<specialized_affine>(2, arguments).unwrap();
    assert_eq!(output.to_vec().unwrap(), [7, 10]);

    let refusal = "the bundle does not match this program: it lacks this kernel";
    assert_eq!(failure(device.preload(&[KernelHandle::of::<checked_affine>()])), refusal);
    assert_eq!(
        failure(device.launch::<affine>(2, (3, 4, output.view_mut(), input.view()))),
        refusal
    );
}

/// `test` runs in a process that has the stand-in and a bundle for `architecture`, but no compiler.
fn without_a_compiler(vendor: &Vendor, architecture: &str, test: impl FnOnce()) {
    if !is_child() {
        let Some(folder) = vendor.build_stand_in() else { return };
        let bundle = Bundle::compile(&kernels(), &[architecture]).unwrap();
        bundle.write(folder.path().join("kernels.bundle")).unwrap();
        let folder = folder.path().as_os_str();
        rerun_in_child(&[("LD_LIBRARY_PATH", folder), ("ROCM_PATH", folder)]);
        return;
    }
    let name = vendor.target.name();
    // One in the system's own folders cannot be hidden.
    if let Err(missing) = (vendor.compiler_version)() {
        assert_eq!(failure(Device::open_with(name, &options())), missing.to_string());
    }
    let path = Path::new(&env::var_os("ROCM_PATH").unwrap()).join("kernels.bundle");
    let options = options().bundle(Bundle::open(path).unwrap());
    assert_runs_only_what_it_has(&Device::open_with(name, &options).unwrap());
    let self_tested = Device::open_with(name, &options.self_test(true)).unwrap_err();
    assert!(matches!(self_tested.failure(), Failure::Inexact { .. }), "it ran, to no effect");
    test();
}

#[test]
fn cuda_needs_no_compiler_and_refuses_other_code() {
    without_a_compiler(&CUDA, "sm_90", || {
        let options = options().self_test(true).bundle(Bundle::open(VERSION_1).unwrap());
        assert_eq!(
            failure(Device::open_with("cuda", &options)),
            "the bundle does not match this program: it has other code for this kernel, \
             from isokern 0.1.0 and NVRTC 13.0"
        );
    });
}

#[test]
fn hip_needs_no_compiler_and_refuses_other_architectures() {
    without_a_compiler(&HIP, "gfx90a", || {
        let options = options().bundle(Bundle::open(VERSION_1).unwrap());
        let refusal = failure(Device::open_with("hip", &options));
        assert_eq!(refusal, r#"the bundle has nothing for gfx90a, only for ["sm_90"]"#);
    });
}

#[cfg(feature = "opencl")]
#[test]
fn opencl_executes_a_bundle_that_has_moved() {
    use isokern::Activity;
    use isokern_test_support::or_skip;
    let Some(_) = or_skip("bundles", isokern_backend_opencl::devices()) else {
        return;
    };
    let folder = tempfile::tempdir().unwrap();
    let [made, moved, cache] = ["made", "moved", "cache"].map(|name| folder.path().join(name));
    Bundle::compile(&kernels(), &["opencl"]).unwrap().write(&made).unwrap();
    fs::rename(made, &moved).unwrap();

    let options = options().self_test(true).profile(true).cache_folder(Some(cache.clone()));
    let device =
        Device::open_with("opencl", &options.bundle(Bundle::open(moved).unwrap())).unwrap();
    assert_runs_only_what_it_has(&device);
    let activities: Vec<_> = device.profile().rows().iter().map(|row| row.activity).collect();
    assert!(activities.contains(&Activity::Unbundle) && !activities.contains(&Activity::Compile));
    assert!(!cache.exists());
}

#[test]
fn the_first_format_is_read_and_written() {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("copy");
    Bundle::open(VERSION_1).unwrap().write(&copy).unwrap();
    assert_eq!(fs::read(copy).unwrap(), fs::read(VERSION_1).unwrap());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_bad_file_is_refused_with_the_reason() {
    let folder = tempfile::tempdir().unwrap();
    let (path, good) = (folder.path().join("bad"), fs::read(VERSION_1).unwrap());
    let reason = |path: &Path| {
        failure(Bundle::open(path)).replace(&format!("cannot open the bundle {path:?}: "), "")
    };
    let reason_for = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        reason(&path)
    };
    let first_line = "isokern bundle 1\n".len();
    for at in 0..good.len() {
        let mut flipped = good.clone();
        flipped[at] ^= 0x40;
        let expected = if at < first_line {
            "it is not a bundle of isokern kernels"
        } else {
            "it is damaged or cut short"
        };
        assert_eq!([reason_for(&good[..at]), reason_for(&flipped)], [expected; 2], "byte {at}");
    }
    assert_eq!(
        reason_for(b"isokern bundle 2\nanything"),
        "its format is version 2, and this isokern reads only 1"
    );
    assert_eq!(reason(folder.path()), "it is not a regular file");

    fs::write(&path, good).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_len(2 << 30).unwrap();
    assert_eq!(reason(&path), "it is larger than the limit of 1 GiB");
}

#[test]
fn an_architecture_that_is_not_known_is_named() {
    let refusal = |names: &[&str]| failure(Bundle::compile(&kernels(), names));
    assert_eq!(refusal(&[]), "a bundle needs an architecture");
    assert!(refusal(&["h100"]).starts_with("unknown architecture \"h100\": name one as in sm_90"));
    if (CUDA.compiler_version)().is_ok() {
        assert!(refusal(&["sm_9"]).contains(" does not compile for \"sm_9\"; choose from sm_"));
    }
}
