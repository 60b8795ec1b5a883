//! The CUDA and HIP host code against STAND-INS for the vendors' drivers.
//!
//! The compilers are the real ones. The drivers are the test-only libraries in `stand-in/`, which
//! enforce the documented rules and run no device code. Nothing here counts as *executed*.

use crate::contract::{self, build};
use crate::kernels::{AFFINE, kernel};
use crate::support::{exact, launch, load, message, upload};
use crate::vendor::{CUDA, HIP, Vendor};
use isokern_backend_cuda as cuda;
use isokern_backend_hip as hip;
use isokern_runtime::{Backend, Failure, Source};
use isokern_test_support::{is_child, rerun_in_child};
use libloading::Library;
use std::ptr::NonNull;
use std::time::Duration;

impl Vendor {
    fn keeps_the_contract_and_leaves_nothing_behind(&self) {
        assert_eq!((self.devices)().unwrap().len(), 2);
        assert_eq!(self.ask("stand_in_live_objects"), 0, "listing devices should make no context");
        let host_device = self.ask("stand_in_current_device");

        // Calls to two devices take turns on one thread.
        let other = upload(&*(self.open)(0).unwrap(), &[1]);
        contract::check_host_side((self.open)(1).unwrap());
        assert_eq!(self.ask("stand_in_current_device"), host_device);
        assert!(self.ask("stand_in_live_objects") > 0);
        drop(other);
        assert_eq!(self.ask("stand_in_live_objects"), 0);
        assert!(message((self.open)(2)).ends_with(" device 2; choose an index below 2"));

        self.caches_times_and_pins(&*(self.open)(1).unwrap());
        let text = kernel(self.target, AFFINE);
        let misnamed = Source { entry: "absent", ..exact(&text) };
        assert!(message(load(&*(self.open)(0).unwrap(), misnamed)).contains("ModuleGetFunction"));
        assert_eq!(self.ask("stand_in_live_objects"), 0);
    }

    fn caches_times_and_pins(&self, device: &dyn Backend) {
        contract::check_binaries(device);
        assert_eq!(contract::time_a_launch(device), Duration::from_millis(250));

        let (before, mut staging) = (self.ask("stand_in_live_objects"), [0_u8; 64]);
        // SAFETY: the array outlives the guard.
        let guard = unsafe { device.pin(NonNull::from(&mut staging).cast(), 64) }.unwrap();
        assert_eq!(self.ask("stand_in_live_objects"), before + 1);
        drop(guard);
    }

    fn explains_a_sticky_error(&self, expected: &str) {
        let device = (self.open)(0).unwrap();
        let affine = build(&*device, AFFINE).unwrap();
        let read_past_the_end = launch(&*device, &*affine, [2, 256], [1, 1], Some(&[0]));
        let advice = "(a kernel faulted, and the device is lost until the process restarts)";
        assert_eq!(message(read_past_the_end), format!("{expected} {advice}"));
        assert!(message(device.allocate(1)).ends_with(advice));
    }

    fn refuses_to_open(&self, settings: &[(&str, &str)], reason: &str) {
        self.with_stand_in(settings, |vendor| {
            match (vendor.open)(0).and_then(|it| it.require_compiler()).err() {
                Some(Failure::Unavailable { reason: given, .. }) if given.ends_with(reason) => {}
                other => panic!("expected {reason:?}, got {other:?}"),
            }
        });
    }
}

#[test]
fn cuda_keeps_the_contract() {
    CUDA.with_stand_in(&[], |vendor| {
        vendor.keeps_the_contract_and_leaves_nothing_behind();
        let info = &cuda::devices().unwrap()[1];
        assert_eq!((info.index, &*info.name, &*info.architecture), (1, "stand-in", "sm_90"));
        assert_eq!((info.memory, info.max_shared_memory), (Some(1 << 30), 48 << 10));
        assert_eq!(info.warp_width, 32);
    });
}

