//! Polynomial evaluation.

use crate::gpu_hd;

/// Evaluates `coefficients[0] + coefficients[1] x + …`, for two or more coefficients.
///
/// Horner's rule over pairs of terms, which halves the chain of dependent operations.
#[gpu_hd]
pub fn polynomial<const N: usize>(x: f64, coefficients: &[f64; N]) -> f64 {
    let square = x * x;
    let mut sum = if N & 1 == 1 {
        coefficients[N - 1]
    } else {
        coefficients[N - 2] + coefficients[N - 1] * x
    };
    for pair in (0..(N - 1) / 2).rev() {
        sum = sum * square + (coefficients[2 * pair] + coefficients[2 * pair + 1] * x);
    }
    sum
}

/// The same with fused operations, for the `f64` functions.
#[gpu_hd]
pub fn fused_polynomial<const N: usize>(x: f64, coefficients: &[f64; N]) -> f64 {
    let square = x * x;
    let mut sum = if N & 1 == 1 {
        coefficients[N - 1]
    } else {
        coefficients[N - 1].mul_add(x, coefficients[N - 2])
    };
    for pair in (0..(N - 1) / 2).rev() {
        sum = sum.mul_add(square, coefficients[2 * pair + 1].mul_add(x, coefficients[2 * pair]));
    }
    sum
}
