use std::ops::{Deref, DerefMut};

/// The generators' source of numbers. It uses no maths library, so a seed gives the same input on
/// every platform.
#[derive(Clone)]
pub(crate) struct Random(fastrand::Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn uniform(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.f32()
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.0.f32() < probability
    }

    pub fn sign(&mut self) -> f32 {
        if self.0.bool() { 1.0 } else { -1.0 }
    }

    /// Close to a normal distribution: the sum of four uniform numbers.
    pub fn normal(&mut self, mean: f32, sigma: f32) -> f32 {
        let bits = self.0.u64(..);
        let sum = (bits & 0xFFFF) + (bits >> 16 & 0xFFFF) + (bits >> 32 & 0xFFFF) + (bits >> 48);
        mean + sigma * 3f32.sqrt() * (sum as f32 / 65535.0 - 2.0)
    }

    /// A positive number that peaks near 1 and has a long tail, like an energy loss.
    pub fn straggling(&mut self) -> f32 {
        self.normal(0.8, 0.15) + 0.1 / self.uniform(0.004, 1.0)
    }

    /// A transverse momentum in GeV, from a spectrum that falls as a power.
    pub fn pt(&mut self) -> f32 {
        0.1 + 0.9 * (1.0 / self.uniform(0.001, 1.0).sqrt() - 1.0)
    }

    pub fn fill<T>(&mut self, len: usize, mut draw: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..len).map(|_| draw(self)).collect()
    }
}

impl Deref for Random {
    type Target = fastrand::Rng;

    fn deref(&self) -> &fastrand::Rng {
        &self.0
    }
}

impl DerefMut for Random {
    fn deref_mut(&mut self) -> &mut fastrand::Rng {
        &mut self.0
    }
}
