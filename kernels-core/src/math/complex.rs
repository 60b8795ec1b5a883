use super::{Real, abs, atan2, copysign, exp, hypot, ln, sin_cos, sqrt};
use crate::{DeviceType, gpu_hd};
use core::ops::{Add, Div, DivAssign, Mul, MulAssign, Neg, Sub};

/// A complex number, laid out as C's and C++'s are.
///
/// ```
/// use isokern_core::math::Complex;
///
/// let (mass, width, s) = (91.0f32, 2.5, 8281.0);
/// let amplitude = Complex::from(1.0) / Complex::new(s - mass * mass, mass * width);
/// assert_eq!(amplitude, Complex::new(0.0, -1.0 / 227.5));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
#[repr(C)]
pub struct Complex<T> {
    /// The real part.
    pub re: T,
    /// The imaginary part.
    pub im: T,
}

#[gpu_hd]
impl<T: Real> Complex<T> {
    /// `re + i im`.
    pub fn new(re: T, im: T) -> Self {
        Self { re, im }
    }

    /// 0.
    pub fn zero() -> Self {
        Self::new(T::ZERO, T::ZERO)
    }

    /// The number with this modulus and argument.
    pub fn from_polar(modulus: T, argument: T) -> Self {
        let (sine, cosine) = sin_cos(argument);
        Self::new(cosine, sine) * modulus
    }

    /// The conjugate.
    pub fn conj(self) -> Self {
        Self::new(self.re, -self.im)
    }

    /// The square of the modulus.
    pub fn norm_sqr(self) -> T {
        self.re * self.re + self.im * self.im
    }

    /// The modulus, which overflows only if its value does.
    pub fn norm(self) -> T {
        hypot(self.re, self.im)
    }

    /// The argument, from `-π` to `π`.
    pub fn arg(self) -> T {
        atan2(self.im, self.re)
    }

    /// The exponential.
    pub fn exp(self) -> Self {
        // An infinite modulus would make NaN of a zero sine.
        let modulus = exp(self.re);
        if self.im == T::ZERO {
            Self::new(modulus, self.im)
        } else {
            Self::from_polar(modulus, self.im)
        }
    }

    /// The principal logarithm.
    pub fn ln(self) -> Self {
        Self::new(ln(self.norm()), self.arg())
    }

    /// The principal root. On the negative axis, the sign of the zero chooses the side.
    pub fn sqrt(self) -> Self {
        if self.re == T::ZERO && self.im == T::ZERO {
            return Self::new(T::ZERO, self.im);
        }
        // Scaled, the sum below can neither overflow nor lose its last bits.
        let is_large = abs(self.re) > T::ONE || abs(self.im) > T::ONE;
        let scale = if is_large { T::from_f32(0.5) } else { T::ONE / T::EPSILON };
        let scaled = self * (scale * scale);
        let larger = sqrt((scaled.norm() + abs(scaled.re)) * T::from_f32(0.5)) / scale;
        let smaller = abs(self.im) / (larger + larger);
        let (re, im) = if self.re < T::ZERO { (smaller, larger) } else { (larger, smaller) };
        Self::new(re, copysign(im, self.im))
    }
}

#[gpu_hd]
impl<T: Real> From<T> for Complex<T> {
    fn from(re: T) -> Self {
        Self::new(re, T::ZERO)
    }
}

#[gpu_hd]
impl<T: Real> Neg for Complex<T> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.re, -self.im)
    }
}

macro_rules! operators {
    ($($Trait:ident $method:ident($a:ident, $b:ident: $Other:ty) { $result:expr })*) => {$(
        #[gpu_hd]
        impl<T: Real> $Trait<$Other> for Complex<T> {
            type Output = Self;

            fn $method(self, $b: $Other) -> Self {
                let $a = self;
                $result
            }
        }
    )*};
}

operators! {
    Add add(a, b: Self) { Self::new(a.re + b.re, a.im + b.im) }
    Sub sub(a, b: Self) { Self::new(a.re - b.re, a.im - b.im) }
    Mul mul(a, b: Self) { Self::new(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re) }
    Div div(a, b: Self) { quotient(a, b) }
    Add add(a, b: T) { Self::new(a.re + b, a.im) }
    Sub sub(a, b: T) { Self::new(a.re - b, a.im) }
    Mul mul(a, b: T) { Self::new(a.re * b, a.im * b) }
    Div div(a, b: T) { Self::new(a.re / b, a.im / b) }
}

/// By Smith's method, which squares nothing and so seldom overflows.
#[gpu_hd]
fn quotient<T: Real>(a: Complex<T>, b: Complex<T>) -> Complex<T> {
    if abs(b.re) >= abs(b.im) {
        let ratio = b.im / b.re;
        Complex::new(a.re + a.im * ratio, a.im - a.re * ratio) / (b.re + b.im * ratio)
    } else {
        let ratio = b.re / b.im;
        Complex::new(a.re * ratio + a.im, a.im * ratio - a.re) / (b.re * ratio + b.im)
    }
}

#[gpu_hd]
impl<T: Real> MulAssign for Complex<T> {
    fn mul_assign(&mut self, other: Self) {
        *self = *self * other;
    }
}

#[gpu_hd]
impl<T: Real> DivAssign for Complex<T> {
    fn div_assign(&mut self, other: Self) {
        *self = *self / other;
    }
}
