//! Other crates' data, on the host.
//!
//! The features `nalgebra`, `glam`, `half` and `num-complex` each add `From`, in both directions,
//! between that crate's types and those of [`math`](crate::math). Where two types lie alike in
//! memory, [`SameLayout`] converts whole slices with no copy.

#[cfg(feature = "glam")]
mod glam;
#[cfg(feature = "half")]
mod half;
#[cfg(feature = "nalgebra")]
mod nalgebra;
#[cfg(feature = "num-complex")]
mod num_complex;

use crate::Plain;

/// A type of another crate whose slices kernels can use where they lie.
///
/// # Safety
/// The bytes of any value of either type are a value of the other.
pub unsafe trait SameLayout: Copy {
    /// The type that kernels take.
    type Ours: Plain;

    /// For `Device::upload` or `Device::lend`.
    fn as_ours(values: &[Self]) -> &[Self::Ours] {
        // SAFETY: the types have the same values, and `cast` checks the layout.
        unsafe { &*cast(core::ptr::from_ref(values).cast_mut()) }
    }

    /// For `Device::lend_mut` or `Buffer::read_into`.
    fn as_ours_mut(values: &mut [Self]) -> &mut [Self::Ours] {
        // SAFETY: the types have the same values, and `cast` checks the layout.
        unsafe { &mut *cast(values) }
    }

    /// For what `Buffer::to_vec` gives.
    fn from_ours(values: &[Self::Ours]) -> &[Self] {
        // SAFETY: the types have the same values, and `cast` checks the layout.
        unsafe { &*cast(core::ptr::from_ref(values).cast_mut()) }
    }
}

fn cast<A, B>(values: *mut [A]) -> *mut [B] {
    const { assert!(size_of::<A>() == size_of::<B>() && align_of::<A>() == align_of::<B>()) };
    core::ptr::slice_from_raw_parts_mut(values.cast(), values.len())
}

/// Implements `From` in both directions.
#[allow(unused_macros, reason = "each feature is optional")]
macro_rules! convert {
    ([$($generics:tt)*] $Theirs:ty, $Ours:ty: |$theirs:ident| $to_ours:expr, |$ours:ident| $to_theirs:expr) => {
        impl<$($generics)*> From<$Theirs> for $Ours {
            fn from($theirs: $Theirs) -> Self {
                $to_ours
            }
        }

        impl<$($generics)*> From<$Ours> for $Theirs {
            fn from($ours: $Ours) -> Self {
                $to_theirs
            }
        }
    };
}

#[allow(unused_imports, reason = "each feature is optional")]
use convert;
