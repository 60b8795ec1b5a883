//! The attributes draw no lint that the function alone would not.

#![deny(warnings, unused, rust_2018_idioms, let_underscore_drop, missing_copy_implementations)]
#![deny(missing_debug_implementations, non_local_definitions, unit_bindings, unreachable_pub)]
#![deny(trivial_numeric_casts, unused_qualifications, unused_results)]
#![deny(clippy::all, clippy::pedantic)]
#![forbid(unsafe_code)]

use isokern::gpu_hd;

const LIMIT: u8 = 3;

#[gpu_hd]
fn strict(row: [u8; 2]) -> Option<i8> {
    let (first, mut sum): (u8, u8) = (*row.first()?, 0);
    sum += row.iter().map(|&it| it.min(100)).sum::<u8>();
    match first {
        LIMIT => Some(-128),
        _ => exempt(sum).try_into().ok(),
    }
}

#[gpu_hd]
fn exempt(byte: u8) -> u8 {
    #[allow(trivial_numeric_casts, clippy::unnecessary_cast, reason = "the copy lacks this line")]
    let same = byte as u8;
    { same }.max(byte / 2).min((same / 2 * 2).max(byte)) + 1
}

#[test]
fn a_strict_crate_compiles() {
    assert_maps!(strict, [[3, 0], [1, 2], [100, 100]], [Some(-128), Some(4), None]);
}
