//! Small means are drawn by inversion. Others take Hörmann's transformed rejection (1993), whose
//! constants are those of his algorithms PTRS and BTRS.

use super::Generator;
use crate::gpu_hd;
use crate::math::{self, Real};

const LEAST_MEAN_FOR_REJECTION: f64 = 10.0;
/// No draw then comes near the end of `u32`.
const GREATEST_POISSON_MEAN: f64 = 4e9;

/// What a uniform variate goes through to follow a distribution roughly.
#[derive(Clone, Copy, crate::DeviceType)]
struct Hat {
    a: f64,
    b: f64,
    centre: f64,
    /// Near the centre, a lower height is accepted at once.
    safe_height: f64,
    scale: f64,
}

#[gpu_hd]
impl Generator {
    /// A Poisson variate. Fails the launch unless the mean is from 0 to 4·10⁹.
    #[track_caller]
    pub fn poisson<T: Real>(&mut self, mean: T) -> u32 {
        let mean = mean.to_f64();
        assert!(
            (0.0..=GREATEST_POISSON_MEAN).contains(&mean),
            "a Poisson variate cannot have the mean {mean}"
        );
        if mean < LEAST_MEAN_FOR_REJECTION {
            return self.invert(math::exp(-mean), |count| mean / count);
        }
        let b = 0.931 + 2.53 * math::sqrt(mean);
        let hat = Hat {
            a: -0.059 + 0.02483 * b,
            b,
            centre: mean + 0.43,
            safe_height: 0.9277 - 3.6224 / (b - 2.0),
            scale: 1.1239 + 1.1328 / (b - 3.4),
        };
        self.reject(hat, u32::MAX, |count| count * math::ln(mean) - mean - ln_factorial(count))
    }

    /// How many of `trials` succeed. Fails the launch unless the probability is from 0 to 1.
    #[track_caller]
    pub fn binomial<T: Real>(&mut self, trials: u32, probability: T) -> u32 {
        let probability = probability.to_f64();
        assert!((0.0..=1.0).contains(&probability), "{probability} is no probability");
        let rarer = self.rarer_outcomes(trials, probability.min(1.0 - probability));
        if probability > 0.5 { trials - rarer } else { rarer }
    }

    fn rarer_outcomes(&mut self, trials: u32, probability: f64) -> u32 {
        let (all, odds) = (f64::from(trials), probability / (1.0 - probability));
        let mean = all * probability;
        if mean < LEAST_MEAN_FOR_REJECTION {
            let of_none = math::exp(all * math::ln_1p(-probability));
            return self.invert(of_none, |count| odds * (all + 1.0 - count) / count);
        }
        let sigma = math::sqrt(mean * (1.0 - probability));
        let b = 1.15 + 2.53 * sigma;
        let hat = Hat {
            a: -0.0873 + 0.0248 * b + 0.01 * probability,
            b,
            centre: mean + 0.5,
            safe_height: 0.92 - 4.2 / b,
            scale: (2.83 + 5.1 / b) * sigma,
        };
        let mode = (mean + probability).floor();
        self.reject(hat, trials, |count| {
            let ln_orders = |count: f64| ln_factorial(count) + ln_factorial(all - count);
            ln_orders(mode) - ln_orders(count) + (count - mode) * math::ln(odds)
        })
    }

    /// `ratio(k)` is the probability of `k` over that of `k - 1`.
    fn invert(&mut self, of_none: f64, ratio: impl Fn(f64) -> f64) -> u32 {
        loop {
            let (mut rest, mut probability, mut count) = (self.inside_unit(), of_none, 0);
            // Rounding can leave a little of the unit to no count. That is drawn again.
            while probability > 0.0 {
                if rest <= probability {
                    return count;
                }
                rest -= probability;
                count += 1;
                probability *= ratio(f64::from(count));
            }
        }
    }

    fn reject(&mut self, hat: Hat, most: u32, ln_density: impl Fn(f64) -> f64) -> u32 {
        loop {
            let (offset, height) = (self.inside_unit() - 0.5, self.inside_unit());
            let margin = 0.5 - offset.abs();
            let count = ((2.0 * hat.a / margin + hat.b) * offset + hat.centre).floor();
            if count < 0.0 || count > f64::from(most) {
                continue;
            }
            let slope = hat.a / (margin * margin) + hat.b;
            if margin >= 0.07 && height <= hat.safe_height
                || math::ln(height * hat.scale / slope) <= ln_density(count)
            {
                return count as u32;
            }
        }
    }
}

/// By Stirling's series, which from 10 on is good to 10⁻¹⁰.
#[gpu_hd]
fn ln_factorial(count: f64) -> f64 {
    const HALF_LN_TAU: f64 = 0.918_938_533_204_672_8;
    let (mut n, mut added) = (count + 1.0, 1.0);
    while n < 10.0 {
        (n, added) = (n + 1.0, added * n);
    }
    let square = n * n;
    let series = (1.0 / 12.0 - (1.0 / 360.0 - 1.0 / 1260.0 / square) / square) / n;
    (n - 0.5) * math::ln(n) - n + HALF_LN_TAU + series - math::ln(added)
}
