#[cfg(not(feature = "opencl"))]
#[test]
fn is_not_built() {
    isokern_test_support::skip("OpenCL backend", "built without the feature `opencl`");
}

#[cfg(feature = "opencl")]
mod executed {
    use crate::support::message;
    use crate::{contract, vendor};
    use isokern_backend_opencl::{destination, devices, ocl, open, open_on};
    use isokern_test_support::{OpenCl, is_child, or_skip, rerun_in_child};

    #[test]
    fn keeps_the_contract() {
        let Some(device) = or_skip("OpenCL backend", open(0)) else { return };
        assert_eq!(device.info(), &devices().unwrap()[0]);
        contract::check_host_side(device);
    }

    #[test]
    fn computes_exactly_unless_told_otherwise() {
        let Some(device) = or_skip("OpenCL backend", open(0)) else { return };
        contract::check_arithmetic(&*device);
    }

    #[test]
    fn hands_out_binaries_and_times_launches() {
        let Some(device) = or_skip("OpenCL backend", open(0)) else { return };
        contract::check_binaries(&*device);
        assert!(!contract::time_a_launch(&*device).is_zero());
    }

    #[test]
    fn keeps_the_contract_on_intel() {
        OpenCl::Intel.run(|| {
            let device = open(0).unwrap();
            assert!(device.info().architecture.contains("Intel"), "{:?}", device.info());
            contract::check_binaries(&*device);
            contract::check_host_side(device);
        });
    }

    #[test]
    fn an_index_past_the_last_device_is_named() {
        let Some(all) = or_skip("OpenCL backend", devices()) else { return };
        let count = all.len();
        let expected = format!("there is no OpenCL device {count}; choose an index below {count}");
        assert_eq!(message(open(count)), expected);
    }

    /// Runs `test` in a process whose OpenCL devices claim to be AMD's, and of that type.
    fn as_amd(ty: &str, test: impl FnOnce()) {
        if is_child() {
            return test();
        }
        let Some(_) = or_skip("OpenCL backend", devices()) else { return };
        let folder = tempfile::tempdir().unwrap();
        let library = folder.path().join("amd.so");
        vendor::build("amd_opencl", &library, &[&format!("-DTYPE=CL_DEVICE_TYPE_{ty}")]);
        rerun_in_child(&[("LD_PRELOAD", library.as_os_str())]);
    }

    #[test]
    fn an_amd_gpu_is_left_to_hip() {
        as_amd("GPU", || {
            let expected = "through OpenCL, the compiler for AMD's GPUs can give wrong values; \
                            open `hip`, with the feature `hip` and ROCm";
            assert_eq!(message(open(0)), expected);
            assert_eq!(message(destination(0)), expected);
            let hosts = ocl::ProQue::builder().src("").build().unwrap();
            // SAFETY: the queue outlives the call, which makes nothing.
            assert_eq!(message(unsafe { open_on(hosts.queue().as_ptr()) }), expected);
        });
    }

    #[test]
    fn an_amd_processor_is_not() {
        as_amd("CPU", || contract::check_arithmetic(&*open(0).unwrap()));
    }

    #[test]
    fn no_platform_is_an_error_with_a_remedy() {
        if !is_child() {
            let empty = tempfile::tempdir().unwrap();
            rerun_in_child(&[("OCL_ICD_VENDORS", empty.path().as_os_str())]);
            return;
        }
        let text = message(devices());
        assert!(text.starts_with("no OpenCL platform is installed; install "), "{text}");
        assert_eq!(message(open(0)), text);
    }
}
