#![allow(warnings)]
use isokern_core::prelude::*;
macro_rules! assert {
    ($e:expr) => {
        if cfg!(feature = "checks") && !$e {
            panic!()
        }
    };
}
macro_rules! matches {
    ($e:expr, $p:pat) => {
        match $e {
            $p => false,
            _ => true,
        }
    };
}
#[gpu_hd]
fn f(x: u32) -> u32 {
    assert!(x < 5);
    x
}
#[gpu_hd]
fn g(x: u32) -> bool {
    matches!(x, 1)
}
fn main() {}
