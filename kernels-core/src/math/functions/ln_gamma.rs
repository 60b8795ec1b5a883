//! Stirling's series from 8 on, which `Γ(x + 1) = x Γ(x)` leads smaller arguments to, or else the
//! reflection formula. That is good to about 2⁻⁶³, which is not enough close to a zero, so each zero
//! has a polynomial.

use core::f64::consts::PI;

use super::sin::sin_f64;
use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::{
    HALF_LN_TWO_PI, LN_GAMMA_HARD_CASES, LN_GAMMA_PIECES, LN_GAMMA_RADII, LN_GAMMA_ZEROS, STIRLING,
    TWELFTH,
};
use crate::math::shared::hard_cases::round_correctly;
use crate::math::shared::logarithm::ln_precise;
use crate::math::shared::series::fused_polynomial;
use crate::math::shared::wide::Wide;

const LEAST_FOR_STIRLING: f64 = 8.0;
/// Below this, every result is so far from 0 that a plain sine will do.
const REFLECTED: f64 = -20.0;

/// `ln |Γ(x)|`, as C's `lgamma`. Infinite at 0 and the negative integers.
#[gpu_hd]
pub fn ln_gamma<T: Real>(x: T) -> T {
    T::ln_gamma_of(x)
}

#[gpu_hd]
pub fn ln_gamma_f32(x: f32) -> f32 {
    round_correctly(x, ln_gamma_f64(x as f64), &LN_GAMMA_HARD_CASES)
}

#[gpu_hd]
pub fn ln_gamma_f64(x: f64) -> f64 {
    if !x.is_finite() || (x <= 0.0 && x.trunc() == x) {
        return x.abs() + f64::INFINITY;
    }
    // The table has 2, 1, and then the one zero in each half of a unit below −2.
    let nearest =
        if x > 0.0 { usize::from(x < 1.5) } else { ((-2.0 * x) as usize).saturating_sub(2) };
    let nearest = nearest.min(LN_GAMMA_ZEROS.len() - 1);
    let offset = x - LN_GAMMA_ZEROS[nearest];
    if offset.abs() <= LN_GAMMA_RADII[nearest] {
        return LN_GAMMA_PIECES[nearest].at(offset).high;
    }

    let (mut raised, mut divisor, is_reflected) = (Wide::new(x), Wide::new(1.0), x < REFLECTED);
    if is_reflected {
        raised = -raised;
        divisor = Wide::new(x * sin_f64(PI * (x - x.round_ties_even())) / PI);
    }
    while raised.high < LEAST_FOR_STIRLING {
        (divisor, raised) = (divisor * raised, raised.plus(1.0));
    }
    let series = stirling(raised);
    let result = (if is_reflected { -series } else { series }) - ln_of_magnitude(divisor);
    // Only an overflow makes a NaN here.
    if result.high.is_nan() { f64::INFINITY } else { result.high }
}

/// `(z − ½) (ln z − 1) + ln √(2π) − ½ + 1 / 12z − …`
#[gpu_hd]
fn stirling(z: Wide) -> Wide {
    let inverse = Wide::new(1.0) / z;
    let square = inverse.high * inverse.high;
    let series = inverse * TWELFTH.plus(square * fused_polynomial(square, &STIRLING));
    z.plus(-0.5) * ln_of_magnitude(z).plus(-1.0) + (HALF_LN_TWO_PI.plus(-0.5) + series)
}

#[gpu_hd]
fn ln_of_magnitude(x: Wide) -> Wide {
    ln_precise(x.high.abs()).plus(x.low / x.high)
}
