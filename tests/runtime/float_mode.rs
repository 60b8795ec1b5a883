#![cfg(target_arch = "x86_64")]

use isokern::prelude::*;
use isokern_test_support::{all_devices, is_child, options, rerun_in_child};
use std::arch::asm;
use std::hint::black_box;

/// MXCSR that flushes denormal results (bit 15) and operands (bit 6), and rounds towards zero.
const UNUSUAL: u32 = 1 << 15 | 0b11 << 13 | 0b11_1111 << 7 | 1 << 6;

fn set_mode(mode: u32) {
    // SAFETY: this imitates a host program, and the test only moves floats while the mode holds.
    unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const mode, options(nostack)) };
}

#[gpu_hd]
fn delicate(x: (f32, f32)) -> [u32; 3] {
    [(x.0 * 0.5).to_bits(), (x.1 / 3.0).to_bits(), (x.0 + 1e-40).to_bits()]
}

/// The child is fresh, so every worker thread and compiler inherits the mode too.
#[test]
fn results_do_not_depend_on_the_callers_mode() {
    if !is_child() {
        rerun_in_child(&[]);
        return;
    }
    let inputs = vec![(f32::MIN_POSITIVE, 1.0); 40_000];
    let expected = black_box(delicate(black_box(inputs[0])));
    let flushes = || black_box(delicate(black_box(inputs[0]))) != expected;
    set_mode(UNUSUAL);
    for device in all_devices(&options().self_test(true)) {
        assert!(flushes());
        assert!(map!(device, delicate, &inputs).unwrap() == vec![expected; inputs.len()]);
        assert!(flushes(), "the caller's mode was not restored");
    }
}
