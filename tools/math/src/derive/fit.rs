//! Polynomial approximation.

use std::ops::Range;

use crate::big::{Big, Precision};

/// Smaller coefficients are rounding noise on what symmetry makes zero.
const NOISE: f64 = 1e-100;

/// The coefficients, lowest first, of the polynomial that equals `function` at `terms` Chebyshev
/// nodes.
///
/// That is within a fraction of a bit of the best polynomial for such smooth functions, and unlike
/// the Remez exchange it has no iteration whose stopping point could vary. An even count has no
/// node in the middle.
pub(super) fn fit(
    precision: Precision,
    interval: Range<f64>,
    terms: usize,
    function: impl Fn(&Big) -> Big,
) -> Vec<f64> {
    let (middle, radius) =
        ((interval.start + interval.end) / 2.0, (interval.end - interval.start) / 2.0);
    let step = precision.pi() / terms as f64;
    let nodes: Vec<Big> = (0..terms)
        .map(|index| (&step * (index as f64 + 0.5)).apply("cos") * radius + middle)
        .collect();

    let mut coefficients: Vec<Big> = nodes.iter().map(function).collect();
    // Newton's divided differences.
    for order in 1..terms {
        for index in (order..terms).rev() {
            let rise = &coefficients[index] - &coefficients[index - 1];
            coefficients[index] = rise / &(&nodes[index] - &nodes[index - order]);
        }
    }
    // Multiplies out Newton's form, from the innermost factor.
    for node in (0..terms - 1).rev() {
        for index in node..terms - 1 {
            coefficients[index] = &coefficients[index] - &(&nodes[node] * &coefficients[index + 1]);
        }
    }
    coefficients
        .iter()
        .map(Big::to_f64)
        .map(|value| if value.abs() < NOISE { 0.0 } else { value })
        .collect()
}
