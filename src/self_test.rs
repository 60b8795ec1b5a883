//! Measures whether a device computes as the host does. What a device advertises proves nothing:
//! some are exact without saying so, and some say so and are not.

use crate::prelude::*;
use crate::{Error, Failure, KernelHandle};
use isokern_runtime::StandardFloatMode;
use std::hint::black_box;

/// What each result of `compute` is.
const OPERATIONS: [&str; 9] = [
    "a + b",
    "a * b",
    "a * b + c",
    "a.mul_add(b, c)",
    "a / b",
    "a.sqrt()",
    "a.floor()",
    "a.min(b)",
    "if a < 0.0 { a } else { 0.0 }",
];

/// An approximate quotient or root is often right, so it takes many to be sure of a wrong one.
const RANDOM_CASES: u64 = 1024;

macro_rules! arithmetic {
    ($name:ident, $T:ident) => {
        mod $name {
            use super::*;

            pub type Operands = [$T; 3];
            pub type Results = [$T; OPERATIONS.len()];

            #[gpu_hd]
            pub fn compute(operands: &Operands) -> Results {
                let (a, b, c) = (operands[0], operands[1], operands[2]);
                let (fused, negative) = (a.mul_add(b, c), if a < 0.0 { a } else { 0.0 });
                [a + b, a * b, a * b + c, fused, a / b, a.sqrt(), a.floor(), a.min(b), negative]
            }

            pub fn cases() -> Vec<Operands> {
                let (normal, denormal) = ($T::MIN_POSITIVE, $T::from_bits(3));
                let edges =
                    [1.0, -0.5, 3.0, 0.0, -0.0, normal, denormal, $T::MAX, $T::INFINITY, $T::NAN];
                let mut cases = Vec::new();
                for a in edges {
                    cases.extend(edges.iter().flat_map(|&b| edges.map(|c| [a, b, c])));
                }
                // Subtracting the rounded product leaves 0, unless the two operations are fused.
                cases.extend((1..=RANDOM_CASES).map(|n| {
                    let [a, b] = [n, n + RANDOM_CASES].map(|n| scrambled(n) as $T / u64::MAX as $T);
                    [a, b, -(a * b)]
                }));
                cases
            }

            pub fn verify(cases: &[Operands], found: &[Results]) -> Result<(), Failure> {
                for (operands, found) in cases.iter().zip(found) {
                    let expected = compute(black_box(operands));
                    for ((operation, found), expected) in OPERATIONS.iter().zip(found).zip(expected)
                    {
                        if found.to_bits() != expected.to_bits()
                            && !(found.is_nan() && expected.is_nan())
                        {
                            let ([a, b, c], ty) = (operands, stringify!($T));
                            return Err(Failure::inexact(format!(
                                "in {ty}, with a = {a:e}, b = {b:e} and c = {c:e}, `{operation}` \
                                 gave {found:e} and not {expected:e}"
                            )));
                        }
                    }
                }
                Ok(())
            }
        }
    };
}

arithmetic!(single, f32);
arithmetic!(double, f64);

/// Squares of multiples of the golden ratio fill all bits evenly.
fn scrambled(n: u64) -> u64 {
    (n * n).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// NVIDIA's compiler ends this loop after one turn, unless it gets an option that OpenCL has no place for.
#[gpu_hd]
fn steps_before_overflow(&[start, count]: &[u32; 2]) -> u32 {
    let mut digest = 0_u32;
    for step in 0..count {
        if start.wrapping_add(step) < start {
            break;
        }
        digest = digest.rotate_left(1) ^ step;
    }
    digest
}

fn verify_loops(cases: &[[u32; 2]], found: &[u32]) -> Result<(), Failure> {
    if cases.iter().map(steps_before_overflow).eq(found.iter().copied()) {
        return Ok(());
    }
    let reason = "its compiler gets a loop wrong that may leave on `a + i < a`; \
                  on an NVIDIA GPU, open `cuda` and not `opencl`";
    Err(Failure::inexact(reason.to_owned()))
}

#[kernel]
fn test_f32(
    _: Item,
    loops: (&mut u32, &[u32; 2]),
    singles: (&mut single::Results, &single::Operands),
) {
    *loops.0 = steps_before_overflow(loops.1);
    *singles.0 = single::compute(singles.1);
}

/// One kernel for both, since compiling it is nearly all of the cost.
#[kernel]
fn test_f32_and_f64(
    _: Item,
    loops: (&mut u32, &[u32; 2]),
    singles: (&mut single::Results, &single::Operands),
    doubles: (&mut double::Results, &double::Operands),
) {
    *loops.0 = steps_before_overflow(loops.1);
    *singles.0 = single::compute(singles.1);
    *doubles.0 = double::compute(doubles.1);
}

/// The kernel that a device runs.
pub(crate) fn kernel(has_f64: bool) -> KernelHandle {
    if has_f64 { KernelHandle::of::<test_f32_and_f64>() } else { KernelHandle::of::<test_f32>() }
}

pub(crate) fn run(device: &Device) -> Result<(), Error> {
    let _mode = StandardFloatMode::enter();
    black_box(measure as fn(&Device) -> _)(device)
}

fn measure(device: &Device) -> Result<(), Error> {
    let refuse = |failure| Error::of_device(device.info(), failure);
    let single_cases = single::cases();
    let count = single_cases.len();
    let (mut single_results, single_operands) =
        (device.zeroed(count)?, device.upload(&single_cases)?);
    let singles = (single_results.view_mut(), single_operands.view());
    let loop_cases = Vec::from_iter((0..count as u32).map(|n| [!(n / 16), n % 16]));
    let (mut digests, loop_operands) = (device.zeroed(count)?, device.upload(&loop_cases)?);
    let loops = (digests.view_mut(), loop_operands.view());
    if device.info().has_f64 {
        let cases = double::cases();
        let (mut results, operands) = (device.zeroed(count)?, device.upload(&cases)?);
        let doubles = (results.view_mut(), operands.view());
        device.launch::<test_f32_and_f64>(count, (loops, singles, doubles))?;
        double::verify(&cases, &results.to_vec()?).map_err(refuse)?;
    } else {
        device.launch::<test_f32>(count, (loops, singles))?;
    }
    single::verify(&single_cases, &single_results.to_vec()?).map_err(refuse)?;
    verify_loops(&loop_cases, &digests.to_vec()?).map_err(refuse)
}
