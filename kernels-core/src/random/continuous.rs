//! Each is drawn in `f64` and rounded, so that an `f32` has the far tails too.

use super::Generator;
use crate::gpu_hd;
use crate::math::{self, Real};
use core::f64::consts::TAU;

#[gpu_hd]
impl Generator {
    /// A normal variate.
    pub fn normal<T: Real>(&mut self, mean: T, sigma: T) -> T {
        T::from_f64(mean.to_f64() + sigma.to_f64() * self.standard_normal())
    }

    /// An exponential variate, such as a free path or a lifetime.
    pub fn exponential<T: Real>(&mut self, mean: T) -> T {
        T::from_f64(-mean.to_f64() * math::ln(self.inside_unit()))
    }

    /// A gamma variate, whose mean is `shape * scale`. Fails the launch unless the shape is positive
    /// and finite.
    #[track_caller]
    pub fn gamma<T: Real>(&mut self, shape: T, scale: T) -> T {
        let shape = shape.to_f64();
        assert!(shape > 0.0 && shape.is_finite(), "a gamma variate cannot have the shape {shape}");
        let mut value = self.standard_gamma(if shape < 1.0 { shape + 1.0 } else { shape });
        if shape < 1.0 {
            value *= math::exp(math::ln(self.inside_unit()) / shape);
        }
        T::from_f64(value * scale.to_f64())
    }

    /// By Box and Muller's method, which has no loop for a warp's lanes to disagree on.
    fn standard_normal(&mut self) -> f64 {
        let radius = math::sqrt(-2.0 * math::ln(self.inside_unit()));
        radius * math::cos(TAU * self.inside_unit())
    }

    /// By Marsaglia and Tsang's method (2000), for a shape of 1 or more.
    fn standard_gamma(&mut self, shape: f64) -> f64 {
        let centre = shape - 1.0 / 3.0;
        let spread = 1.0 / math::sqrt(9.0 * centre);
        loop {
            let normal = self.standard_normal();
            let root = 1.0 + spread * normal;
            if root <= 0.0 {
                continue;
            }
            let (cube, square, height) = (root * root * root, normal * normal, self.inside_unit());
            if height < 1.0 - 0.0331 * square * square
                || math::ln(height) < 0.5 * square + centre * (1.0 - cube + math::ln(cube))
            {
                return centre * cube;
            }
        }
    }
}
