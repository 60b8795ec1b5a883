use super::{SameLayout, convert};
use crate::math::{Complex, Real};
use num_complex::Complex as Theirs;

convert!([T: Real] Theirs<T>, Complex<T>: |z| Self::new(z.re, z.im), |z| Self::new(z.re, z.im));

// SAFETY: both are `repr(C)`, with the real part first.
unsafe impl<T: Real> SameLayout for Theirs<T> {
    type Ours = Complex<T>;
}
