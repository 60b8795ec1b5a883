use crate::install_package::Build;
use crate::{cargo, conformance, examples, fuzz_pages, install, process, python};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::Stdio;
use std::thread;

#[derive(clap::Args)]
pub struct Options {
    /// Install every tool first, and skip nothing (needs Debian 12, pip and micromamba)
    #[arg(long)]
    install: bool,
    /// Also check the reference cases under this folder
    #[arg(long, value_name = "DIR")]
    reference: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let reference = options.reference.as_ref().map(|folder| {
        folder.canonicalize().with_context(|| format!("cannot open {}", folder.display()))
    });
    let reference = reference.transpose()?;
    if options.install {
        install::run()?;
    }

    // Tests often leave a core idle. What fails here fails again below, with its message.
    let mut later_builds = process::when_idle(&Build::default().for_checks().command()?)?;

    let mut tests = cargo::command("test")?;
    tests.args(["--workspace", "--no-fail-fast"]);
    if cargo::links_opencl() {
        tests.arg("--all-features");
    } else {
        tests.args(["--exclude", "isokern-backend-opencl", "--features"]);
        tests.arg(cargo::backend_features().join(","));
    }
    tests.args(["--", "--show-output"]);
    tests.envs(options.install.then_some(("ISOKERN_NO_SKIPS", "1")));

    let mut child =
        tests.stdout(Stdio::piped()).spawn().with_context(|| process::cannot_start(&tests))?;
    let printed = BufReader::new(child.stdout.take().expect("the output is piped"));
    let skips = relay(printed, io::stdout());
    let status = child.wait()?;
    later_builds.wait()?;
    let mut skips = skips?;

    let mut suite = conformance::command()?;
    suite.arg("--quick");
    if let Some(folder) = &reference {
        suite.arg("--reference").arg(folder);
    }
    if options.install {
        suite.args(["--require", conformance::WITHOUT_A_GPU]);
    }
    let missing = examples::missing_tool();
    skips.extend(missing.map(|tool| format!("SKIPPED: the examples: {tool} is not installed")));
    let (report, survives_fuzzing, embeds) = thread::scope(|scope| {
        let report = scope.spawn(|| suite.stderr(Stdio::inherit()).output());
        let fuzzed = if options.install { fuzz_pages::run_briefly() } else { Ok(()) };
        let embeds = missing.map_or_else(|| examples::run(&Default::default()), |_| Ok(()));
        (report.join().expect("waiting does not panic"), fuzzed, embeds)
    });
    let report = report.with_context(|| process::cannot_start(&suite))?;
    io::stdout().write_all(&report.stdout)?;
    if !options.install {
        skips.insert("SKIPPED: the Python package: `cargo xtask python` checks it".to_owned());
    }
    let reference_maps =
        reference.iter().map(|folder| folder.with_file_name("reference-charge-map"));
    let cases = reference.iter().cloned().chain(reference_maps.filter(|it| it.is_dir())).collect();
    let wheel_works = options.install.then(|| python::run(&python::Options { reference: cases }));

    println!();
    skips.iter().for_each(|skip| println!("{skip}"));
    process::check(&tests, status)?;
    process::check(&suite, report.status)?;
    survives_fuzzing?;
    embeds?;
    wheel_works.transpose()?;
    ensure!(!options.install || skips.is_empty(), "with --install, nothing may be skipped");
    if reference.is_none() {
        println!(
            "Without --reference, only the small reference cases in detectors/pipelines were checked. \
             They lack the large inputs, and all pages that need ALICE's mapping tables."
        );
    }
    match skips.len() {
        0 => println!("All tests passed, and none was skipped."),
        _ => println!("All tests that ran passed. With --install, those above run too."),
    }
    Ok(())
}

/// Copies the test harness's output, less what passing tests printed, and returns the skips.
fn relay(printed: impl BufRead, mut terminal: impl Write) -> io::Result<BTreeSet<String>> {
    let mut skips = BTreeSet::new();
    let mut among_successes = false;
    for line in printed.split(b'\n') {
        let line = line?;
        let line = String::from_utf8_lossy(&line);
        if line.starts_with("SKIPPED:") {
            skips.insert(line.into_owned());
            continue;
        }
        let section_ends = line == "failures:" || line.starts_with("test result:");
        among_successes = line == "successes:" || (among_successes && !section_ends);
        if !among_successes {
            writeln!(terminal, "{line}")?;
        }
    }
    Ok(skips)
}

#[cfg(test)]
mod tests {
    use super::relay;

    #[test]
    fn skips_are_collected_and_failures_stay_visible() {
        let printed = "test a ... ok\nsuccesses:\nchatter\nSKIPPED: b\nSKIPPED: b\nsuccesses:\n\
                       failures:\nthe cause\ntest result: FAILED\nSKIPPED: a\n";
        let mut terminal = Vec::new();
        let skips = relay(printed.as_bytes(), &mut terminal).unwrap();
        assert_eq!(Vec::from_iter(skips), ["SKIPPED: a", "SKIPPED: b"]);
        assert_eq!(terminal, b"test a ... ok\nfailures:\nthe cause\ntest result: FAILED\n");
    }
}
