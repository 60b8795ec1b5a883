//! Structures of arrays in one run of bytes, laid out as CMSSW lays them out.
//!
//! ```
//! use isokern_core::math::Vector;
//! use isokern_core::soa::{Layout, Soa};
//!
//! #[derive(Soa)]
//! struct Hits {
//!     charge: u16,
//!     #[soa(matrix)]
//!     position: Vector<f32, 3>,
//!     #[soa(scalar)]
//!     event: u64,
//! }
//!
//! #[repr(align(128))]
//! struct Memory([u8; 640]);
//!
//! let mut memory = Memory([0; 640]);
//! let mut hits = Layout::<Hits>::new(20)?.view_mut(&mut memory.0)?;
//! hits.row_mut(3).set(HitsRow { charge: 7, position: Vector([1.0, 2.0, 3.0]) });
//! assert_eq!(hits.view().row(3).position[2], 3.0);
//! assert_eq!(memory.0[6], 7);
//! # Ok::<(), isokern_core::soa::LayoutError>(())
//! ```

mod carver;
mod entries;
mod layout;
mod lists;
mod matrices;
mod matrix_row;
mod member;
mod scalar;

pub use entries::Entries;
pub use isokern_macros::Soa;
pub use layout::{Layout, LayoutError};
pub use lists::{Lists, ListsHost, ListsMut, ListsParts, OneToMany};
pub use matrices::{MatrixColumn, MatrixColumnMut, Strided};
pub use matrix_row::{MatrixMut, MatrixRef};
pub use member::Placement;
pub use scalar::Scalar;

#[doc(hidden)]
pub use {carver::Carver, lists::Association, member::Member};

/// A list of members that lie one after another. Derive it.
///
/// Any bytes must be a value of each member's type, and the alignment must suit all of them.
///
/// ```compile_fail,E0080
/// # use isokern_core::soa::{Layout, Soa};
/// #[derive(Soa)]
/// struct Flags {
///     is_good: bool,
/// }
///
/// Layout::<Flags>::new(1);
/// ```
///
/// ```compile_fail,E0080
/// # use isokern_core::soa::{Layout, Soa};
/// #[derive(Soa)]
/// #[soa(alignment = 4)]
/// struct Times {
///     time: f64,
/// }
///
/// Layout::<Times>::new(1);
/// ```
pub trait Soa: Sized + 'static {
    /// Every member starts at a multiple of this many bytes from the first.
    const ALIGNMENT: usize;

    #[doc(hidden)]
    const MEMBERS: &'static [Member];

    /// `NameView`: all members, for reading, on the host or in a kernel.
    type View<'a>;
    /// `NameViewMut`: all members, for writing on the host.
    type ViewMut<'a>;
    /// `NameViewHost`: what a launch passes for a `NameView` parameter.
    type ViewHost<'a>;
    /// `NameParts`: each member of a device's buffer, lent on its own for writing.
    type Parts<'a>;

    #[doc(hidden)]
    fn view(carver: Carver<&[u8]>) -> Self::View<'_>;
    #[doc(hidden)]
    fn view_mut(carver: Carver<&mut [u8]>) -> Self::ViewMut<'_>;
    #[doc(hidden)]
    fn view_host(carver: Carver<crate::View<'_, u8>>) -> Self::ViewHost<'_>;
    #[doc(hidden)]
    fn parts(carver: Carver<crate::ViewMut<'_, u8>>) -> Self::Parts<'_>;
}