#[test]
fn hip_keeps_the_contract() {
    HIP.with_stand_in(&[], |vendor| {
        vendor.keeps_the_contract_and_leaves_nothing_behind();
        let info = &hip::devices().unwrap()[1];
        assert_eq!((info.index, &*info.name, &*info.architecture), (1, "stand-in", "gfx90a"));
        assert_eq!((info.memory, info.max_shared_memory), (Some(1 << 30), 64 << 10));
        assert_eq!(info.warp_width, 64);
        assert_eq!(vendor.ask("hipGetLastError"), 0, "the host program would see our error");
    });
}

#[test]
fn cuda_explains_a_sticky_error() {
    let expected = "cuStreamSynchronize failed: CUDA_ERROR_ILLEGAL_ADDRESS";
    CUDA.with_stand_in(&[], |vendor| vendor.explains_a_sticky_error(expected));
}

#[test]
fn hip_explains_a_sticky_error() {
    let expected = "hipStreamSynchronize failed: hipErrorIllegalAddress";
    HIP.with_stand_in(&[], |vendor| vendor.explains_a_sticky_error(expected));
}

#[test]
fn cuda_gives_ptx_to_a_device_newer_than_nvrtc() {
    CUDA.with_stand_in(&[("STAND_IN_CAPABILITY", "990")], |vendor| {
        let device = (vendor.open)(0).unwrap();
        let affine = build(&*device, AFFINE).unwrap();
        assert_eq!(launch(&*device, &*affine, [1, 1], [2, 3], Some(&[4])).unwrap(), [11]);
    });
}

#[test]
fn cuda_refuses_a_device_older_than_nvrtc() {
    CUDA.refuses_to_open(&[("STAND_IN_CAPABILITY", "30")], "no longer compiles for sm_30");
}

#[test]
fn cuda_refuses_a_driver_older_than_nvrtc() {
    let reason = "is too new for this driver, which supports CUDA 11";
    CUDA.refuses_to_open(&[("STAND_IN_VERSION", "11080")], reason);
}

#[test]
fn cuda_refuses_a_driver_that_lacks_functions() {
    CUDA.refuses_to_open(&[("STAND_IN_VERSION", "10020")], "supports only CUDA 10.2");
}

#[test]
fn cuda_names_the_toolkit_stub() {
    CUDA.refuses_to_open(&[("STAND_IN_START", "34")], "is the toolkit's stub");
}

#[test]
fn cuda_without_a_device_is_unavailable() {
    CUDA.refuses_to_open(&[("STAND_IN_START", "100")], "the NVIDIA driver shows no device");
}

#[test]
fn hip_refuses_a_device_that_would_crash_hiprtc() {
    HIP.refuses_to_open(&[("STAND_IN_TARGET", "gfx9999")], "does not compile for gfx9999");
}

#[test]
fn a_missing_library_is_an_error_with_a_remedy() {
    if !is_child() {
        let empty = tempfile::tempdir().unwrap();
        let empty = empty.path().as_os_str();
        rerun_in_child(&[("LD_LIBRARY_PATH", empty), ("ROCM_PATH", empty)]);
        return;
    }
    // A library in the system's own folders cannot be hidden.
    let expect = |library, failure: Option<Failure>, reason| {
        // SAFETY: the backend has just tried to load the same library.
        if unsafe { Library::new(library) }.is_err() {
            let text = failure.unwrap().to_string();
            assert!(text.starts_with(&format!("{reason} was not found; install ")), "{text}");
        }
    };
    expect("libcuda.so.1", cuda::open(0).err(), "the NVIDIA driver (libcuda)");
    expect("libnvrtc.so", cuda::compile(exact(""), "sm_90").err(), "NVRTC (libnvrtc)");
    expect("libamdhip64.so", hip::open(0).err(), "libamdhip64");
    expect("libhiprtc.so", hip::compile(exact(""), "gfx90a").err(), "libhiprtc");
}
