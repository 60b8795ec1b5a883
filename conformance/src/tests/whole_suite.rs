use super::parse;
use crate::Arguments;
use crate::check::check;
use crate::evidence::Grade;
use crate::suite::Suite;
use isokern_test_support::{reference_folder, skip};

#[test]
fn every_witness_agrees_on_every_kernel() {
    let arguments = Arguments { reference: reference_folder(), ..parse(&[]) };
    let report = check(&Suite::chosen(&arguments).unwrap(), &arguments);
    assert!(report.passed(), "{report}");
    assert!(!report.to_string().contains("not run"), "a kernel lacks a case:\n{report}");
    assert_eq!(report.unknown_folders, [""; 0]);

    for testimony in report.testimonies.iter().filter(|it| it.outcome.is_none()) {
        let evidence = testimony.evidence;
        let needs_gpu = evidence.grade == Grade::Executed && evidence.backend != "opencl";
        if !needs_gpu {
            skip(&format!("conformance on {evidence}"), &testimony.description);
        }
    }
}
