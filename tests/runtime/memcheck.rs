//! Miri needs a nightly compiler, so Valgrind watches the unsafe code of the CPU's path.

use isokern_test_support::{CPU_ONLY, skip};
use std::process::Command;

/// Between them they use every kind of view, the queues, the pool and the worker threads.
const TESTS: &[&str] = &[
    "buffers::",
    "faults::a_failed_bounds_check",
    "faults::falling_offsets",
    "guest::borrowed",
    "launches::a_view",
    "launches::empty_work",
    "launches::every_kind_of_view",
    "launches::padding",
    "launches::views_may",
    "load::sixteen",
    "queues::",
];

#[test]
fn valgrind_finds_no_bad_access_and_no_leak() {
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--error-exitcode=1", "--leak-check=full", "--errors-for-leak-kinds=definite"]);
    valgrind.arg(std::env::current_exe().unwrap()).args(TESTS).env(CPU_ONLY, "1");
    let output = match valgrind.output() {
        Ok(output) => output,
        Err(why) => return skip("the CPU backend under Valgrind", why),
    };
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{printed}");
    for test in TESTS {
        assert!(printed.contains(&format!("test {test}")), "{test} did not run:\n{printed}");
    }
}
