//! The operations that models are built from, and that `core` does not name.

use super::number::{Int, Unsigned};
use isokern_macros::model;

pub enum Device {}

#[model]
impl Device {
    #[builtin(Numeric(Numeric::Cast))]
    pub fn cast<A, B>(value: A) -> B {}

    #[builtin(Numeric(Numeric::Bitcast))]
    pub fn bitcast<A, B>(value: A) -> B {}

    #[builtin(Numeric(Numeric::MultiplyHigh))]
    pub fn multiply_high(a: u64, b: u64) -> u64 {}

    /// Of a `u32` or a `u64`.
    #[builtin(Numeric(Numeric::Unary(UnaryOp::CountOnes)))]
    pub fn count_ones<T>(word: T) -> u32 {}

    /// Of a `u32` or a `u64`.
    #[builtin(Numeric(Numeric::Unary(UnaryOp::LeadingZeros)))]
    pub fn leading_zeros<T>(word: T) -> u32 {}

    #[builtin(Reinterpret)]
    pub fn reinterpret<A, B>(value: A) -> B {}

    #[builtin(Zeroed)]
    pub fn zeroed<T>() -> T {}

    #[builtin(ChecksOverflow)]
    pub fn checks_overflow() -> bool {}

    #[builtin(Element)]
    pub fn element<T>(slice: &[T], index: usize) -> &T {}

    #[builtin(Element)]
    pub fn element_mut<T>(slice: &mut [T], index: usize) -> &mut T {}

    #[builtin(Subslice)]
    pub fn subslice<T>(slice: &[T], start: usize, len: usize) -> &[T] {}

    #[builtin(Subslice)]
    pub fn subslice_mut<T>(slice: &mut [T], start: usize, len: usize) -> &mut [T] {}

    #[builtin(IsClonedByCopying)]
    pub fn is_cloned_by_copying<T>(value: &T) -> bool {}

    #[builtin(IsInteger)]
    pub fn is_integer<T>(value: &T) -> bool {}

    #[builtin(RangeIsExhausted)]
    pub fn is_exhausted<R>(inclusive: &R) -> bool {}

    /// Never called. Its parameter tells which type an offer is about.
    pub fn witness<T>(_: &T) {}

    #[builtin(LengthsDiffer)]
    pub fn lengths_differ<A, B>(first: &A, second: &B) -> bool {}

    pub fn copy_slice<T>(target: &mut [T], src: &[T]) {
        assert!(
            target.len() == src.len(),
            "copy_from_slice: source slice length ({}) does not match destination slice length ({})",
            src.len(),
            target.len()
        );
        for index in 0..src.len() {
            *Device::element_mut(target, index) = *Device::element(src, index);
        }
    }

    pub fn unless_overflowed<T>(outcome: (T, bool)) -> Option<T> {
        if outcome.1 { None } else { Some(outcome.0) }
    }

    pub fn division_overflows<T: Int>(dividend: T, divisor: T) -> bool {
        T::SIGNED && dividend == T::MIN && divisor == !T::ZERO
    }

    pub fn wrapping_next_power_of_two<T: Unsigned>(n: T) -> T {
        if n <= T::ONE { T::ONE } else { (T::MAX >> (n - T::ONE).leading_zeros()) + T::ONE }
    }

    /// Reverses the order of the groups of `width` bits, by swapping halves, then quarters, and so on.
    pub fn reverse_groups<T: Unsigned>(mut word: T, width: u32) -> T {
        let mut low_parts = !T::ZERO;
        let mut shift = T::BITS >> 1;
        while shift >= width {
            low_parts = low_parts ^ (low_parts << shift);
            word = ((word >> shift) & low_parts) | ((word << shift) & !low_parts);
            shift >>= 1;
        }
        word
    }
}
