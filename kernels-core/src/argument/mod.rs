//! How what the host passes to a launch becomes what each item or block sees.

mod binder;
mod compound;
mod partition;
mod reference;
mod stage;
mod view;

pub use binder::{Binder, Floats, Mismatch, Region, Step};
pub use partition::Partition;
pub use stage::{Row, Stager};
pub use view::{View, ViewMut};

use crate::gpu_hd;
use crate::types::Transfer;

/// A type that a kernel can take as a parameter. Derive `Arguments` for a struct of them.
///
/// | Parameter | The host passes | Each item or block sees |
/// |---|---|---|
/// | a [`Plain`](crate::Plain) value | the value | a copy |
/// | `&[T]` | a [`View`] | all of it |
/// | `&T` | a [`View`] | its own element |
/// | `&mut T` | a [`ViewMut`] | its own element |
/// | `&mut [T]` | a [`Partition`] | its own chunk or segment |
/// | [`Column`](crate::Column) | a [`ViewMut`] | its own column |
/// | [`Atomics`](crate::Atomics), [`Scatter`](crate::Scatter) | a [`ViewMut`] | all of it |
/// | [`Accumulator`](crate::Accumulator) | `sums.accumulator()` | all of it |
/// | [`Append`](crate::Append) | the list that `algorithms::append` lends | its end |
/// | [`Position`](crate::Position) | the launch's shape | its own indices |
/// | [`Shaped`](crate::Shaped) | a [`View`] and its shape | all of it |
/// | `#[shared] &mut [T]` | the length | its own [`SharedSlice`](crate::SharedSlice) |
/// | a tuple or `Option` of these | the same of what they take | the same |
///
/// # Safety
/// Only isokern and its derives implement this trait.
#[gpu_hd]
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take `{Self}` as a parameter",
    note = "a struct needs `#[derive(Clone, Copy, DeviceType)]`, or `#[derive(DeviceType, Arguments)]` if it holds views"
)]
pub unsafe trait Argument<'a>: Sized {
    /// What the host passes for it.
    type Host;

    /// What the whole launch holds for it.
    #[doc(hidden)]
    type Bound: Transfer;

    /// Whether it lets a kernel choose among atomic updates.
    #[doc(hidden)]
    const HAS_ATOMICS: bool = false;

    /// Checks that every unit has a part, and that no two can write to the same place.
    #[doc(hidden)]
    #[host_only]
    fn bind(host: Self::Host, binder: &mut dyn Binder) -> Result<Self::Bound, Mismatch>;

    /// # Safety
    /// `bound` comes from `bind`, for a launch that is running and has the unit `index`, and each
    /// unit's part is taken once.
    #[doc(hidden)]
    unsafe fn part(bound: &Self::Bound, index: usize) -> Self;

    /// The room for all that [`stage`](Self::stage) shows.
    #[doc(hidden)]
    const STAGED_BYTES: usize = 0;

    /// Shows its rows, and refers from then on to any copies that it is given.
    ///
    /// # Safety
    /// A copy holds the row's value, and only this argument uses it.
    #[doc(hidden)]
    #[host_only]
    #[inline(always)]
    unsafe fn stage(&mut self, _: &mut impl Stager) {}
}

/// Lets the host's side of an `Arguments` struct be built once, and passed to many launches.
pub trait Reborrow<'short> {
    /// The same type, with the shorter lifetime.
    type Short;

    /// The same arguments, for one launch, after which these can be used again.
    fn reborrow(&'short mut self) -> Self::Short;
}

/// Lets a plain type be passed by value.
macro_rules! by_value {
    ([$($generics:tt)*] $Type:ty) => {
        // SAFETY: each unit gets a copy.
        #[$crate::gpu_hd]
        unsafe impl<'a, $($generics)*> $crate::Argument<'a> for $Type {
            type Host = Self;
            type Bound = Self;

            #[host_only]
            fn bind(
                host: Self,
                _: &mut dyn $crate::argument::Binder,
            ) -> Result<Self, $crate::argument::Mismatch> {
                Ok(host)
            }

            unsafe fn part(bound: &Self, _: usize) -> Self {
                *bound
            }
        }
    };
}

pub(crate) use by_value;
