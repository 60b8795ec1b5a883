//! The last step of a correctly rounded `f32` function.
//!
//! An `f64` approximation rounds to the wrong `f32` when the exact value lies within its error of a
//! midpoint. That happens for a few of the 2³² inputs of a function. An exhaustive search has
//! listed them, and comparing with that list keeps the function free of branches, which a second,
//! more precise path would not.

use crate::{DeviceType, gpu_hd};

/// An input whose `f64` approximation falls on the wrong side of a midpoint between two `f32`
/// values.
#[derive(Clone, Copy, DeviceType)]
pub struct HardCase {
    /// The argument; its magnitude, for odd and even functions.
    pub input: f32,
    /// The correctly rounded result.
    pub output: f32,
}

/// Rounds the `approximation` to a function's value at `input`.
#[gpu_hd]
pub fn round_correctly<const N: usize>(
    input: f32,
    approximation: f64,
    hard_cases: &[HardCase; N],
) -> f32 {
    // No listed result is zero. Searched apart, the list does not lengthen the approximation's
    // chain of dependent operations.
    let mut listed = 0.0;
    for case in hard_cases.iter() {
        listed = if input == case.input { case.output } else { listed };
    }
    if listed == 0.0 { approximation as f32 } else { listed }
}
