//! The program, as a user runs it.

#![cfg(feature = "cpu")]

use isokern_pipelines::arrays::Arrays;
use std::fs;
use std::process::Command;
use tempfile::TempDir;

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
        let output = Command::new(env!("CARGO_BIN_EXE_isokern"))
            .args(line.split(' '))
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
        "error: array `sample_subthreshold`: is missing"
    );
}

#[test]
fn bad_files_and_devices_are_named() {
    let folder = Folder::new();
    fs::write(folder.0.path().join("text.npz"), "1, 2, 3").unwrap();
    for (line, cause) in [
        ("run tpc-occupancy absent.npz -o out.npz", "cannot read \"absent.npz\""),
        ("run tpc-occupancy text.npz -o out.npz", "cut short or of another format"),
        ("run tpc-occupancy in.npz -o absent/out.npz", "cannot write \"absent/out.npz\""),
        ("run tpc-occupancy in.npz -o ./in.npz", "would replace the input"),
        ("run tpc-occupancy in.npz -o out.npz --backend metal", "unknown device \"metal\""),
        ("diff in.npz text.npz", "\"text.npz\""),
    ] {
        let message = folder.fail(line);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_unknown_array_is_noted() {
    let folder = Folder::new();
    folder.edit("in.npz", |arrays| arrays.with("averge_bins", 1u8));
    let outcome = folder.run("run tpc-occupancy in.npz -o out.npz");
    assert_eq!(
        (outcome.status, &*outcome.stderr),
        (0, "note: tpc-occupancy did not use [\"averge_bins\"]\n")
    );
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
