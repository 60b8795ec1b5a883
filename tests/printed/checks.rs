use isokern::prelude::*;
use isokern::{DeviceOptions, Kernel, KernelHandle, Target};
use isokern_emulator::{Machine, Order};
use isokern_test_support::{emulator, failure};

/// Apart from those for overflow, which depend on the profile.
fn check_count<K: Kernel>() -> usize {
    let checks = KernelHandle::of::<K>().program(Target::Cuda, "").unwrap().checks;
    checks.iter().filter(|check| !check.message.with(&[]).ends_with("overflow")).count()
}

/// Declares a kernel for each body, and asserts how many checks it keeps.
macro_rules! keeps {
    ($count:literal, |$a:ident, $b:ident, $n:ident, $out:ident| $({ $($body:tt)* })*) => {$({
        #[kernel]
        fn case(_item: Item, $out: &mut u32, $a: &[u32], $b: &[u32; 16], $n: usize) {
            let _ = ($a, $b, $n);
            $($body)*
        }
        assert_eq!(check_count::<case>(), $count, "{}", stringify!($($body)*));
    })*};
}

#[test]
#[allow(clippy::needless_range_loop, clippy::manual_checked_ops, reason = "they make the checks")]
fn idle_checks_are_removed() {
    keeps!(0, |a, b, n, out|
        { for i in 0..a.len() { *out += a[i]; } }
        { for i in 0..4 { for j in 0..4 { *out += b[4 * i + j]; } } }
        { for i in 0..n.min(16) { *out += b[i]; } }
        { for (x, y) in a.iter().zip(b.iter()) { *out += x * y; } }
        { if n < a.len() { *out = a[n]; } }
        { if !a.is_empty() { *out = a[0]; } }
        { *out = b[n % 16] + b[n & 15] + b[usize::from(n as u8 >> 4)] + b[15]; }
        { if n != 0 { *out = (100 / n) as u32; } }
        { if n <= a.len() { for i in 0..a.len() - n { *out += a[n + i]; } } }
        { if n < a.len() { for i in 0..(a.len() - n).min(32) { *out += a[n + i]; } } }
        { if n < 12 { let run = &b[n..n + 4]; *out = run[0] + run[3]; } }
        { *out = b[n.count_ones() as usize / 8] + b[n.leading_zeros() as usize / 8]; }
    );
}

#[test]
#[allow(clippy::needless_range_loop, reason = "the indexing is the point")]
fn checks_that_can_fail_stay() {
    keeps!(1, |a, b, n, out|
        { for i in 0..=a.len() { *out += a[i]; } }
        { for i in 0..4 { for j in 0..5 { *out += b[4 * i + j]; } } }
        { if n <= a.len() { *out = a[n]; } }
        { *out = b[n % 17]; }
        { *out = a[n] + a[n]; }
        { let mut i = n; if i < a.len() { i += 1; *out = a[i]; } }
        { if n < 16 { *out = b[n.wrapping_sub(1)]; } }
        { for i in 0..a.len().wrapping_sub(n) { *out += a[n.wrapping_add(i)]; } }
        { if n <= a.len() { *out = a[n + (a.len() - n).min(32)]; } }
        { if n <= a.len() { for i in 0..a.len() - n { *out += a[n + 1 + i]; } } }
        { if n < 12 { *out = b[n..n + 4][4]; } }
        { *out = b[n.count_ones() as usize / 4]; }
    );
}

#[kernel]
fn cannot_overflow(_: Item, out: &mut usize, row: u32, column: u16) {
    *out = row as usize * 4096 + usize::from(column);
}

#[kernel]
fn may_overflow(_: Item, out: &mut usize, row: u32, column: usize) {
    *out = row as usize * (1 << 33) + column;
}

/// A GPU's compiler keeps these, even where the factors are small.
#[test]
fn only_the_checks_for_overflow_that_can_fail_stay() {
    let count = |kernel: KernelHandle| kernel.program(Target::Cuda, "").unwrap().checks.len();
    assert_eq!(count(KernelHandle::of::<cannot_overflow>()), 0);
    assert_eq!(
        count(KernelHandle::of::<may_overflow>()),
        if cfg!(debug_assertions) { 2 } else { 0 }
    );
}

#[kernel]
fn fails_in_round(block: Block, out: &mut [u32], culprit: usize, last: u32) {
    for round in 1..10 {
        block.for_each_mut(&mut *out, |i, element| {
            assert!(i != culprit || round != last, "the culprit");
            *element = round;
        });
    }
}

/// The culprit runs first in one order and last in the other, so that it fails both before and
/// after the others have left the barrier that ends the previous round.
#[test]
fn on_hip_every_thread_ends_the_phase_that_fails() {
    for order in [Order::Ascending, Order::Descending] {
        let machine = Machine { order, ..Machine::HIP };
        let Some(backend) = emulator(machine) else { return };
        let options = DeviceOptions::new().cache_folder(None).self_test(false);
        let device = Device::from_backend(backend, &options.keep_failed_outputs()).unwrap();
        for last in [1, 2, 3] {
            let mut out = device.zeroed::<u32>(4).unwrap();
            let launched = device.launch::<fails_in_round>(1, (out.view_mut().chunks(4), 0, last));
            assert!(failure(launched).ends_with("the culprit"));
            assert_eq!(out.to_vec().unwrap(), [last - 1, last, last, last]);
        }
    }
}
