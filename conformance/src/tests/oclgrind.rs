//! Oclgrind interprets OpenCL kernels and reports races and bad accesses. It reports them only on
//! standard error, and exits with 0 all the same.

use super::{parse, planted};
use crate::suite::Suite;
use crate::variant::Variant;
use isokern::{Device, DeviceOptions};
use isokern_test_support::{OpenCl, skip};

/// Each of Oclgrind's reports names the work-item that it concerns.
const REPORT: &str = "Global(";
/// A larger output takes an interpreter minutes. The smaller cases must reach every kernel.
const MOST_VALUES: usize = 1 << 20;

/// All that Oclgrind printed during `work`, in the process that started it.
fn log_of(work: impl FnOnce(&Device)) -> Option<String> {
    if !cfg!(feature = "opencl") {
        skip("Oclgrind", "built without the feature `opencl`");
        return None;
    }
    OpenCl::Oclgrind.run(|| {
        // An interpreter pays for idle threads, and a race needs only two.
        let options = DeviceOptions::new().cache_folder(None).block_size(8).self_test(false);
        let device = Device::open_with("opencl", &options).unwrap();
        assert!(device.info().architecture.contains("Oclgrind"), "{:?}", device.info());
        work(&device);
    })
}

#[test]
fn no_kernel_has_a_race_or_a_bad_access() {
    let Some(log) = log_of(|device| {
        let suite = Suite::chosen(&parse(&[])).unwrap();
        let cpu = Variant::plainest().open(false).unwrap();
        for case in suite.cases() {
            let expected = (case.run)(&cpu).unwrap();
            if expected.element_count() <= MOST_VALUES {
                assert_eq!((case.run)(device).unwrap().differences(&expected), [], "{}", case.name);
            }
        }
        for kernel in suite.groups.iter().flat_map(|group| &group.kernels) {
            assert!(device.kernels().contains(kernel), "no case launches {kernel:?}");
        }
    }) else {
        return;
    };
    assert!(!log.contains(REPORT) && !log.contains("OCLGRIND"), "{log}");
}

#[test]
fn a_race_would_show() {
    let Some(log) = log_of(|device| planted::race(device).unwrap()) else { return };
    assert!(log.contains("Write-write data race") && log.contains(REPORT), "{log}");
}

#[test]
fn a_bad_access_would_show() {
    let Some(log) = log_of(|device| planted::bad_access(device).unwrap()) else { return };
    assert!(log.contains("Invalid read of size 4") && log.contains(REPORT), "{log}");
}
