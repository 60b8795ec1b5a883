//! Device-wide algorithms, written as ordinary isokern kernels.
//!
//! No result depends on the backend, the block size or the schedule. Each function runs on a
//! `&Device` and waits once, or on a `&mut Queue` and does not. Its
//! input is a buffer, a view, or the first elements of a view, [`Counted`] on the device.
//!
//! ```
//! use isokern::algorithms::{self, Sum};
//! use isokern::prelude::*;
//!
//! let device = Device::open("cpu")?;
//! let mut charges = device.upload(&[2.5f32, -1.0, 0.5])?;
//! algorithms::sort(&device, &mut charges)?;
//! assert_eq!(charges.to_vec()?, [-1.0, 0.5, 2.5]);
//! assert_eq!(algorithms::reduce(&device, &charges, Sum)?.to_vec()?, [2.0]);
//! # Ok::<(), isokern::Error>(())
//! ```

mod append;
mod compact;
mod copy;
mod counted;
mod exact_sum;
mod gather;
mod geometry;
mod histogram;
mod key;
mod launcher;
mod lists;
mod look_back;
mod merge;
mod monoid;
mod pair_lists;
mod plan;
mod radix;
mod reduce;
mod repeat;
mod scan;
mod segments;
mod serial;
mod serial_scan;
mod unit;
mod weighted_histogram;

pub use append::append;
pub use compact::{Predicate, compact};
pub use copy::{cloned, copy, fill};
pub use counted::Counted;
pub use exact_sum::exact_sum;
pub use gather::gather;
pub use histogram::{Binning, histogram};
pub use key::{Ascending, Order, RadixKey};
pub use launcher::Launcher;
pub use lists::set_list_lengths;
pub use merge::{segmented_sort_by, sort_by};
pub use monoid::{Max, Min, Monoid, Sum};
pub use pair_lists::{ListOrder, fill_from_pairs};
pub use radix::{sort, sort_pairs, sort_pairs_by_low_bits};
pub use reduce::{reduce, segmented_reduce};
pub use repeat::{Round, repeat};
pub use scan::{exclusive_scan, inclusive_scan};
pub use weighted_histogram::{WeightedHistogram, weighted_histogram};

/// The kernels that an algorithm launches on any device, when its length is known to the host.
#[doc(hidden)]
pub mod kernels {
    pub use super::gather::kernels as gather;
    pub use super::pair_lists::kernels as fill_from_pairs;
    pub use super::radix::kernels as sort_pairs;
    pub use super::scan::kernels as scan;
}
