//! A short, seeded run of each genre, and proof that the tester can fail.

use clap::Parser;
use isokern_fuzz::{Campaign, Finding, Tally};
use isokern_test_support::skip;

/// Runs a campaign of one genre, on those of its devices that this machine has.
fn run(arguments: &str) -> Option<(Tally, Option<Finding>)> {
    let mut campaign = Campaign::parse_from(["fuzz"].into_iter().chain(arguments.split(' ')));
    let bench = campaign.bench.clone();
    campaign.bench.devices.retain(|&subject| {
        let opened = bench.open(subject, subject.block_sizes()[0]);
        opened.inspect_err(|why| skip(&format!("random programs on {subject}"), why)).is_ok()
    });
    if campaign.bench.devices.is_empty() {
        return None;
    }
    let (tallies, mut findings) = campaign.run(|_| {}).unwrap();
    Some((tallies[0], findings.pop()))
}

fn passes(arguments: &str) -> Option<Tally> {
    match run(arguments)? {
        (_, Some(finding)) => panic!("{finding}"),
        (tally, None) => Some(tally),
    }
}

/// Enough for each scene, in one batch without overflow checks and one with.
#[test]
fn functions_mean_what_rustc_says() {
    passes("--genres function --programs 100 --batch 50");
}

#[test]
fn idioms_survive_the_vendors_compilers() {
    passes("--genres idiom --programs 50 --devices cuda-simulated,hip-simulated");
}

#[test]
fn values_that_a_whole_wave_shares() {
    passes("--genres function --programs 10 --form uniform --devices hip-simulated");
}

#[test]
fn a_header_agrees_and_a_bug_in_it_is_found() {
    let header = "--genres function --programs 10 --form header --keep-going";
    passes(&format!("{header} --devices cuda-simulated,hip-simulated,emulated-hip"));
    let Some((_, finding)) = run(&format!("{header} --devices emulated-hip --plant ^ |")) else {
        return;
    };
    let finding = finding.expect("the bug went unnoticed");
    assert!(finding.report.starts_with("on emulated-hip"), "{finding}");
}

#[test]
fn blocks_agree_with_the_cpu() {
    passes("--genres block --programs 4");
}

#[test]
fn a_program_that_lacks_a_mark_is_refused_or_agrees() {
    let Some(tally) = passes("--genres unmarked --programs 40 --devices emulated-cuda") else {
        return;
    };
    assert!(tally.agreed > 0 && tally.refused_by_rustc > 0, "{tally}");
}

#[test]
fn a_doubtful_program_is_refused_or_agrees() {
    passes("--genres doubtful --programs 30 --devices emulated-cuda");
}

#[test]
fn a_planted_printer_bug_is_found_and_shrunk() {
    let planted = "--genres function --programs 500 --batch 25 --jobs 1 --overflow-checks false \
                   --devices emulated-cuda --plant <= <";
    let Some((_, finding)) = run(planted) else { return };
    let finding = finding.expect("the bug went unnoticed");
    println!("{finding}");
    assert!(finding.program.len() < 160, "{finding}");
    assert!(finding.report.starts_with("on emulated-cuda"), "{finding}");
}

#[test]
fn a_missing_barrier_is_found() {
    let planted = "--genres block --programs 2 --keep-going --overflow-checks false \
                   --devices emulated-hip --plant __syncthreads(); ;";
    let Some((_, finding)) = run(planted) else { return };
    let finding = finding.expect("the bug went unnoticed");
    assert!(finding.report.starts_with("on emulated-hip"), "{finding}");
}
