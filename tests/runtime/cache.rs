use crate::kernels::{add, copy, number};
use crate::spy::Spy;
use crate::support::assert_works;
use isokern::prelude::*;
use isokern::{Activity, DeviceOptions};
use isokern_test_support::{TestDevice, emulator, is_child, options, rerun_in_child};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, SystemTime};
use std::{env, thread};
use tempfile::TempDir;

/// A new cache, or `None` if the spy cannot run here.
fn new_cache() -> Option<TempDir> {
    emulator(isokern_emulator::Machine::CUDA)?;
    Some(tempfile::tempdir().unwrap())
}

fn cached_in(folder: &Path) -> DeviceOptions {
    options().cache_folder(Some(folder.to_owned()))
}

/// The cache that the parent process chose.
fn inherited() -> DeviceOptions {
    DeviceOptions::new().self_test(false)
}

fn compilations(spy: Spy, options: &DeviceOptions, work: impl FnOnce(&Device)) -> usize {
    let (device, spy) = spy.open(options).unwrap();
    work(&device);
    spy.compilations.load(SeqCst)
}

fn files(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect()
}

fn backdate(path: &Path, hours: u64) {
    File::open(path)
        .unwrap()
        .set_modified(SystemTime::now() - Duration::from_hours(hours))
        .unwrap();
}

/// Two builds of one program, which differ only in the body of a callee.
macro_rules! build {
    ($name:ident, $factor:literal) => {
        fn $name(device: &Device) {
            #[gpu_hd]
            fn callee(x: u32) -> u32 {
                x * $factor
            }
            #[kernel]
            fn caller(_: Item, value: &mut u32) {
                *value = callee(*value + 1);
            }
            assert_eq!(
                device.collect(1, |view| device.launch::<caller>(1, (view,))).unwrap(),
                [$factor]
            );
        }
    };
}

build!(build_a, 3);
build!(build_b, 5);

#[test]
fn a_changed_callee_flag_or_compiler_misses_and_a_second_process_hits() {
    let variants = |options: DeviceOptions| {
        [
            compilations(Spy::default(), &options, build_a),
            compilations(Spy::default(), &options, build_b),
            compilations(Spy::default(), &options.clone().fast_math(true), build_a),
            compilations(Spy { compiler: "newer", ..Spy::default() }, &options, build_a),
        ]
    };
    if is_child() {
        return assert_eq!(variants(inherited()), [0; 4]);
    }
    let Some(cache) = new_cache() else { return };
    assert_eq!(variants(cached_in(cache.path())), [1; 4]);
    rerun_in_child(&[("ISOKERN_CACHE_DIR", cache.path().as_ref())]);
}

#[test]
fn opencl_binaries_are_reloaded() {
    let cache = tempfile::tempdir().unwrap();
    for expected in [Activity::Compile, Activity::CacheHit] {
        let Some(device) = TestDevice::OpenCl.open(&cached_in(cache.path()).profile(true)) else {
            return;
        };
        assert_works(&device);
        assert_eq!(device.profile().rows()[1].activity, expected);
    }
}

#[test]
fn a_damaged_entry_is_replaced() {
    let Some(cache) = new_cache() else { return };
    let options = cached_in(cache.path());
    compilations(Spy::default(), &options, build_a);
    let other = fs::read(&files(cache.path())[0]).unwrap();
    fs::remove_file(&files(cache.path())[0]).unwrap();
    compilations(Spy::default(), &options, assert_works);
    let path = &files(cache.path())[0];
    let good = fs::read(path).unwrap();

    let flipped = [0, 30, good.len() - 1].map(|at| {
        let mut bytes = good.clone();
        bytes[at] ^= 1;
        bytes
    });
    let cut = [0, 10, 40, good.len() - 1].map(|len| good[..len].to_vec());
    for damaged in flipped.into_iter().chain(cut).chain([other, [&good[..], b"x"].concat()]) {
        fs::write(path, damaged).unwrap();
        assert_eq!(compilations(Spy::default(), &options, assert_works), 1);
        assert_eq!(compilations(Spy::default(), &options, assert_works), 0);
    }
    let picky = Spy { refuses_binaries: true, ..Spy::default() };
    assert_eq!(compilations(picky, &options, assert_works), 1);
}

