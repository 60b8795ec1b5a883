//! Many time frames, alone and on several ranks.

use crate::{Folder, PROGRAM};
use isokern_pipelines::Pipeline;
use isokern_pipelines::arrays::Arrays;
use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

const RUN: &str =
    r#""$ISOKERN" run tpc-decode frames/* --backend cpu --threads 1 --calibration run.npz -o"#;

/// The ranks start on this machine, and `mpirun` talks to them through the loopback interface.
const MPIRUN: &str =
    "mpirun --allow-run-as-root --oversubscribe --mca plm isolated --mca oob_tcp_if_include lo";

impl Folder {
    /// Plain files of pages, and the settings that they share.
    fn with_frames(count: u64) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::create_dir(folder.0.path().join("frames")).unwrap();
        for frame in 0..count {
            let decode = Pipeline::named("tpc-decode").unwrap();
            let mut input =
                decode.generate_variant("row12", 100 + 3 * frame as usize, frame).unwrap();
            let pages: &[u8] = input.get("pages").unwrap().as_slice().unwrap();
            fs::write(folder.0.path().join(format!("frames/{frame:03}.raw")), pages).unwrap();
            input.remove("pages");
            input.write(folder.0.path().join("run.npz")).unwrap();
        }
        folder
    }

    fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let file = |it: fs::DirEntry| {
            (it.file_name().into_string().unwrap(), fs::read(it.path()).unwrap())
        };
        fs::read_dir(self.0.path().join(folder)).unwrap().map(|it| file(it.unwrap())).collect()
    }

    fn has_mpirun(&self) -> bool {
        let has = self.shell("command -v mpirun").status == 0;
        if !has {
            isokern_test_support::skip("several ranks", "Open MPI is not installed");
        }
        has
    }
}

#[test]
fn each_frame_gives_what_it_gives_alone_and_a_bad_one_fails_alone() {
    let folder = Folder::with_frames(4);
    fs::write(folder.0.path().join("frames/001.raw"), [0; 100]).unwrap();
    let outcome = folder.shell(&format!("{RUN} out"));
    let lines = Vec::from_iter(outcome.stderr.lines());
    assert_eq!((outcome.status, lines[0]), (2, "[1/4] \"out/000.npz\""));
    assert!(lines[1].starts_with("error: frame \"frames/001.raw\": cannot read"), "{lines:?}");
    assert_eq!(lines[4], "error: wrote 3 frames, and skipped 0; 1 failed");
    assert!(folder.files("out").keys().eq(["000.npz", "002.npz", "003.npz"]));
    folder.succeed("run tpc-decode frames/003.raw --calibration run.npz -o alone.npz");
    folder.succeed("diff alone.npz out/003.npz");
    let digits = Arrays::read(folder.0.path().join("alone.npz")).unwrap();
    assert_eq!(digits.get("charge").unwrap().len(), 109);
}

#[test]
fn resuming_redoes_what_is_missing_or_older_than_its_inputs() {
    let folder = Folder::with_frames(4);
    let script =
        format!("{RUN} out; rm out/000.npz; touch -d 2001-01-01 out/001.npz; {RUN} out --resume");
    assert!(folder.shell(&script).stderr.ends_with("\nwrote 2 frames, and skipped 2\n"));
    let script = format!("touch -d tomorrow run.npz; {RUN} out --resume");
    assert!(folder.shell(&script).stderr.ends_with("\nwrote 4 frames, and skipped 0\n"));
}

#[test]
fn no_frame_replaces_another_file_of_the_run() {
    let folder = Folder::new();
    assert_eq!(folder.shell("mkdir other; cp in.npz other; cp in.npz b.npz").status, 0);
    for (words, cause) in [
        (
            "in.npz other/in.npz -o out",
            "writing \"out/in.npz\" would replace the output of \"in.npz\"",
        ),
        ("in.npz b.npz -o .", "would replace the input"),
        ("in.npz b.npz -o out.npz", "2 inputs need a folder for their outputs, not \"out.npz\""),
    ] {
        let message = folder.fail(&format!("run tpc-occupancy {words}"));
        assert!(message.ends_with(cause), "{message}");
    }
}

#[test]
fn the_tasks_of_a_slurm_step_share_the_frames_and_a_batch_script_takes_all() {
    let folder = Folder::with_frames(5);
    let task = "SLURM_NTASKS=3 SLURM_PROCID=1 SLURM_LOCALID=1";
    folder.shell(&format!("{task} {RUN} script; export SLURM_STEP_NUM_TASKS=3; {task} {RUN} step; {task} {RUN} all --all-frames --trace all.json"));
    folder.shell(&format!("PMI_SIZE=3 PMI_RANK=1 MPI_LOCALRANKID=1 {RUN} hydra"));
    assert!(folder.files("hydra") == folder.files("step"));
    assert!(folder.files("step").keys().eq(["001.npz", "004.npz"]));
    assert_eq!([folder.files("script").len(), folder.files("all").len()], [5, 5]);
    assert!(folder.0.path().join("all.1.json").is_file());
}

#[test]
fn any_number_of_ranks_and_a_restart_give_the_same_bytes() {
    let folder = Folder::with_frames(200);
    let mut killed = Command::new("sh");
    killed.args(["-c", &format!("exec {RUN} out")]).env("ISOKERN", PROGRAM).current_dir(&folder.0);
    let mut killed = killed.stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(killed.stderr.take().unwrap()).lines();
    lines.nth(20).unwrap().unwrap();
    killed.kill().and_then(|()| killed.wait()).unwrap();
    assert_eq!(folder.shell(&format!("{RUN} out --resume")).status, 0);
    let expected = folder.files("out");
    assert_eq!(expected.len(), 200);

    for ranks in (1..=3).filter(|_| folder.has_mpirun()) {
        let outcome = folder.shell(&format!("{MPIRUN} -n {ranks} {RUN} {ranks}"));
        assert_eq!(
            (outcome.status, outcome.stderr.matches(".npz").count()),
            (0, 200),
            "{outcome:?}"
        );
        assert!(folder.files(&ranks.to_string()) == expected);
    }
}

#[test]
fn a_rank_with_a_bad_frame_lets_the_others_finish() {
    let folder = Folder::with_frames(4);
    if !folder.has_mpirun() {
        return;
    }
    fs::write(folder.0.path().join("frames/000.raw"), [0; 100]).unwrap();
    // `mpirun` would kill the second rank before it has begun.
    let late = format!(r#"sh -c 'sleep $((OMPI_COMM_WORLD_RANK * 2)); exec {RUN} out'"#);
    assert_eq!(folder.shell(&format!("{MPIRUN} -n 2 {late}")).status, 2);
    assert!(folder.files("out").keys().eq(["001.npz", "002.npz", "003.npz"]));
}
