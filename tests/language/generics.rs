//! Traits, and type and const generics.

use crate::edges::small_pairs;
use isokern::prelude::*;

#[gpu_hd]
trait Detector {
    type Signal: Copy + Into<f64>;

    const LAYERS: usize;
    const GAIN: f64 = 1.5;

    fn create(seed: i32) -> Self;

    fn signal(&self, layer: usize) -> Self::Signal;

    fn total(&self) -> f64 {
        (0..Self::LAYERS).map(|layer| self.signal(layer).into() * Self::GAIN).sum()
    }
}

#[gpu_hd]
trait Calibrated: Detector {
    fn corrected(&self) -> f64 {
        self.total() - 1.0
    }
}

#[derive(Clone, Copy, DeviceType)]
struct Pixels(i32);

#[derive(Clone, Copy, DeviceType)]
struct Strips<const N: usize>([f32; N]);

#[gpu_hd]
impl Detector for Pixels {
    type Signal = i32;

    const LAYERS: usize = 4;

    fn create(seed: i32) -> Self {
        Self(seed)
    }

    fn signal(&self, layer: usize) -> i32 {
        self.0 * layer as i32
    }
}

#[gpu_hd]
impl<const N: usize> Detector for Strips<N> {
    type Signal = f32;

    const LAYERS: usize = N;
    const GAIN: f64 = 0.25;

    fn create(seed: i32) -> Self {
        Strips([seed as f32 / N as f32; N])
    }

    fn signal(&self, layer: usize) -> f32 {
        self.0[layer]
    }

    fn total(&self) -> f64 {
        self.0[0] as f64 * Self::GAIN
    }
}

#[gpu_hd]
impl<D: Detector> Calibrated for D {}

#[gpu_hd]
fn measure<D: Calibrated>(seed: i32) -> (f64, usize) {
    (D::create(seed).corrected(), D::LAYERS)
}

/// Its methods have the names of some of `core`'s.
#[gpu_hd]
trait Magnitude: Sized {
    fn abs(self) -> u32;

    fn len(self) -> u32 {
        self.abs() + 1
    }
}

#[gpu_hd]
impl Magnitude for i32 {
    fn abs(self) -> u32 {
        77
    }
}

#[gpu_hd]
impl Magnitude for u8 {
    fn abs(self) -> u32 {
        self as u32 + 1000
    }
}

#[gpu_hd]
impl Pixels {
    /// Wins over the trait's method.
    fn total(&self) -> f64 {
        -1.0
    }

    fn min(self, other: i32) -> i32 {
        self.0 - other
    }
}

#[derive(Clone, Copy, PartialEq, DeviceType)]
enum Either<A, B> {
    Left(A),
    Right(B),
}

#[gpu_hd]
impl<A, B> Either<A, B> {
    fn flip(self) -> Either<B, A> {
        match self {
            Self::Left(a) => Either::Right(a),
            Self::Right(b) => Either::Left(b),
        }
    }

    fn merge<T>(self, left: impl FnOnce(A) -> T, right: impl FnOnce(B) -> T) -> T {
        match self {
            Either::Left(a) => left(a),
            Either::Right(b) => right(b),
        }
    }
}

#[gpu_hd]
fn largest<T: PartialOrd + Copy>(values: &[T]) -> T {
    values.iter().fold(values[0], |most, &value| if value > most { value } else { most })
}

#[gpu_hd]
fn transpose<T: Copy + Default, const R: usize, const C: usize>(rows: [[T; C]; R]) -> [[T; R]; C] {
    let mut columns = [[T::default(); R]; C];
    for r in 0..R {
        for c in 0..C {
            columns[c][r] = rows[r][c];
        }
    }
    columns
}

#[gpu_hd]
fn offset<const NEGATE: bool, const BY: i32>(x: i32) -> i32 {
    if NEGATE { BY - x } else { BY + x }
}

table! {
    fn traits_and_generics((a, b): (i32, i32)) for small_pairs();
    with {
        let either = if a < b { Either::Left(a as u8) } else { Either::Right(b as f32) };
    }
    cases {
        measure::<Pixels>(a), measure::<Strips<3>>(a), measure::<Strips<1>>(b),
        (Pixels(a).total(), Detector::total(&Pixels(a)), <Pixels as Detector>::create(b).signal(2)),
        (Pixels::GAIN, <Strips<2> as Detector>::GAIN), Pixels(a).min(b),
        (a.abs(), Magnitude::abs(a), (a as u8).abs()), (a.len(), (a as u8).len()),
        either.flip().merge(|x| x as i64, i64::from), either == Either::Left(1),
        (largest(&[a, b, 2]), largest(&[a as f32, 0.5]), largest(&[(a, 1_u8), (b, 0)])),
        transpose([[a, 1, 2], [3, 4, b]]), transpose([[a as f64], [0.5]]),
        (offset::<true, 3>(a), offset::<false, { -2 * 4 }>(a)),
    }
}
