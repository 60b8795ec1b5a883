//! Too little memory or disk, and signals.

use crate::Folder;
use isokern_pipelines::arrays::{Array, Arrays};
use std::fs;

const RUN: &str = r#""$ISOKERN" run tpc-occupancy in.npz -o out.npz --backend cpu"#;

#[test]
fn hostile_input_is_refused_within_a_gigabyte() {
    let folder = Folder::new();
    let (path, good) = (folder.0.path(), fs::read(folder.0.path().join("in.npz")).unwrap());
    fs::write(path.join("cut.npz"), &good[..good.len() / 2]).unwrap();
    let (honest, claim) = (b"(1000,)}        ", b"(274877906944,)}");
    let (mut huge, at) = (good.clone(), good.windows(honest.len()).position(|it| it == honest));
    huge[at.unwrap()..][..claim.len()].copy_from_slice(claim);
    fs::write(path.join("huge.npz"), huge).unwrap();
    let mut falling = vec![1000_u32; 5473];
    (falling[0], falling[2]) = (0, 999);
    for (name, offsets) in [("short.npz", vec![0]), ("falling.npz", falling)] {
        fs::write(path.join(name), &good).unwrap();
        folder.edit(name, |arrays| arrays.with("cluster_offsets", offsets));
    }

    for (name, cause) in [
        ("cut", "cut short"),
        ("huge", "claims the shape"),
        ("short", "has shape [1]"),
        ("falling", "offsets never fall"),
    ] {
        let run = format!("run tpc-occupancy {name}.npz -o out.npz --backend cpu --threads 2");
        let outcome = folder.shell(&format!(r#"ulimit -v 1000000; "$ISOKERN" {run}"#));
        assert!(outcome.status == 2 && outcome.stderr.contains(cause), "{outcome:?}");
    }
}

/// A process that passes the limit on a file's size is killed in the middle of the write.
#[test]
fn a_killed_run_leaves_the_old_output() {
    let folder = Folder::new();
    let (run, output) =
        ("run tpc-occupancy in.npz -o out.npz --backend cpu", folder.0.path().join("out.npz"));
    fs::write(&output, "old").unwrap();
    let outcome =
        folder.shell(&format!(r#"ulimit -c 0; ulimit -f 64; "$ISOKERN" {run}; kill -l $?"#));
    assert_eq!((&*outcome.stdout, &*fs::read(&output).unwrap()), ("XFSZ\n", &b"old"[..]));
    assert_eq!(folder.shell("ls -A").stdout, "in.npz\nout.npz\n");
    folder.succeed(run);
    Arrays::read(output).unwrap();
}

#[test]
fn a_full_disk_gives_one_line_and_no_file() {
    let folder = Folder::new();
    for blocks in [0, 64, 1000] {
        let outcome =
            folder.shell(&format!(r#"trap "" XFSZ; ulimit -f {blocks}; {RUN}; echo $?; ls -A"#));
        let line = "error: cannot write \"out.npz\": File too large (os error 27)\n";
        assert_eq!((&*outcome.stdout, &*outcome.stderr), ("2\nin.npz\n", line));
    }
}

#[test]
fn a_replaced_output_keeps_its_permissions() {
    let script = format!("touch out.npz; chmod 640 out.npz; {RUN} && stat -c %a out.npz; ls -A");
    assert_eq!(Folder::new().shell(&script).stdout, "640\nin.npz\nout.npz\n");
}

#[test]
fn under_any_cap_on_memory_a_run_succeeds_or_gives_one_line() {
    const CLUSTERS: usize = 6 << 20;
    let folder = Folder::new();
    let offsets = Vec::from_iter((0..5473).map(|group| group.min(1) * CLUSTERS as u32));
    let narrow = Array::from(vec![0u8; CLUSTERS]);
    folder.edit("in.npz", |arrays| {
        arrays.with("cluster_offsets", offsets).with("cluster_time_flags", narrow)
    });
    // Below the least of these, the system's loader gives up.
    let starts = |kibibytes: &u32| {
        folder.shell(&format!(r#"ulimit -v {kibibytes}; "$ISOKERN" -V"#)).status == 0
    };
    let caps = (8..1000).step_by(3).map(|mebibytes| mebibytes << 10).skip_while(|it| !starts(it));
    for (refusals, kibibytes) in caps.enumerate() {
        let outcome = folder.shell(&format!("ulimit -v {kibibytes}; {RUN} --threads 2"));
        if outcome.status == 0 {
            return assert!(refusals > 3);
        }
        let is_one_line =
            outcome.stderr.starts_with("error: ") && outcome.stderr.lines().count() == 1;
        assert!(outcome.status == 2 && is_one_line, "{kibibytes} KiB: {outcome:?}");
    }
    panic!("it never succeeded");
}

/// An allocator may reserve a GiB in advance, which these caps would leave little beside.
#[test]
fn a_generous_cap_on_memory_is_not_used_up_in_advance() {
    let folder = Folder::new();
    for mebibytes in [1100, 1200] {
        let outcome = folder.shell(&format!("ulimit -v {}; {RUN} --threads 2", mebibytes << 10));
        assert_eq!(outcome.status, 0, "{mebibytes} MiB: {outcome:?}");
    }
}
