//! A short, seeded run, and proof that the tester can fail.

use clap::Parser;
use isokern_fuzz::Campaign;
use isokern_test_support::skip;

/// The campaign, on those of its devices that this machine has.
fn campaign(arguments: &str) -> Option<Campaign> {
    let mut campaign = Campaign::parse_from(["fuzz"].into_iter().chain(arguments.split(' ')));
    let bench = campaign.bench.clone();
    campaign.bench.devices.retain(|&subject| {
        let opened = bench.open(subject);
        opened.inspect_err(|why| skip(&format!("random programs on {subject}"), why)).is_ok()
    });
    (!campaign.bench.devices.is_empty()).then_some(campaign)
}

#[test]
fn random_programs_mean_what_rustc_says() {
    let Some(campaign) = campaign("--programs 100") else { return };
    if let Some(finding) = campaign.run(|_| {}).unwrap() {
        panic!("{finding}");
    }
}

#[test]
fn a_planted_printer_bug_is_found_and_shrunk() {
    let planted = "--programs 500 --batch 25 --jobs 1 --devices emulated-cuda --plant <= <";
    let Some(campaign) = campaign(planted) else { return };
    let finding = campaign.run(|_| {}).unwrap().expect("the bug went unnoticed");
    println!("{finding}");
    assert!(finding.program.len() < 160, "{finding}");
    assert!(finding.report.starts_with("on emulated-cuda"), "{finding}");
}
