//! A third of the exponent, a polynomial good to 19 bits for the rest, and one step of Halley's
//! method, which triples the bits. For `f64` a Newton step on an exact residual settles the last
//! bit.

use crate::DeviceType;
use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::{CBRT_ESTIMATE, CBRT_OF_HALF, CBRT_OF_TWO};
use crate::math::shared::logarithm::Octave;
use crate::math::shared::representation::{Nearest, odd_f32, odd_f64};
use crate::math::shared::series::polynomial;
use crate::math::shared::wide::Wide;

/// A positive finite value as `scale³ × cube`, with `root` within a few ULP of `∛cube`.
#[derive(Clone, Copy, DeviceType)]
struct CubeRoot {
    scale: f64,
    cube: f64,
    root: f64,
}

#[gpu_hd]
impl CubeRoot {
    fn of(octave: Octave) -> CubeRoot {
        let third = Nearest::to(octave.exponent * (1.0 / 3.0));
        let leftover = octave.exponent - 3.0 * third.value;
        let (factor, factor_root) = if leftover > 0.0 {
            (2.0, CBRT_OF_TWO)
        } else if leftover < 0.0 {
            (0.5, CBRT_OF_HALF)
        } else {
            (1.0, 1.0)
        };
        let cube = factor * octave.significand;
        let estimate = factor_root * polynomial(octave.significand, &CBRT_ESTIMATE);
        let cubed = estimate * estimate * estimate;
        let root = estimate + estimate * (cube - cubed) / (cube + 2.0 * cubed);
        CubeRoot { scale: third.as_power_of_two(), cube, root }
    }
}

/// The cube root, with the sign of `x`. Exact for perfect cubes.
#[gpu_hd]
pub fn cbrt<T: Real>(x: T) -> T {
    T::cbrt_of(x)
}

#[gpu_hd]
pub fn cbrt_f32(x: f32) -> f32 {
    let reduced = CubeRoot::of(Octave::of_normal(x.abs() as f64));
    if x != 0.0 && x.is_finite() { odd_f32(x, (reduced.root * reduced.scale) as f32) } else { x }
}

#[gpu_hd]
pub fn cbrt_f64(x: f64) -> f64 {
    let reduced = CubeRoot::of(Octave::of(x.abs()));
    let square = Wide::product_of(reduced.root, reduced.root);
    let surplus = square.times(reduced.root).plus(-reduced.cube).high;
    let root = reduced.root - surplus / (3.0 * square.high);
    if x != 0.0 && x.is_finite() { odd_f64(x, root * reduced.scale) } else { x }
}
