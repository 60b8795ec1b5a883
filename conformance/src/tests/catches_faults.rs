use super::{assert_says, check_on, json_of, planted, suite_of};
use crate::suite::{Case, Suite};
use isokern::KernelHandle;
use isokern_pipelines::arrays::Arrays;
use serde_json::json;

#[test]
fn contraction_changes_a_result() {
    let suite = suite_of(planted::sensitive_to_contraction());
    for witness in ["opencl", "cuda-emulated", "hip-emulated"] {
        let Some(exact) = check_on(witness, &suite, &[]) else { continue };
        assert!(exact.passed(), "{exact}");
        let fused = check_on(witness, &suite, &["--fast-math"]).unwrap();
        assert!(!fused.passed());
        assert_says(
            &fused,
            &[
                ": contraction differs from the CPU (baseline, 1 thread)\n  \
                 result[0] is 5.9604645e-8 (0x33800000), expected 0.0 (0x00000000): \
                 864026624 ULP apart; 1 of 1 differ\n  in every variant\n  launched: square_minus\n",
                "FAILED (e",
                "Conformance FAILED, with 1 fault.\n",
            ],
        );
    }
}

#[test]
fn contraction_shows_in_the_ptx() {
    let suite = suite_of(planted::sensitive_to_contraction());
    let Some(exact) = check_on("cuda-compiled", &suite, &[]) else { return };
    assert_says(&exact, &["Conformance passed: 1 kernel compiled. No output was compared."]);
    let fused = check_on("cuda-compiled", &suite, &["--fast-math"]).unwrap();
    assert!(!fused.passed());
    let fault = "FAILED cuda-compiled: kernel square_minus has inexact instructions in its PTX";
    assert_says(&fused, &["FAILED (compiled)", fault, "f32` flushes denormals"]);
}

#[test]
fn a_schedule_dependent_kernel_is_caught_with_only_rust() {
    let report = check_on("cpu", &suite_of(planted::schedule_dependent()), &[]).unwrap();
    assert!(!report.passed());
    assert_says(&report, &["  take_ticket  FAILED (executed)", "reversed order | shuffled order"]);
    assert_eq!(json_of(&report)["kernels"][0]["backends"]["cpu"], json!({ "executed": "failed" }));
}

#[test]
fn a_schedule_dependent_kernel_is_caught_by_the_emulator() {
    let suite = suite_of(planted::schedule_dependent());
    let Some(report) = check_on("hip-emulated", &suite, &[]) else { return };
    assert_says(&report, &["tickets[0] is 99 (0x00000063), expected 0 (0x00000000): 99 ULP apart"]);
    let json = json_of(&report);
    assert_eq!(json["passed"], false);
    let witnesses = json["witnesses"].as_array().unwrap();
    let emulator = witnesses.iter().find(|witness| witness["skipped"].is_null()).unwrap();
    let element = json!({
        "array": "tickets", "index": [0], "found_bits": "0x00000063",
        "expected_bits": "0x00000000", "ulp": 99, "differing": 100,
    });
    assert_eq!(emulator["outcome"]["faults"][0]["elements"], json!([element]));
}

#[test]
fn a_schedule_dependent_kernel_is_caught_by_the_simulators() {
    for (witness, backend) in [("cuda-simulated", "cuda"), ("hip-simulated", "hip")] {
        let suite = suite_of(planted::schedule_dependent());
        let Some(report) = check_on(witness, &suite, &["--quick"]) else { continue };
        assert_says(
            &report,
            &[&format!("FAILED {witness}:1: append differs"), "FAILED (simulated)"],
        );
        let json = json_of(&report);
        assert_eq!((&json["version"], &json["passed"]), (&1.into(), &false.into()));
        let verdicts = &json["kernels"][0]["backends"][backend];
        assert_eq!([&verdicts["simulated"], &verdicts["executed"]], ["failed", "skipped"]);
    }
}

#[test]
fn a_device_that_the_self_test_refuses_fails_the_run() {
    if !cfg!(feature = "opencl") {
        return isokern_test_support::skip("conformance on rusticl", "built without `opencl`");
    }
    isokern_test_support::OpenCl::Rusticl.run(|| {
        let report =
            check_on("opencl", &suite_of(planted::sensitive_to_contraction()), &[]).unwrap();
        assert!(!report.passed());
        assert_says(
            &report,
            &["cannot be used\n  the device cannot give identical bits", "--only"],
        );
    });
}

#[test]
fn a_run_that_compares_nothing_fails() {
    for suite in
        [Suite::new(Vec::new()), suite_of(Case::new("empty".into(), |_| Ok(Arrays::new())))]
    {
        let report = check_on("cpu", &suite, &[]).unwrap();
        assert_says(&report, &["FAILED nothing was compared", "Conformance FAILED"]);
    }
}

#[test]
fn a_case_that_fails_everywhere_is_no_agreement() {
    let suite = suite_of(Case::new("broken".into(), |_| anyhow::bail!("the cause")));
    let report = check_on("cpu", &suite, &[]).unwrap();
    assert_says(&report, &["FAILED broken fails on the CPU (baseline, 1 thread): the cause"]);
}

#[test]
fn a_kernel_that_no_case_launches_earns_no_grade() {
    let mut suite = suite_of(planted::sensitive_to_contraction());
    suite.groups[0].kernels.push(KernelHandle::of::<planted::take_ticket>());
    let table = "kernel          cpu       opencl   cuda     hip\n\
                 planted\n  \
                 take_ticket   not run   skipped  skipped  skipped\n  \
                 square_minus  executed  skipped  skipped  skipped\n";
    assert_says(&check_on("cpu", &suite, &[]).unwrap(), &[table]);
}

#[test]
fn a_kernel_that_the_cpu_only_lists_earns_no_grade() {
    let suite = suite_of(Case::new("listing".into(), |device| {
        device.preload(&[KernelHandle::of::<planted::take_ticket>()])?;
        (planted::sensitive_to_contraction().run)(device)
    }));
    let report = check_on("cpu", &suite, &[]).unwrap();
    assert_says(&report, &["square_minus  executed"]);
    assert!(!report.to_string().contains("take_ticket"), "{report}");
}
