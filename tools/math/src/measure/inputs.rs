//! Inputs that are likely to find an error. They are pairs; a function of one argument ignores the
//! second.

use std::f64::consts::{LN_2, SQRT_2};

use fastrand::Rng;
use isokern_core::math;

use super::catalogue::Function;
use super::width::Width;
use crate::derive::hard_inputs::HARD_INPUTS;

/// Special values in every combination, and the neighbours of the function's landmarks and of every
/// power of two.
pub fn hard_inputs(function: &Function, width: Width) -> Vec<[f64; 2]> {
    let both_signs = |x: f64| [x, -x];
    let around = |x: f64| (-2..=2).map(move |steps| width.neighbour(x, steps));
    let power = |exponent: i32| math::exp2(f64::from(exponent));
    let extremes = [0.0, width.neighbour(0.0, 1), width.largest(), f64::INFINITY, f64::NAN];
    let exponents = width.min_exponent() - width.digits() + 2..width.max_exponent();

    if function.is_unary() {
        let listed = HARD_INPUTS
            .iter()
            .filter(|(name, _)| *name == function.name)
            .flat_map(|(_, inputs)| *inputs);
        let centres = function
            .landmarks
            .iter()
            .copied()
            .chain(exponents.map(power))
            .chain(listed.map(|&x| x.into()));
        return centres
            .flat_map(around)
            .chain(extremes)
            .flat_map(both_signs)
            .map(|x| [x, 0.0])
            .collect();
    }
    let sparse = exponents.step_by(width.max_exponent() as usize / 5).map(power);
    let centres = [0.5, 1.0, 3.0, power(width.digits()), power(width.min_exponent() - 1)];
    let magnitudes =
        centres.into_iter().flat_map(around).chain(sparse).chain(extremes).chain([2.0, 2.5, 10.0]);
    let values: Vec<f64> = magnitudes.flat_map(both_signs).collect();
    // A subnormal result of `hypot` that is 0.722 ULP off if it is rounded twice.
    let rounded_twice =
        [0x8_23e3_06ed_67b1, 0xd_c646_fe1f_0d12].map(|it| width.round(f64::from_bits(it)));
    values
        .iter()
        .flat_map(|&a| values.iter().map(move |&b| [a, b]))
        .chain([rounded_twice])
        .collect()
}

/// An endless seeded mixture, in equal parts: any bit pattern, values spread evenly over the
/// function's span, values spread evenly in their logarithm, and values at every distance from a
/// landmark.
pub fn random_inputs(function: &Function, width: Width) -> impl Iterator<Item = [f64; 2]> {
    let mut rng = Rng::with_seed(1);
    std::iter::repeat_with(move || {
        let first = width.round(random_value(&mut rng, function, width));
        let first = if is_defined_below_zero(function) { first } else { first.abs() };
        [first, width.round(random_partner(&mut rng, function, width, first))]
    })
}

fn is_defined_below_zero(function: &Function) -> bool {
    !["sqrt", "inverse_sqrt", "ln", "log2", "log10"].contains(&function.name)
}

fn random_value(rng: &mut Rng, function: &Function, width: Width) -> f64 {
    let magnitude = match rng.u8(..4) {
        0 => width.with_bits(rng.u64(..)),
        1 => function.span * rng.f64() * (1.0 + f64::EPSILON * signed(rng)),
        2 => function.span * tapering(rng, width),
        _ => {
            function.landmarks[rng.usize(..function.landmarks.len())]
                * (1.0 + signed(rng) * tapering(rng, width))
        }
    };
    if rng.bool() { magnitude } else { -magnitude }
}

/// A second argument that usually gives a result neither trivial nor out of range.
fn random_partner(rng: &mut Rng, function: &Function, width: Width, first: f64) -> f64 {
    match (function.name, rng.u8(..4)) {
        _ if function.is_unary() => 0.0,
        ("pow", _) => {
            let reach = f64::from(width.max_exponent() + width.digits()) * LN_2;
            let exponent = reach * signed(rng) / math::ln(first.abs());
            if first < 0.0 { exponent.round() } else { exponent }
        }
        // The result is then next to a midpoint, where rounding twice would show.
        ("hypot", 3) => (first * (width.neighbour(first, 1) - first)).sqrt(),
        (_, 0) => width.with_bits(rng.u64(..)),
        (_, 1) => first * signed(rng) * tapering(rng, width),
        (_, 2) => first / (signed(rng) * tapering(rng, width)),
        _ => first * signed(rng) * 2.0 * SQRT_2,
    }
}

/// From −1 to 1.
fn signed(rng: &mut Rng) -> f64 {
    2.0 * rng.f64() - 1.0
}

/// From 1 down to a little below the format's precision, evenly in the logarithm.
fn tapering(rng: &mut Rng, width: Width) -> f64 {
    (1.0 + rng.f64()) / (2u64 << rng.i32(0..width.digits() + 4)) as f64
}
