//! What only the code generator can see. The check needs no device.

use crate::support::line_of;
use isokern::KernelHandle;
use isokern::prelude::*;

#[track_caller]
fn assert_refused<K: Kernel>(marker: &str, advice: &str) {
    let error = KernelHandle::of::<K>().check().unwrap_err().to_string();
    let place = format!("{}:{}:", file!(), line_of(include_str!("refusals.rs"), marker));
    assert!(error.contains(&place) && error.contains(advice), "expected {place} in: {error}");
}

#[gpu_hd]
fn factorial(n: u32) -> u32 {
    if n == 0 { 1 } else { n * factorial(n - 1) }
}

#[test]
fn recursion() {
    #[kernel]
    fn recurse(_: Item, n: &mut u32) {
        *n = factorial(*n);
    }

    assert_refused::<recurse>("factorial(n - 1)", "recurs");
    // It could overflow the stack there.
    let error = isokern::map!(Device::open("cpu").unwrap(), factorial, &[3]).unwrap_err();
    assert!(error.to_string().contains("recursion"), "{error}");
}

#[test]
fn recursion_through_an_operator() {
    #[derive(Clone, Copy, DeviceType)]
    struct Endless(u32);

    #[gpu_hd]
    #[allow(unconditional_recursion)]
    impl PartialEq for Endless {
        fn eq(&self, other: &Self) -> bool {
            [*self] == [*other]
        }
    }

    #[gpu_hd]
    fn compare(n: u32) -> bool {
        Endless(n) == Endless(1)
    }

    let error = isokern::map!(Device::open("cpu").unwrap(), compare, &[3]).unwrap_err();
    assert!(error.to_string().contains("recursion"), "{error}");
}

#[test]
fn an_unmarked_comparison() {
    #[derive(Clone, Copy, DeviceType)]
    struct Parity(u32);

    impl PartialEq for Parity {
        fn eq(&self, other: &Self) -> bool {
            self.0 % 2 == other.0 % 2
        }
    }

    #[kernel]
    fn compare(_: Item, n: &mut u32) {
        *n = (Parity(*n) == Parity(1)) as u32;
    }

    assert_refused::<compare>("Parity(*n) ==", "#[gpu_hd]");
}

#[test]
fn a_function_that_only_looks_like_one_of_core() {
    mod cmp {
        pub fn min(a: u32, b: u32) -> u32 {
            a ^ b
        }
    }

    #[kernel]
    fn least(_: Item, n: &mut u32) {
        *n = cmp::min(*n, 1);
    }

    assert_refused::<least>("cmp::min(*n", "rename it");
}
