use crate::spy::Spy;
use crate::support::assert_works;
use isokern::{Device, Failure};
use isokern_test_support::{failure, is_child, options, rerun_in_child, source_devices};
use std::ffi::OsStr;

#[test]
fn a_name_that_is_not_a_device_is_refused() {
    for name in ["", "gpu", "CPU", "cpu:", "cpu:-1", "cpu:x", "cpu:0:0", "auto:0", "cpu\n"] {
        assert_eq!(
            failure(Device::open(name)),
            format!(
                "unknown device {name:?}: use auto, cpu, opencl, cuda, hip, cuda-simulated or \
                 hip-simulated, with an optional index as in cuda:1"
            )
        );
    }
    assert_eq!(
        Device::open("cpu:1").unwrap_err().to_string(),
        "cpu: there is no CPU device 1; all cores together are device 0"
    );
    assert_eq!(
        failure(Device::open_with("cpu", &options().threads(usize::MAX))),
        format!("the number of threads would be {}, and the limit is 4096", usize::MAX)
    );
}

#[test]
fn without_gpus_each_backend_says_why_and_auto_takes_the_cpu() {
    if !is_child() {
        let hidden =
            ["CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES"].map(|it| (it, OsStr::new("-1")));
        let no_platforms = tempfile::tempdir().unwrap();
        rerun_in_child(&[hidden[0], hidden[1], ("OCL_ICD_VENDORS", no_platforms.path().as_ref())]);
        return;
    }
    let backends = isokern::backends();
    assert!(backends.iter().map(|it| it.name).eq(["cpu", "opencl", "cuda", "hip"]));
    assert_eq!(backends[0].devices.as_ref().unwrap().len(), 1);
    for backend in &backends[1..] {
        let error = Device::open(backend.name).unwrap_err();
        assert!(matches!(error.failure(), Failure::Unavailable { .. }), "{error}");
        assert_eq!(error.backend(), Some(backend.name));
        assert_eq!(backend.devices, Err(error));
    }
    let device = Device::open("auto").unwrap();
    assert_eq!(device.info().backend, "cpu");
    assert_works(&device);
}

#[test]
fn the_self_test_passes_exact_devices_and_leaves_no_trace() {
    for device in source_devices(&options().self_test(true).profile(true).memory_limit(12)) {
        assert_eq!(device.kernels(), []);
        assert_eq!(device.profile().rows(), []);
        assert_eq!(device.memory_use().peak, 0);
        assert_works(&device);
    }
    if let Some((device, _)) =
        (Spy { lacks_f64: true, ..Spy::default() }).open(&options().self_test(true))
    {
        assert_works(&device);
    }
}

#[test]
fn the_self_test_refuses_planted_faults() {
    type Tamper = fn(&str) -> String;
    let faults: [(Tamper, &str, &str); 2] = [
        (
            |text| format!("#define fmaf(a, b, c) ((a) * (b) + (c))\n{text}"),
            "f32",
            "a.mul_add(b, c)",
        ),
        (|text| format!("#define sqrt(a) (double)sqrtf(a)\n{text}"), "f64", "a.sqrt()"),
    ];
    for (tamper, ty, operation) in faults {
        let Some((backend, _)) = (Spy { tamper: Some(tamper), ..Spy::default() }).backend() else {
            return;
        };
        let reason = failure(Device::from_backend(backend, &options().self_test(true)));
        assert!(
            reason.starts_with(&format!("the device cannot give identical bits: in {ty},")),
            "{reason}"
        );
        assert!(reason.contains(&format!("`{operation}` gave")), "{reason}");
    }
}

#[cfg(feature = "opencl")]
#[test]
fn the_self_test_refuses_contraction() {
    if isokern_test_support::TestDevice::OpenCl.open(&options()).is_some() {
        let reason =
            failure(Device::open_with("opencl", &options().fast_math(true).self_test(true)));
        assert!(reason.starts_with("the device cannot give identical bits"), "{reason}");
    }
}

#[cfg(feature = "opencl")]
#[test]
fn the_self_test_refuses_rusticl() {
    isokern_test_support::OpenCl::Rusticl.run(|| {
        let reason = failure(Device::open_with("opencl", &options().self_test(true)));
        assert!(reason.contains("`a.mul_add(b, c)` gave"), "{reason}");
    });
}

#[cfg(feature = "opencl")]
#[test]
fn the_self_test_passes_intel_which_does_not_claim_exact_division() {
    isokern_test_support::OpenCl::Intel.run(|| {
        assert_works(&Device::open_with("opencl", &options().self_test(true)).unwrap());
    });
}
