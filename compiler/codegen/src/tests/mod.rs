//! Compares what the passes and the printer make of random kernels with an interpreter of the IR.
//!
//! `ISOKERN_IR_SEEDS=FIRST..END` replaces each test's own short range of seeds.

mod arithmetic;
mod interpreter;
mod random;
mod trial;
mod value;

use crate::Target;
use isokern_emulator::{Machine, Order, WarpWidth};
use isokern_runtime::Source;
use isokern_test_support::{emulator, or_skip};
use std::env;
use std::ops::Range;
use trial::Trial;

fn trials(usual: Range<u64>) -> impl Iterator<Item = Trial> {
    let chosen = env::var("ISOKERN_IR_SEEDS").ok().map(|range| {
        let (first, end) = range.split_once("..").expect("a range is FIRST..END");
        first.parse().unwrap()..end.parse().unwrap()
    });
    chosen.unwrap_or(usual).map(Trial::new)
}

#[test]
fn the_passes_keep_the_meaning() {
    trials(0..250).for_each(|trial| trial.check_passes());
    trials(250..350).for_each(|trial| trial.serial().check_passes());
}

#[test]
fn random_kernels_both_fail_and_succeed() {
    let failing = (0..100).filter(|&seed| Trial::new(seed).expected().failure.is_some()).count();
    assert!((10..70).contains(&failing), "{failing} of 100 fail a check");
}

#[test]
fn emulated_cuda_keeps_the_meaning() {
    for (order, seeds) in [(Order::Ascending, 1000..1012), (Order::Descending, 1012..1024)] {
        let target = isokern_runtime::Target::Cuda;
        let machine = Machine { target, warp_width: WarpWidth::Narrow, order };
        let Some(device) = emulator(machine) else { return };
        trials(seeds.clone()).for_each(|trial| trial.check_on(&*device, Target::Cuda, &[1, 3, 33]));
        let blocks = trials(seeds.start + 100..seeds.start + 106).skip(1).step_by(2);
        blocks.for_each(|trial| trial.exactly(5).check_on(&*device, Target::Cuda, &[5]));
    }
}

#[test]
fn nvrtc_accepts_random_kernels() {
    for trial in trials(2000..2008) {
        let program = trial.program(Target::Cuda);
        let source = Source { text: &program.text, entry: &program.entry, fast_math: false };
        let Some(_) = or_skip("NVRTC", isokern_backend_cuda::compile(source, "sm_90")) else {
            return;
        };
    }
}

#[test]
fn hiprtc_accepts_random_kernels() {
    for trial in trials(3000..3004) {
        let program = trial.program(Target::Hip);
        let source = Source { text: &program.text, entry: &program.entry, fast_math: false };
        let Some(_) = or_skip("hiprtc", isokern_backend_hip::compile(source, "gfx90a")) else {
            return;
        };
    }
}

#[cfg(feature = "opencl")]
mod opencl {
    use super::{Range, Target, or_skip, trials};
    use isokern_test_support::OpenCl;

    fn check(seeds: Range<u64>, block_sizes: &[u32]) {
        let Some(device) = or_skip("OpenCL", isokern_backend_opencl::open(0)) else { return };
        trials(seeds).for_each(|trial| trial.check_on(&*device, Target::OpenCl, block_sizes));
    }

    #[test]
    fn keeps_the_meaning() {
        // Each of the later ones has met a fault of PoCL's that the printer now steers around.
        for seeds in [4000..4004, 103..104, 311..312, 631..632] {
            check(seeds, &[5]);
        }
    }

    #[test]
    fn keeps_the_meaning_with_one_thread_in_a_block() {
        let Some(device) = or_skip("OpenCL", isokern_backend_opencl::open(0)) else { return };
        trials(6000..6006)
            .for_each(|trial| trial.serial().check_on(&*device, Target::OpenCl, &[1]));
    }

    #[test]
    fn oclgrind_finds_no_race() {
        let log = OpenCl::Oclgrind.run(|| check(5000..5020, &[3, 16])).unwrap_or_default();
        assert!(!log.contains("Kernel:"), "{log}");
    }
}