/// Permissions do not stop root, so other things stand in the way here.
#[test]
fn a_cache_that_cannot_be_written_only_costs_time() {
    let Some(cache) = new_cache() else { return };
    compilations(Spy::default(), &cached_in(cache.path()), assert_works);
    let entry = &files(cache.path())[0];
    assert_eq!(
        compilations(Spy::default(), &cached_in(&entry.join("below a file")), assert_works),
        1
    );
    fs::remove_file(entry).unwrap();
    fs::create_dir(entry).unwrap();
    assert_eq!(compilations(Spy::default(), &cached_in(cache.path()), assert_works), 1);
    assert_eq!(files(cache.path()).len(), 1, "a draft was left behind");
}

#[test]
fn the_entry_used_longest_ago_makes_room() {
    let Some(cache) = new_cache() else { return };
    let run = |limit, work: fn(&Device)| {
        let spy = Spy { padding: 100_000, ..Spy::default() };
        compilations(spy, &cached_in(cache.path()).cache_limit(limit), work)
    };
    assert_eq!((run(100_000, build_a), files(cache.path()).len()), (1, 0));

    let bystander = cache.path().join("notes.isokern");
    fs::write(&bystander, vec![0; 500_000]).unwrap();
    let room_for_two = 290_000;
    run(room_for_two, build_a);
    files(cache.path()).iter().for_each(|file| backdate(file, 3));
    run(room_for_two, build_b);
    files(cache.path()).iter().for_each(|file| backdate(file, 2));
    assert_eq!([build_a, assert_works].map(|work| run(room_for_two, work)), [0, 1]);
    assert_eq!(files(cache.path()).len(), 3);
    assert_eq!([build_a, assert_works, build_b].map(|work| run(room_for_two, work)), [0, 0, 1]);
    assert!(bystander.exists());
}

/// This test again, in another process that uses `cache`.
fn child(cache: &Path) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", thread::current().name().unwrap()]).stdout(Stdio::piped());
    command.env("ISOKERN_TEST_CHILD", "1").env("ISOKERN_CACHE_DIR", cache);
    command
}

fn three_kernels(device: &Device) {
    let (mut first, mut second) = (device.zeroed(4).unwrap(), device.zeroed(4).unwrap());
    device.launch::<number>(4, (first.view_mut(),)).unwrap();
    device.launch::<add>(4, (first.view_mut(), 5)).unwrap();
    device.launch::<copy>(4, (second.view_mut(), first.view())).unwrap();
    assert_eq!(second.to_vec().unwrap(), [5, 6, 7, 8]);
}

#[test]
fn eight_processes_share_a_cold_cache() {
    let spy = || Spy { padding: 200_000, ..Spy::default() };
    if is_child() {
        compilations(spy(), &inherited(), three_kernels);
        return;
    }
    let Some(cache) = new_cache() else { return };
    for child in [(); 8].map(|()| child(cache.path()).spawn().unwrap()) {
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
    assert_eq!(files(cache.path()).len(), 3);
    assert_eq!(compilations(spy(), &cached_in(cache.path()), three_kernels), 0);
}

/// A limit on file size stops the child part way through its entry. It is then killed by
/// `SIGXFSZ`, or, if it ignores that signal, gets an error as from a full disk.
#[cfg(unix)]
#[test]
fn a_write_that_is_cut_short_leaves_nothing_broken() {
    let spy = || Spy { padding: 4 << 20, ..Spy::default() };
    if is_child() {
        compilations(spy(), &inherited(), assert_works);
        return;
    }
    let Some(cache) = new_cache() else { return };
    let run_limited = |script| {
        let child = child(cache.path());
        let mut shell = Command::new("sh");
        shell.args(["-c", script, "sh"]).arg(child.get_program()).args(child.get_args());
        shell
            .envs(child.get_envs().map(|(name, value)| (name, value.unwrap())))
            .output()
            .unwrap()
            .status
    };
    assert!(run_limited("trap '' XFSZ; ulimit -f 2048; exec \"$@\"").success());
    assert_eq!(files(cache.path()).len(), 0);

    assert_eq!(run_limited("ulimit -c 0; ulimit -f 2048; exec \"$@\"").code(), None);
    // Only a file system without nameless files is left with a draft.
    assert!(files(cache.path()).iter().all(|it| it.extension().unwrap() == "isokern-draft"));
    let draft = &cache.path().join("abandoned.isokern-draft");
    fs::write(draft, "part").unwrap();
    backdate(draft, 2);
    assert_eq!(compilations(spy(), &cached_in(cache.path()), assert_works), 1);
    assert!(!draft.exists());
    assert_eq!(compilations(spy(), &cached_in(cache.path()), assert_works), 0);
}
