use super::philox4x32;
use crate::math::{Format, Real, mul_high};
use crate::{DeviceType, gpu_hd};

/// One of 2⁶⁴ independent streams of random numbers for each seed.
///
/// It is plain data, so it can lie in a buffer beside its particle. A copy repeats the original's
/// numbers; [`split`](Self::split) gives other ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, DeviceType)]
pub struct Generator {
    seed: u64,
    stream: u64,
    /// The lower half of the next counter.
    position: u64,
    /// The first `unused` of them are yet to be given out.
    words: [u32; 3],
    unused: u32,
}

#[gpu_hd]
impl Generator {
    /// The start of a stream. Number the streams by something that the schedule cannot change, such as
    /// the event or the item.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self { seed, stream, position: 0, words: [0; 3], unused: 0 }
    }

    /// A generator for a daughter. Its seed and its stream are this one's next 128 bits.
    pub fn split(&mut self) -> Self {
        let seed = self.next_u64();
        Self::new(seed, self.next_u64())
    }

    /// The stream's next word.
    pub fn next_u32(&mut self) -> u32 {
        // The words move up, since an index would keep them out of a GPU's registers.
        let [next, second, third] = self.words;
        if self.unused > 0 {
            (self.words, self.unused) = ([second, third, 0], self.unused - 1);
            return next;
        }
        let ([a, b], [c, d]) = (halves(self.position), halves(self.stream));
        let [first, second, third, fourth] = philox4x32([a, b, c, d], halves(self.seed));
        self.position = self.position.wrapping_add(1);
        (self.words, self.unused) = ([second, third, fourth], 3);
        first
    }

    /// Two words, the lower first.
    pub fn next_u64(&mut self) -> u64 {
        let low = self.next_u32();
        u64::from(low) | u64::from(self.next_u32()) << 32
    }

    /// Any integer below `bound`, each as likely, by Lemire's method. Fails the launch for 0.
    #[track_caller]
    pub fn below(&mut self, bound: u32) -> u32 {
        assert!(bound > 0, "no integer is below 0");
        loop {
            let product = u64::from(self.next_u32()) * u64::from(bound);
            if product as u32 >= bound || product as u32 >= bound.wrapping_neg() % bound {
                return (product >> 32) as u32;
            }
        }
    }

    /// [`below`](Self::below), for 64 bits.
    #[track_caller]
    pub fn below_u64(&mut self, bound: u64) -> u64 {
        assert!(bound > 0, "no integer is below 0");
        loop {
            let bits = self.next_u64();
            let low = bits.wrapping_mul(bound);
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return mul_high(bits, bound);
            }
        }
    }

    /// From 0 up to but without 1: any multiple of 2⁻²⁴ as an `f32`, or of 2⁻⁵³ as an `f64`.
    pub fn uniform<T: Real>(&mut self) -> T {
        if const { Format::<T>::PRECISION == f32::MANTISSA_DIGITS } {
            T::from_f32((self.next_u32() >> 8) as f32 * (f32::EPSILON / 2.0))
        } else {
            T::from_f64((self.next_u64() >> 11) as f64 * (f64::EPSILON / 2.0))
        }
    }

    /// Strictly between 0 and 1, so that its logarithm is finite and negative.
    pub(super) fn inside_unit(&mut self) -> f64 {
        ((self.next_u64() >> 12) as f64 + 0.5) * f64::EPSILON
    }
}

#[gpu_hd]
fn halves(value: u64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}
