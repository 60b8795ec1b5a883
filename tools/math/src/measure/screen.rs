//! Estimates of a function over a batch of consecutive `f32` values, good to about 2⁻⁴⁷.
//!
//! They all come from the C library's `f64` functions, which share nothing with ours. Calling those
//! for every input would take most of a sweep's time, so where it can a batch is filled in from a
//! few calls.

use std::array;

/// A power of two, so that a batch is evenly spaced.
pub(super) const BATCH: usize = 1024;

/// Close to the extrema of a Chebyshev polynomial, which keeps the cubic through them well behaved.
const NODES: [usize; 4] = [0, BATCH / 4, 3 * BATCH / 4, BATCH - 1];
/// Where the error of that cubic peaks.
const CHECKS: [usize; 3] = [BATCH / 10, BATCH / 2, 9 * BATCH / 10];
const TOLERANCE: f64 = 1.0 / (1u64 << 48) as f64;
/// Below this, a sine or cosine from the addition theorem has lost too many digits.
const CANCELLED: f64 = 1.0 / 32.0;

pub(super) struct Screen {
    function: fn(f64) -> f64,
    /// For a trigonometric function, its value from the sine and the cosine.
    from_sine_and_cosine: Option<fn(f64, f64) -> f64>,
    /// The sines and cosines of the multiples of `spacing`.
    turns: [(f64, f64); BATCH],
    spacing: f64,
}

impl Screen {
    pub fn new(name: &str, function: fn(f64) -> f64) -> Screen {
        let from_sine_and_cosine: Option<fn(f64, f64) -> f64> = match name {
            "sin" => Some(|sine, _| sine),
            "cos" => Some(|_, cosine| cosine),
            "tan" => Some(|sine, cosine| sine / cosine),
            _ => None,
        };
        Screen { function, from_sine_and_cosine, turns: [(0.0, 1.0); BATCH], spacing: 0.0 }
    }

    pub fn estimates(&mut self, inputs: &[f32; BATCH]) -> [f64; BATCH] {
        let shortcut = self.interpolated(inputs).or_else(|| self.rotated(inputs));
        shortcut.unwrap_or_else(|| inputs.map(|x| (self.function)(x.into())))
    }

    /// A cubic through four values, if it also meets three others.
    fn interpolated(&self, inputs: &[f32; BATCH]) -> Option<[f64; BATCH]> {
        let value_at = |index: usize| (self.function)(inputs[index].into());
        let (nodes, values) = (NODES.map(|index| index as f64), NODES.map(value_at));
        let mut differences = values;
        for order in 1..4 {
            for index in (order..4).rev() {
                let rise = differences[index] - differences[index - 1];
                differences[index] = rise / (nodes[index] - nodes[index - order]);
            }
        }
        let cubic = |index: usize| {
            let position = f64::from(index as i32);
            (0..3).rev().fold(differences[3], |sum, order| {
                differences[order] + (position - nodes[order]) * sum
            })
        };
        let least = values.iter().fold(f64::INFINITY, |least, value| least.min(value.abs()));
        let is_met = |&index: &usize| (cubic(index) - value_at(index)).abs() < TOLERANCE * least;
        let keeps_sign = values.iter().all(|value| value.signum() == values[0].signum());
        let is_undefined = values.iter().all(|value| value.is_nan());
        (is_undefined || keeps_sign && CHECKS.iter().all(is_met)).then(|| array::from_fn(cubic))
    }

    /// The addition theorem, for arguments too far apart to interpolate between.
    fn rotated(&mut self, inputs: &[f32; BATCH]) -> Option<[f64; BATCH]> {
        let from_sine_and_cosine = self.from_sine_and_cosine?;
        let spacing = f64::from(inputs[1] - inputs[0]);
        if spacing != self.spacing {
            (self.spacing, self.turns) =
                (spacing, array::from_fn(|index| (index as f64 * spacing).sin_cos()));
        }
        let (first_sine, first_cosine) = f64::from(inputs[0]).sin_cos();
        Some(array::from_fn(|index| {
            let (turn_sine, turn_cosine) = self.turns[index];
            let sine = first_sine * turn_cosine + first_cosine * turn_sine;
            let cosine = first_cosine * turn_cosine - first_sine * turn_sine;
            let is_sound = sine.abs() > CANCELLED && cosine.abs() > CANCELLED;
            if is_sound {
                from_sine_and_cosine(sine, cosine)
            } else {
                (self.function)(inputs[index].into())
            }
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::super::catalogue::{FUNCTIONS, Shape};
    use super::*;

    #[test]
    fn estimates_are_well_within_the_margin_of_a_sweep() {
        let landmarks = [0.0, 1.0, -1.0, std::f32::consts::PI, f32::INFINITY].map(f32::to_bits);
        let spread = (0..u32::MAX).step_by(u32::MAX as usize / 211);
        for function in FUNCTIONS {
            let Shape::Unary { filter, .. } = function.shape else { continue };
            let mut screen = Screen::new(function.name, filter);
            for bits in spread.clone().chain(landmarks) {
                let first = bits - bits % BATCH as u32;
                let inputs = array::from_fn(|index| f32::from_bits(first + index as u32));
                for (x, estimate) in inputs.into_iter().zip(screen.estimates(&inputs)) {
                    let direct = filter(x.into());
                    let is_close = (estimate - direct).abs() <= 4.0 * TOLERANCE * direct.abs();
                    let is_same = estimate == direct || estimate.is_nan() && direct.is_nan();
                    assert!(
                        is_close || is_same,
                        "{}({x:e}): {estimate:e} for {direct:e}",
                        function.name
                    );
                }
            }
        }
    }
}
