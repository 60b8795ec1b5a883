//! Fuzzes the page decoder. Built without libFuzzer, it replays the files that it is given.

#![cfg_attr(fuzzing, no_main)]

mod check;

/// The decoder's own source, so that only this crate need be built with instrumentation.
#[path = "../../../detectors/kernels/src/tpc"]
#[allow(dead_code, unused_imports, reason = "it is written as a library")]
mod tpc {
    pub mod decode;
    pub mod geometry;
}

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|input: &[u8]| drop(check::input(input)));

#[cfg(not(fuzzing))]
fn main() -> std::io::Result<()> {
    for path in std::env::args_os().skip(1) {
        println!("{}: {:?}", path.display(), check::input(&std::fs::read(&path)?));
    }
    Ok(())
}
