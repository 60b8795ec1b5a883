//! The program, as a user runs it.

#![cfg(feature = "cpu")]

mod frames;
mod mishaps;

use isokern_pipelines::arrays::Arrays;
use std::fs;
use std::process::Command;
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_isokern");

struct Folder(TempDir);

#[derive(Debug, PartialEq)]
struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    /// A folder that holds a small `in.npz` for the occupancy.
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.succeed("generate tpc-occupancy --variant triggered --size 1000 -o in.npz");
        folder
    }

    fn run(&self, line: &str) -> Outcome {
        self.outcome(Command::new(PROGRAM).args(line.split(' ')))
    }

    /// The script finds the program in `$ISOKERN`.
    fn shell(&self, script: &str) -> Outcome {
        self.outcome(Command::new("sh").args(["-c", script]).env("ISOKERN", PROGRAM))
    }

    fn outcome(&self, command: &mut Command) -> Outcome {
        let output = command
            .current_dir(&self.0)
            .env_remove("O2_ROOT")
            .env("ISOKERN_CACHE_DIR", "")
            .output()
            .unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Outcome { status: output.status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    fn succeed(&self, line: &str) -> String {
        let outcome = self.run(line);
        assert_eq!(outcome.status, 0, "{outcome:?}");
        outcome.stdout
    }

    /// The one line of a failure that leaves the folder as it was.
    #[track_caller]
    fn fail(&self, line: &str) -> String {
        let files = || fs::read_dir(&self.0).unwrap().count();
        let before = files();
        let Outcome { status, stdout, stderr } = self.run(line);
        assert_eq!(
            (status, &*stdout, stderr.lines().count(), files()),
            (2, "", 1, before),
            "{stderr}"
        );
        stderr.trim_end().to_owned()
    }

    fn edit(&self, name: &str, edit: impl FnOnce(Arrays) -> Arrays) {
        let path = self.0.path().join(name);
        edit(Arrays::read(&path).unwrap()).write(&path).unwrap();
    }
}

#[test]
fn generate_run_and_diff_work_together() {
    let folder = Folder::new();
    folder.succeed("run tpc-occupancy in.npz -o a.npz --backend cpu --threads 1");
    folder.succeed("run tpc-occupancy in.npz -o b.npz");
    assert_eq!(folder.succeed("diff a.npz b.npz"), "identical: 2 arrays, 333853 elements\n");
    folder.edit("b.npz", |arrays| arrays.with("occupancy", vec![0u32; 60]).with("extra", 1u8));
    let stdout = "extra: only in the second\noccupancy: shape [61] against [60]\n".to_owned();
    assert_eq!(
        folder.run("diff a.npz b.npz"),
        Outcome { status: 1, stdout, stderr: String::new() }
    );
}

#[test]
fn rejected_input_gives_one_line_and_no_file() {
    let folder = Folder::new();
    folder.edit("in.npz", |arrays| arrays.with("continuous", 2u8));
    assert_eq!(
        folder.fail("run tpc-occupancy in.npz -o out.npz"),
        "error: array `continuous`: is 2, but a switch is 0 or 1"
    );
    assert_eq!(
        folder.fail("run tpc-dedx in.npz -o out.npz"),
        "error: array `sample_subthreshold`: is missing; the input has average_bins, cluster_offsets, \
         cluster_time_flags, continuous, max_time_bin, time_bins_per_bin"
    );
}

#[test]
fn bad_files_and_devices_are_named() {
    let folder = Folder::new();
    fs::write(folder.0.path().join("text.npz"), "1, 2, 3").unwrap();
    for (line, cause) in [
        ("run tpc-occupancy absent.npz -o out.npz", "cannot read \"absent.npz\""),
        ("run tpc-occupancy text.npz -o out.npz", "it seems to be text"),
        ("run tpc-occupancy in.npz -o absent/out.npz", "cannot write \"absent/out.npz\""),
        ("run tpc-occupancy in.npz -o ./in.npz", "would replace the input"),
        ("run tpc-occupancy in.npz -o out.npz --backend metal", "unknown device \"metal\""),
        ("run tpc-occupancy in.npz -o out.npz --bundle text.npz", "it is not a bundle"),
        ("run tpc-occupancy in.npz -o text.npz --bundle text.npz", "would replace the bundle"),
        ("bundle --arch h100 -o out.bundle", "unknown architecture \"h100\""),
        ("diff in.npz text.npz", "\"text.npz\""),
    ] {
        let message = folder.fail(line);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_unknown_array_is_noted() {
    let folder = Folder::new();
    folder.edit("in.npz", |arrays| arrays.with("run_number", 1u8));
    let outcome = folder.run("run tpc-occupancy in.npz -o out.npz");
    assert_eq!(
        (outcome.status, &*outcome.stderr),
        (0, "note: tpc-occupancy did not use [\"run_number\"]\n")
    );
}

#[test]
fn a_misspelt_setting_is_refused() {
    let folder = Folder::new();
    folder.edit("in.npz", |arrays| arrays.with("averge_bins", 1u8));
    let message = folder.fail("run tpc-occupancy in.npz -o out.npz");
    assert!(
        message.contains("`average_bins`: seems to be misspelt as \"averge_bins\""),
        "{message}"
    );
    assert_eq!(folder.run("run tpc-occupancy in.npz -o out.npz --ignore-unknown").status, 0);
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let folder = Folder::new();
    let links = "mkdir sub tables; ln -s in.npz soft; ln in.npz hard; ln -s ../out.npz sub/ahead; \
                 ln -s . here; touch tables/TABLE-IROC.txt";
    assert_eq!(folder.shell(links).status, 0);
    for (options, victim) in [
        ("-o out.npz --trace out.npz", "output"),
        ("-o out.npz --trace sub/../here/out.npz", "output"),
        ("-o out.npz --trace sub/ahead", "output"),
        ("-o sub/ahead --trace out.npz", "output"),
        ("-o soft", "input"),
        ("-o out.npz --trace hard", "input"),
        ("-o tables/TABLE-IROC.txt --mapping tables", "channel mapping"),
    ] {
        let outcome = folder.run(&format!("run tpc-occupancy in.npz {options}"));
        assert!(outcome.stderr.contains(&format!("would replace the {victim}")), "{outcome:?}");
        assert!(outcome.status == 2 && !folder.0.path().join("out.npz").exists());
    }
    let line = "conformance --reference . --json tables/TABLE-IROC.txt";
    assert!(folder.run(line).stderr.contains("would replace the input"));
    assert_eq!(folder.run("run tpc-occupancy in.npz -o out.npz --trace sub/out.npz").status, 0);
}

#[test]
fn a_users_pages_need_the_real_mapping() {
    let folder = Folder::new();
    folder.succeed("generate tpc-decode --size 100");
    assert!(folder.fail("generate tpc-decode").contains("\"tpc-decode.in.npz\" exists"));
    folder.succeed("run tpc-decode tpc-decode.in.npz -o out.npz");
    folder.edit("tpc-decode.in.npz", |arrays| arrays.with("synthetic_mapping", 0u8));
    let message = folder.fail("run tpc-decode tpc-decode.in.npz -o other.npz");
    assert!(message.ends_with("with --mapping, or set O2_ROOT"), "{message}");
}

#[test]
fn a_profile_names_the_kernels() {
    let folder = Folder::new();
    let table = folder.succeed("run tpc-occupancy in.npz -o out.npz --profile --trace trace.json");
    assert!(table.contains("sum_slice"), "{table}");
    let trace = fs::read_to_string(folder.0.path().join("trace.json")).unwrap();
    assert!(trace.parse::<serde_json::Value>().is_ok() && trace.contains("sum_slice"));
}

#[test]
fn every_backend_has_devices_or_a_reason() {
    let folder = Folder::new();
    assert!(folder.succeed("devices").starts_with("cpu:0 "));
    let report: serde_json::Value = folder.succeed("devices --json").parse().unwrap();
    let backends = report["backends"].as_array().unwrap();
    assert!(backends.iter().map(|it| &it["name"]).eq(&["cpu", "opencl", "cuda", "hip"]));
    for backend in backends {
        assert_eq!(
            backend["devices"].as_array().unwrap().is_empty(),
            backend["reason"].is_string()
        );
    }
}

#[test]
fn kernels_are_listed_and_printed_by_their_short_names() {
    let folder = Folder::new();
    assert!(folder.succeed("emit --list").contains("\n  store_tracks<Phase2>\n"));
    assert!(folder.succeed("emit fold --target cuda").contains("__global__"));
    assert!(folder.succeed("emit store_tracks<Phase2> --target opencl").contains("kernel "));
    assert!(folder.fail("emit store_tracks --target hip").contains("could be any of"));
    assert!(folder.fail("emit folds --target hip").contains("`isokern emit --list`"));
}

#[test]
fn a_setting_is_given_or_overridden_on_the_command_line() {
    let folder = Folder::new();
    folder.succeed("run tpc-occupancy in.npz -o a.npz --set average_bins=3 --set continuous=False");
    folder.edit("in.npz", |arrays| arrays.with("average_bins", 3u8));
    folder.succeed("run tpc-occupancy in.npz -o b.npz");
    folder.succeed("diff a.npz b.npz");
    for (setting, cause) in [
        ("continous=1", "has no setting \"continous\"; did you mean `continuous`?"),
        ("average_bins=1.5", "is 1.5, but it must convert to u16 exactly"),
        ("average_bins=1,2", "must be one number"),
    ] {
        let message = folder.fail(&format!("run tpc-occupancy in.npz -o c.npz --set {setting}"));
        assert!(message.ends_with(cause), "{message}");
    }
}

#[test]
fn a_pipeline_is_described() {
    let text = Folder::new().succeed("describe pixel-tracks");
    let lines =
        Vec::from_iter(text.lines().map(|it| Vec::from_iter(it.split_whitespace()).join(" ")));
    for start in [
        "b_field f32 required",
        "triplet_max_tip f32 0.3; 0.1 with heavy_ion",
        "state f32 [tracks, 5]",
    ] {
        assert!(lines.iter().any(|line| line.starts_with(start)), "{text}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn progress_shows_on_a_terminal_and_nowhere_else() {
    let folder = Folder::new();
    let run = "run tpc-occupancy in.npz -o out.npz --backend cpu";
    assert_eq!(folder.run(run).stderr, "");
    if folder.shell("command -v script").status != 0 {
        return isokern_test_support::skip("progress bars", "`script` is not installed");
    }
    for (line, first_step) in [(run, "reading"), ("generate tpc-occupancy --size 9", "simulating")]
    {
        let shown =
            folder.shell(&format!(r#"TERM=xterm script -qec '"$ISOKERN" {line}' /dev/null"#));
        let (before, after) = shown.stdout.rsplit_once("\x1b[2K").expect("the bar is erased");
        assert!(before.contains(first_step) && !after.contains('/'), "{shown:?}");
    }
}

#[test]
fn the_log_has_the_level_that_is_asked_for() {
    let folder = Folder::new();
    let log = |level| {
        folder
            .run(&format!("run tpc-occupancy in.npz -o out.npz --backend cpu --log {level}"))
            .stderr
    };
    let (debug, trace) = (log("debug"), log("trace"));
    assert!(debug.contains("opened device=cpu:0") && !debug.contains("sum_slice"), "{debug}");
    assert!(trace.contains("sum_slice"), "{trace}");
}

#[cfg(feature = "opencl")]
#[test]
fn a_bundle_runs_its_own_pipeline_and_no_other() {
    let folder = Folder::new();
    if !folder.succeed("devices").contains("\nopencl:0") {
        return isokern_test_support::skip("bundles", "there is no OpenCL device");
    }
    folder.succeed("bundle tpc-occupancy --arch opencl -o kernels.bundle");
    let bundled = "in.npz -o b.npz --backend opencl --bundle kernels.bundle";
    let table = folder.succeed(&format!("run tpc-occupancy {bundled} --profile"));
    assert!(table.contains("unbundle") && !table.contains("compile"), "{table}");
    folder.succeed("run tpc-occupancy in.npz -o a.npz --backend cpu");
    folder.succeed("diff a.npz b.npz");
    let message = folder.fail(&format!("run tpc-dedx {bundled}"));
    assert!(message.ends_with("does not match this program: it lacks this kernel"), "{message}");
}
