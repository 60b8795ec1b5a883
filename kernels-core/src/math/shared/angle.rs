//! The angle of a point in the upper half plane, which gives every inverse trigonometric function.
//!
//! The point is measured from the nearest multiple of `π/4`. That takes one division and leaves a
//! tangent of at most `tan(π/8)` for the polynomial.

use core::f64::consts::SQRT_2;

use super::series::{fused_polynomial, polynomial};
use super::wide::Wide;
use crate::gpu_hd;
use crate::math::coefficients::{ATAN_PLAIN, ATAN_WIDE, QUARTER_PI_HEAD, QUARTER_PI_TAIL};

const TAN_EIGHTH_PI: f64 = SQRT_2 - 1.0;

/// The nearest multiple of `π/4`, and the direction (±1) in which the rest of the angle counts from
/// it.
#[gpu_hd]
fn octant(diagonal: bool, steep: bool, leftward: bool) -> (f64, f64) {
    let from_axis = if diagonal { 1.0 } else { 0.0 };
    let from_horizontal = if steep { 2.0 - from_axis } else { from_axis };
    (
        if leftward { 4.0 - from_horizontal } else { from_horizontal },
        if steep == leftward { 1.0 } else { -1.0 },
    )
}

/// The angle of `(±run, rise)`. Neither length is negative, and they are not both zero or both
/// infinite.
#[gpu_hd]
pub fn angle_plain(rise: f64, run: f64, leftward: bool) -> f64 {
    let steep = rise > run;
    let (short, long) = if steep { (run, rise) } else { (rise, run) };
    let diagonal = short > TAN_EIGHTH_PI * long;
    let (numerator, denominator) =
        if diagonal { (short - long, short + long) } else { (short, long) };
    let (multiple, direction) = octant(diagonal, steep, leftward);
    let tangent = direction * numerator / denominator;
    let square = tangent * tangent;
    let rest = multiple * QUARTER_PI_TAIL + tangent * square * polynomial(square, &ATAN_PLAIN);
    multiple * QUARTER_PI_HEAD + (tangent + rest)
}

/// The angle of `(±run, rise)`. Neither length is negative, and the longer is far from overflow and
/// underflow.
#[gpu_hd]
pub fn angle_wide(rise: Wide, run: Wide, leftward: bool) -> f64 {
    let steep = rise.high > run.high;
    let (short, long) = if steep { (run, rise) } else { (rise, run) };
    let diagonal = short.high > TAN_EIGHTH_PI * long.high;
    let (less, more) = if diagonal { (long, short) } else { (Wide::new(0.0), Wide::new(0.0)) };
    let numerator = Wide::ordered_sum_of(-less.high, short.high);
    let denominator = Wide::ordered_sum_of(long.high, more.high);
    let tangent = numerator.high / denominator.high;
    let residual = (-tangent).mul_add(denominator.high, numerator.high)
        + (numerator.low + (short.low - less.low));
    let tangent_low =
        (-tangent).mul_add(denominator.low + (long.low + more.low), residual) / denominator.high;

    let square = tangent * tangent;
    let rest = square
        .mul_add(tangent.mul_add(fused_polynomial(square, &ATAN_WIDE), -tangent_low), tangent_low);
    let (multiple, direction) = octant(diagonal, steep, leftward);
    let head = Wide::ordered_sum_of(multiple * QUARTER_PI_HEAD, direction * tangent);
    head.high + direction.mul_add(rest, multiple.mul_add(QUARTER_PI_TAIL, head.low))
}

/// `√(1 − x²)`, the other leg of a right triangle with hypotenuse one. NaN for `|x| > 1`.
#[gpu_hd]
pub fn other_leg_wide(x: f64) -> Wide {
    Wide::product_of(-x, x).plus(1.0).root()
}
