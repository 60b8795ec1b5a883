//! Every input of an `f32` function.
//!
//! MPFR alone would take hours for each function. So an independent `f64` estimate goes first: if
//! everything within 2⁻⁴⁴ of it rounds to our result, that result is correctly rounded. MPFR
//! decides all other inputs, which include those with the largest errors.

use super::catalogue::{Function, Shape, Symmetry};
use super::screen::{BATCH, Screen};
use super::tally::{Judge, Tally};
use super::width::Width;
use crate::Mpfr;

const MARGIN: f64 = 1.0 / (1u64 << 44) as f64;
const REFERENCE_BITS: u32 = 128;

/// Tries the bit patterns of every `stride`th batch of 1024 magnitudes, with both signs: all 2³²
/// for a stride of 1.
///
/// `None` for a function of two arguments.
pub fn sweep(mpfr: &'static Mpfr, function: &Function, stride: usize) -> Option<Tally> {
    let Shape::Unary { single, filter, symmetry, .. } = function.shape else { return None };
    let mut judge = Judge::new(mpfr, function, Width::F32, REFERENCE_BITS);
    let mut check = |inputs: &[f32; BATCH], estimates: &[f64; BATCH]| {
        let mut results = [0.0; BATCH];
        single(inputs, &mut results);
        judge.tally.inputs += BATCH as u64;
        // Counting has no early exit, so it vectorises; nearly every batch ends here.
        if (0..BATCH).filter(|&index| !is_settled(results[index], estimates[index])).count() > 0 {
            for index in (0..BATCH).filter(|&index| !is_settled(results[index], estimates[index])) {
                judge.judge([inputs[index].into(), 0.0], results[index].into());
            }
        }
    };
    let mut screen = Screen::new(function.name, filter);
    for first in (0..1u32 << 31).step_by(BATCH * stride) {
        let positive: [f32; BATCH] =
            std::array::from_fn(|index| f32::from_bits(first + index as u32));
        let negative = positive.map(|x| -x);
        let estimates = screen.estimates(&positive);
        check(&positive, &estimates);
        let mirrored = match symmetry {
            Symmetry::Odd => estimates.map(|value| -value),
            Symmetry::Even => estimates,
            Symmetry::Neither => screen.estimates(&negative),
        };
        check(&negative, &mirrored);
    }
    Some(judge.tally)
}

fn is_settled(result: f32, estimate: f64) -> bool {
    let rounds_to_result = |factor: f64| ((estimate * factor) as f32).to_bits() == result.to_bits();
    (rounds_to_result(1.0 - MARGIN) & rounds_to_result(1.0 + MARGIN))
        | (result.is_nan() & estimate.is_nan())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_filter_passes_on_wrong_results_and_close_calls() {
        assert!(is_settled(1.0, 1.0 + 1e-9));
        assert!(!is_settled(1f32.next_up(), 1.0 + 1e-9));
        assert!(!is_settled(1.0, 1.0 + 0.5 * f64::from(f32::EPSILON) - 1e-15));
        assert!(!is_settled(0.0, -0.0));
        assert!(!is_settled(f32::NAN, 1.0));
    }
}
