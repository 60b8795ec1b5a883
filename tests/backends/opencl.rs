#[cfg(not(feature = "opencl"))]
#[test]
fn is_not_built() {
    isokern_test_support::skip("OpenCL backend", "built without the feature `opencl`");
}

#[cfg(feature = "opencl")]
mod executed {
    use crate::contract;
    use crate::support::message;
    use isokern_backend_opencl::{devices, open};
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
