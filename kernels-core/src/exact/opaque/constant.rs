//! The ways of hiding that a `const fn` can use too. It can take no address and ask for no `TypeId`.

use super::Asked;
use crate::exact::route::Others;
use core::hint::black_box;
use core::mem::{ManuallyDrop, transmute_copy};

/// Tells whether `T` is a float, or is known to be `Ord`.
///
/// # Safety
/// `IS_FLOAT` holds only if `T` is `f32` or `f64`.
pub unsafe trait KindOf<T> {
    const IS_FLOAT: bool = false;
    const IS_ORD: bool = false;
}

/// The kind of any type that is `Ord`.
pub struct Ordered;

macro_rules! kinds {
    ($is_float:literal: $($T:ty)*) => {$(
        // SAFETY: it holds for the list of floats alone.
        unsafe impl KindOf<$T> for $T {
            const IS_FLOAT: bool = $is_float;
        }
    )*};
}

kinds!(true: f32 f64);
kinds!(false: bool char u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

// SAFETY: it claims no float.
unsafe impl<T> KindOf<T> for Others {}

// SAFETY: it claims no float.
unsafe impl<T> KindOf<T> for Ordered {
    const IS_ORD: bool = true;
}

/// An operand. A constant stays one, and any other float no longer looks like a choice.
#[inline(always)]
pub const fn unfolded<T: KindOf<T>>(value: T) -> T {
    unfolded_as::<T, T>(value)
}

/// The same for an argument of `clamp`, which a user's type may have too.
#[inline(always)]
pub const fn limit_in_const<T, K: KindOf<T>>(value: T, _: impl Fn(Asked<T>) -> K + Copy) -> T {
    unfolded_as::<T, K>(value)
}

/// Makes another NaN of the one whose bits are all set, whatever its sign.
#[inline(always)]
const fn unfolded_as<T, K: KindOf<T>>(value: T) -> T {
    macro_rules! in_bits {
        ($Bits:ty) => {{
            // SAFETY: `T` is the float that has the size of these bits, and any bits are a float.
            unsafe {
                let bits: $Bits = transmute_copy(&ManuallyDrop::new(value));
                transmute_copy(&(bits ^ (bits << 1 == !1) as $Bits))
            }
        }};
    }
    match size_of::<T>() {
        4 if K::IS_FLOAT => in_bits!(u32),
        8 if K::IS_FLOAT => in_bits!(u64),
        _ => value,
    }
}

/// The guard for a pattern that has a range with this bound. It holds, and costs a loop over floats its
/// vectors.
#[inline(always)]
pub const fn passes<Bound: KindOf<Bound> + Copy>(_: Bound) -> bool {
    !Bound::IS_FLOAT || black_box(true)
}
