//! What the tests of several crates share: the devices, skipping, and running in a process of
//! their own.

mod devices;
mod planted;
pub mod unoptimised;

pub use devices::{CPU_ONLY, TestDevice, all_devices, emulator, options, source_devices};
pub use devices::{cpu, under_oclgrind};
pub use planted::{Simulated, compile_plainly, planted, with_header};

use isokern::{Error, Failure};
use std::env;
use std::ffi::OsStr;
use std::fmt::Display;
use std::path::PathBuf;
use std::process::Command;
use std::thread;

const IN_CHILD: &str = "ISOKERN_TEST_CHILD";

/// Notes that `what` was not tested, or fails if `ISOKERN_NO_SKIPS` is set.
pub fn skip(what: &str, why: impl Display) {
    assert!(env::var_os("ISOKERN_NO_SKIPS").is_none(), "cannot skip {what}: {why}");
    println!("SKIPPED: {what}: {why}");
}

/// The value, or `None` after a [`skip`] because something is not installed. Any other error fails
/// the test.
#[track_caller]
pub fn or_skip<T>(what: &str, result: Result<T, impl Into<Error>>) -> Option<T> {
    match result.map_err(Into::into) {
        Err(why) if matches!(why.failure(), Failure::Unavailable { .. }) => {
            skip(what, why);
            None
        }
        result => Some(result.unwrap()),
    }
}

/// The text of the failure, without the device and kernel before it.
#[track_caller]
pub fn failure<T>(result: Result<T, Error>) -> String {
    result.err().expect("the call should fail").failure().to_string()
}

/// Whether this process was started by [`rerun_in_child`].
pub fn is_child() -> bool {
    env::var_os(IN_CHILD).is_some()
}

/// Runs the current test again in a process of its own, since vendor libraries load only once.
/// Returns what it printed on both streams.
pub fn rerun_in_child(variables: &[(&str, &OsStr)]) -> String {
    let thread = thread::current();
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", thread.name().unwrap(), "--nocapture", "--format=terse"])
        .env(IN_CHILD, "1")
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && printed.contains(" 1 passed"), "{printed}");
    printed.lines().filter(|line| line.starts_with("SKIPPED:")).for_each(|line| println!("{line}"));
    printed
}

/// An OpenCL implementation other than the system's default.
#[derive(Clone, Copy, Debug)]
pub enum OpenCl {
    /// Intel's CPU runtime, which shares no compiler with PoCL.
    Intel,
    /// An interpreter that reports races and bad accesses on standard error.
    Oclgrind,
    /// Mesa's, on its software device. Its `fma` flushes denormals.
    Rusticl,
}

impl OpenCl {
    /// Runs `test` in a process where this is the only platform, or skips it.
    ///
    /// The calling test starts again from its top in that process, so call this once in a test.
    /// Only the first process gets `Some`, with all that the second printed.
    pub fn run(self, test: impl FnOnce()) -> Option<String> {
        if is_child() {
            test();
            return None;
        }
        let (driver, settings): (PathBuf, &[_]) = match self {
            Self::Intel => (env::var_os("ISOKERN_INTEL_OPENCL").unwrap_or_default().into(), &[]),
            // The optimiser and the inliner make intrinsics that the interpreter does not know.
            Self::Oclgrind => (
                "/usr/lib/oclgrind/liboclgrind-rt-icd.so".into(),
                &[
                    ("OCLGRIND_DATA_RACES", "1"),
                    ("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable -Dalways_inline="),
                ],
            ),
            Self::Rusticl => (
                "/etc/OpenCL/vendors/rusticl.icd".into(),
                &[("LP_CL", "1"), ("RUSTICL_ENABLE", "llvmpipe")],
            ),
        };
        if !driver.exists() {
            skip(&format!("OpenCL on {self:?}"), "it is not installed");
            return None;
        }
        let mut variables = vec![("OCL_ICD_VENDORS", driver.as_os_str())];
        variables.extend(settings.iter().map(|&(name, value)| (name, OsStr::new(value))));
        Some(rerun_in_child(&variables))
    }
}
