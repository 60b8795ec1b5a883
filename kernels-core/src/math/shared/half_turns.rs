//! Sine and cosine of an `f32`, from `x / π = k + r` with `k` an integer and `|r| ≤ ½`.
//!
//! Only `k` modulo 2 matters, so the leading digits of `1/π`, whose products with `x` are even
//! integers, can be left out. Four windows into those digits cover every exponent. Huge arguments
//! therefore take the same few operations as small ones, and loops vectorise.

use super::representation::{Nearest, ROUNDER, negated_if_odd};
use super::series::polynomial;
use crate::math::coefficients::{INVERSE_PI_WINDOW_STARTS, INVERSE_PI_WINDOWS, SIN_PI_PLAIN};
use crate::{DeviceType, gpu_hd};

/// `x / π` modulo 2, as a sum of three terms. Only the last is rounded, and it is below 2⁻⁸.
#[derive(Clone, Copy, DeviceType)]
pub struct HalfTurns {
    first: f64,
    second: f64,
    third: f64,
}

/// One of the three parts of the window for `magnitude`. Selects are cheaper in vector code than a
/// gather.
#[gpu_hd]
fn window_part(magnitude: f64, part: usize) -> f64 {
    let mut digits = INVERSE_PI_WINDOWS[0][part];
    for window in 1..4 {
        let candidate = INVERSE_PI_WINDOWS[window][part];
        digits = if magnitude >= INVERSE_PI_WINDOW_STARTS[window] { candidate } else { digits };
    }
    digits
}

#[gpu_hd]
impl HalfTurns {
    /// Reduces an angle that is not negative. Infinity becomes NaN.
    pub fn of(magnitude: f32) -> HalfTurns {
        let x = magnitude as f64;
        // The first two parts have 29 bits and `x` has 24, so their products are exact.
        let leading = x * window_part(x, 0);
        let nearest_even = (leading + 2.0 * ROUNDER) - 2.0 * ROUNDER;
        HalfTurns {
            first: leading - nearest_even,
            second: x * window_part(x, 1),
            third: x * window_part(x, 2),
        }
    }

    /// The sine: `(-1)ᵏ sin(π r)`.
    pub fn sine(self) -> f64 {
        let whole = Nearest::to(self.first + self.second);
        negated_if_odd(whole.bits, self.sine_beyond(whole.value))
    }

    /// The cosine: the same, measured from the nearest zero `k − ½`.
    pub fn cosine(self) -> f64 {
        let whole = Nearest::to(self.first + self.second + 0.5);
        negated_if_odd(whole.bits, self.sine_beyond(whole.value - 0.5))
    }

    fn sine_beyond(self, zero: f64) -> f64 {
        let r = ((self.first - zero) + self.second) + self.third;
        r * polynomial(r * r, &SIN_PI_PLAIN)
    }
}
