//! Users' own `impl`s of `core`'s traits.

use crate::edges::small_pairs;
use core::cmp::Ordering;
use core::ops::{Add, AddAssign, Index, IndexMut, Mul, Neg, Not, Shl, Sub};
use isokern::prelude::*;

#[derive(Clone, Copy, PartialEq, DeviceType)]
struct Complex<T> {
    re: T,
    im: T,
}

#[gpu_hd]
impl<T: Add<Output = T>> Add for Complex<T> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}

#[gpu_hd]
impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>> Mul for Complex<T> {
    type Output = Self;

    fn mul(self, Self { re, im }: Self) -> Self {
        Self { re: self.re * re - self.im * im, im: self.re * im + self.im * re }
    }
}

#[gpu_hd]
impl Mul<Complex<f32>> for f32 {
    type Output = Complex<f32>;

    fn mul(self, z: Complex<f32>) -> Complex<f32> {
        Complex { re: self * z.re, im: self * z.im }
    }
}

#[gpu_hd]
impl Sub<&Complex<i32>> for &Complex<i32> {
    type Output = i32;

    fn sub(self, other: &Complex<i32>) -> i32 {
        self.re - other.im
    }
}

#[gpu_hd]
impl<T: Neg<Output = T>> Neg for Complex<T> {
    type Output = Self;

    fn neg(self) -> Self {
        Self { re: -self.re, im: -self.im }
    }
}

#[gpu_hd]
impl<T: AddAssign> AddAssign<T> for Complex<T> {
    fn add_assign(&mut self, real: T) {
        self.re += real;
    }
}

#[gpu_hd]
impl<T> Index<bool> for Complex<T> {
    type Output = T;

    fn index(&self, imaginary: bool) -> &T {
        if imaginary { &self.im } else { &self.re }
    }
}

#[gpu_hd]
impl<T> IndexMut<bool> for Complex<T> {
    fn index_mut(&mut self, imaginary: bool) -> &mut T {
        if imaginary { &mut self.im } else { &mut self.re }
    }
}

#[gpu_hd]
impl From<(i32, i32)> for Complex<i32> {
    fn from((re, im): (i32, i32)) -> Self {
        Self { re, im }
    }
}

#[gpu_hd]
fn square_plus<T: Copy + Add<Output = T> + Mul<Output = T>>(x: T, c: T) -> T {
    x * x + c
}

/// Nothing about it is what a derive would give.
#[derive(DeviceType)]
struct Residue(i32);

#[gpu_hd]
impl PartialEq for Residue {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Residue {}

#[gpu_hd]
impl PartialOrd for Residue {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[gpu_hd]
impl Ord for Residue {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.0 & 3).cmp(&(other.0 & 3))
    }
}

#[gpu_hd]
impl Clone for Residue {
    fn clone(&self) -> Self {
        Self(self.0 & 3)
    }
}

#[gpu_hd]
impl Not for Residue {
    type Output = bool;

    fn not(self) -> bool {
        self.0 & 3 == 0
    }
}

#[gpu_hd]
impl Shl<u8> for Residue {
    type Output = i32;

    fn shl(self, by: u8) -> i32 {
        self.0 + by as i32
    }
}

#[gpu_hd]
impl TryFrom<i32> for Residue {
    type Error = bool;

    fn try_from(value: i32) -> Result<Self, Self::Error> {
        if (0..4).contains(&value) { Ok(Self(value)) } else { Err(value < 0) }
    }
}

#[derive(Clone, PartialEq, PartialOrd, DeviceType)]
struct Tagged(Residue, bool);

table! {
    fn overloads((a, b): (i32, i32)) for small_pairs();
    with {
        let (z, w) = (Complex { re: a, im: b }, Complex { re: a as f32 / 3.0, im: b as f32 });
    }
    cases {
        ((z + z * z).im, (-z).re, &z - &-z), (0.5 * w * w + w).re,
        (square_plus(a, b), square_plus(z, -z).im, square_plus(w, w).re),
        (Complex { re: z, im: -z } + Complex { re: z, im: z }).re.im,
        { let mut sum = z; sum += 4; sum[a < b] *= 2; sum[true] = sum[false] - 1; (sum.re, sum.im) },
        { let from: Complex<i32> = (b, a).into(); (from == z, Complex::from((a, 1)).im) },
        (Residue(a) == Residue(b), Residue(a) != Residue(b), Residue(a) <= Residue(b)),
        (Residue(a).max(Residue(b)).0, Residue(a).min(Residue(b)).0, Residue(a).clone().0),
        Residue::try_from(a).map(|r| r.0), b.try_into().map(|r: Residue| r.0),
        (!Residue(a), Residue(a) << 3), Some(Residue(a)) == Some(Residue(b)),
        (Tagged(Residue(a), true) < Tagged(Residue(b), a > 2), Tagged(Residue(a), true).clone().0.0),
        { let mut list = [Residue(a), Residue(b), Residue(6)]; list.sort(); (list.contains(&Residue(4)), list.map(|r| r.0)) },
    }
}
