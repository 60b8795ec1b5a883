//! Builds the programs in `c/` with AddressSanitizer, against libisokern and a user's library.

use isokern_test_support::or_skip;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

const CRATE: &str = env!("CARGO_MANIFEST_DIR");
const FLAGS: &str = "-Wall -Wextra -Wpedantic -Wshadow -Werror -fsanitize=address,undefined \
                     -fno-sanitize-recover=all";

fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?}: {}\n{printed}", output.status);
    printed
}

/// A library that cargo has built beside this test.
fn built(name: &str) -> std::path::PathBuf {
    env::current_exe().unwrap().with_file_name(name)
}

/// Runs a program once for each device, whose name is its argument.
fn build_and_run(source: &str, libraries: &[&str], devices: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    symlink(built("libisokern_capi.so"), folder.join("libisokern.so.1")).unwrap();
    let (compiler, standard) =
        if source.ends_with(".c") { ("cc", "-std=c11") } else { ("c++", "-std=c++17") };
    let mut build = Command::new(compiler);
    build.current_dir(folder).arg(standard).args(FLAGS.split(' '));
    build.arg(format!("-I{CRATE}/include")).arg(format!("{CRATE}/tests/c/{source}"));
    build.arg("libisokern.so.1").arg(built("libisokern_capi_test_kernels.so")).args(libraries);
    succeed(build.args(["-Wl,-rpath,$ORIGIN", "-o", "program"]));
    for &device in devices {
        // PoCL and its LLVM never free some of their memory.
        let leaks = format!("detect_leaks={}", u8::from(device == "cpu"));
        let mut program = Command::new(folder.join("program"));
        succeed(program.arg(device).current_dir(folder).env("ASAN_OPTIONS", leaks));
    }
}

fn has_opencl() -> bool {
    or_skip("the C library on OpenCL", isokern::Device::open("opencl")).is_some()
}

#[test]
fn mistakes_give_a_code_and_a_message() {
    build_and_run("refusals.c", &[], &["cpu"]);
}

#[test]
fn revision_1_is_unchanged() {
    build_and_run("revision1.c", &[], &["cpu"]);
}

#[test]
fn kernels_run_on_devices_and_queues() {
    build_and_run("launches.cpp", &[], if has_opencl() { &["cpu", "opencl"] } else { &["cpu"] });
}

#[test]
fn kernels_run_on_the_hosts_pool() {
    build_and_run("thread_pool.cpp", &[], &["cpu"]);
}

#[test]
fn bundled_kernels_run_on_the_hosts_stream() {
    if has_opencl() {
        build_and_run("stream.cpp", &["-lOpenCL"], &["opencl"]);
    }
}

/// Otherwise the loader could mix two copies of isokern.
#[test]
fn a_users_library_defines_only_what_it_names() {
    let mut nm = Command::new("nm");
    nm.args(["--dynamic", "--defined-only", "--format=just-symbols"]);
    let symbols = succeed(nm.arg(built("libisokern_capi_test_kernels.so")));
    assert_eq!(symbols, "small_kernels\ntest_kernels\n");
}

/// `UPDATE_EXPECT=1` rewrites it.
#[test]
fn the_header_is_current() {
    let root = Path::new(CRATE);
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let sources = ["call", "device", "buffer", "queue", "pipeline", "arrays"];
    assert_eq!(fs::read_dir(root.join("src")).unwrap().count(), sources.len() + 1);
    let sources = sources.map(|module| root.join(format!("src/{module}.rs")));
    let builder =
        cbindgen::Builder::new().with_config(config).with_src(root.join("embed/src/abi.rs"));
    let mut header = Vec::new();
    sources
        .iter()
        .fold(builder, cbindgen::Builder::with_src)
        .generate()
        .unwrap()
        .write(&mut header);
    expect_test::expect_file!["../include/isokern.h"]
        .assert_eq(&String::from_utf8(header).unwrap());
}
