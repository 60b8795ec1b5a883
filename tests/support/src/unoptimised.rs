//! Generic functions of a crate that is not optimised, for a test that is.

use isokern::prelude::*;

/// The second, unless the first is greater: by an operator, by a method and by a range.
#[gpu_hd]
pub fn greater_by_three_ways<T: PartialOrd + Copy>(a: T, b: T) -> [T; 3] {
    [if a > b { a } else { b }, if a.gt(&b) { a } else { b }, if (b..a).is_empty() { b } else { a }]
}

/// `Ord::max`.
#[gpu_hd]
pub fn greater_by_ord<T: Ord>(a: T, b: T) -> T {
    a.max(b)
}
