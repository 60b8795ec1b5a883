//! What a header computes to tell whether the build around it keeps the bits.

use crate::__private::{Function, described};
use crate::gpu_hd;
use isokern_runtime::StandardFloatMode;
use std::hint::black_box;

/// What is wrong if each digest is. Whatever would spoil several comes first.
const FAULTS: [&str; 7] = [
    "subnormal numbers are flushed to zero",
    "NaN and infinity are assumed away",
    "the sign of zero is ignored",
    "sums are reordered",
    "products and sums are fused",
    "division is not correctly rounded",
    "square roots are not correctly rounded",
];

type Digests = [u64; FAULTS.len()];

/// An approximate quotient or root is often right, so it takes many to be sure of a wrong one.
const ROUNDS: u32 = 64;

macro_rules! digests {
    ($name:ident, $T:ident, $Bits:ident) => {
        #[gpu_hd]
        fn $name(one: u32, digests: &mut Digests) {
            // Made of bits, so that no flag changes them.
            let between_one_and_two = |n: u32| {
                let scrambled =
                    u64::from(n.wrapping_mul(n)).wrapping_mul(0x9E37_79B9_7F4A_7C15) as $Bits;
                $T::from_bits((1.0 as $T).to_bits() | scrambled >> 12)
            };
            let (zero, least) =
                ($T::from_bits(one.wrapping_sub(1) as $Bits), $T::from_bits(one as $Bits));
            for round in 0..ROUNDS {
                let n = round.wrapping_mul(3).wrapping_add(one);
                let (a, b) = (between_one_and_two(n), between_one_and_two(n.wrapping_add(1)));
                let c = between_one_and_two(n.wrapping_add(2));
                let results = [
                    least * 8.0 + $T::MIN_POSITIVE * (a * 0.25),
                    if zero / zero == zero / zero { a } else { b },
                    -zero + 0.0,
                    (a + b * 1024.0) - b * 1024.0,
                    a * c - b,
                    a / b - c / 3.0,
                    a.sqrt(),
                ];
                for (digest, result) in digests.iter_mut().zip(results) {
                    *digest = digest.wrapping_mul(31).wrapping_add(u64::from(result.to_bits()));
                }
            }
        }
    };
}

digests!(single, f32, u32);
digests!(double, f64, u64);

#[gpu_hd]
fn digests(one: u32) -> Digests {
    let mut digests = [0; FAULTS.len()];
    single(one, &mut digests);
    double(one, &mut digests);
    digests
}

pub(super) fn function() -> Function {
    described!(digests)
}

pub(super) fn expected() -> Vec<(u64, &'static str)> {
    let _mode = StandardFloatMode::enter();
    black_box(digests as fn(u32) -> Digests)(1).into_iter().zip(FAULTS).collect()
}
