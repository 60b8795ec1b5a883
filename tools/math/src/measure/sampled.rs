//! Hard and random inputs, each judged by MPFR.

use super::catalogue::{Function, Shape};
use super::inputs::{hard_inputs, random_inputs};
use super::tally::{Judge, Tally};
use super::width::Width;
use crate::Mpfr;
use crate::big::Precision;

/// Measures the hard inputs of `function` and `count` seeded random ones.
pub fn sample(mpfr: &'static Mpfr, function: &Function, width: Width, count: usize) -> Tally {
    // 64 bits resolve errors of `f64` to 0.0003 ULP, and are the most at which MPFR is at its
    // fastest.
    let mut judge = Judge::new(mpfr, function, width, 64);
    let hard = hard_inputs(function, width)
        .into_iter()
        .chain(nearest_to_quarter_turns(mpfr, function, width));
    for input in hard.chain(random_inputs(function, width).take(count)) {
        judge.tally.inputs += 1;
        judge.judge(input, evaluate(function, width, input));
    }
    judge.tally
}

fn evaluate(function: &Function, width: Width, [a, b]: [f64; 2]) -> f64 {
    match (&function.shape, width) {
        (Shape::Unary { single, .. }, Width::F32) => {
            let mut result = [0.0];
            single(&[a as f32], &mut result);
            result[0].into()
        }
        (Shape::Unary { double, .. }, Width::F64) => double(a),
        (Shape::Binary { single, .. }, Width::F32) => single(a as f32, b as f32).into(),
        (Shape::Binary { double, .. }, Width::F64) => double(a, b),
    }
}

/// For a periodic function and every exponent, the values that come closest to a multiple of `π/2`.
///
/// Their significands are the denominators of the last convergents of the continued fraction of
/// `2^exponent × 2/π`.
fn nearest_to_quarter_turns(
    mpfr: &'static Mpfr,
    function: &Function,
    width: Width,
) -> Vec<[f64; 2]> {
    if !["sin", "cos", "tan"].contains(&function.name) {
        return Vec::new();
    }
    let precision = Precision { mpfr, bits: 1280 };
    let (one, limit) = (precision.number(1.0), (1u64 << width.digits()) as f64);
    let two_over_pi = precision.number(2.0) / &precision.pi();
    let mut inputs = Vec::new();
    for exponent in -width.digits()..=width.max_exponent() - width.digits() {
        let mut rest = two_over_pi.times_power_of_two(exponent).apply("frac");
        let (mut previous, mut denominator) = (0.0, 1.0);
        let mut denominators = Vec::new();
        while denominator < limit {
            denominators.push(denominator);
            let inverse = &one / &rest;
            rest = inverse.apply("frac");
            (previous, denominator) =
                (denominator, (inverse - &rest).to_f64() * denominator + previous);
        }
        let scaled = |&significand: &f64| {
            [precision.number(significand).times_power_of_two(exponent).to_f64(), 0.0]
        };
        inputs.extend(denominators.iter().rev().take(3).map(scaled));
    }
    inputs
}
