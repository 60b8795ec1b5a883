//! Kernels in Rust whose effect the stand-in drivers know.

use isokern::prelude::*;
use isokern::{DeviceOptions, Error, Failure};

/// The input that [`checked_affine`] refuses.
pub const UNLUCKY: u32 = 13;

#[kernel]
pub fn affine(_: Item, scale: u32, offset: u32, output: &mut u32, input: &u32) {
    *output = input.wrapping_mul(scale).wrapping_add(offset);
}

#[kernel]
pub fn checked_affine(_: Item, scale: u32, offset: u32, output: &mut u32, input: &u32) {
    assert!(*input != UNLUCKY, "unlucky");
    *output = input.wrapping_mul(scale).wrapping_add(offset);
}

/// A stand-in computes nothing, so it cannot pass the self-test.
pub fn options() -> DeviceOptions {
    DeviceOptions::new().cache_folder(None).self_test(false)
}

#[track_caller]
pub fn assert_unlucky(outcome: Result<impl std::fmt::Debug, Error>) {
    let error = outcome.unwrap_err();
    assert!(
        matches!(error.failure(), Failure::Check { message, .. } if message == "unlucky"),
        "{error}"
    );
    assert_eq!(error.kernel(), Some("backends::printed::checked_affine"));
}
