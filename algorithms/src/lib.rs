//! Device-wide algorithms, written as ordinary isokern kernels.
//!
//! No result depends on the backend, the block size or the schedule, and no block waits for
//! another.

mod gather;
mod lists;
mod scan;
mod sort;

pub use gather::{gather, gather_kernels};
pub use lists::{ListOrder, fill_from_pairs, set_list_lengths};
pub use scan::{Monoid, Sum, exclusive_scan, scan_kernels};
pub use sort::{RadixKey, sort_kernels, sort_pairs, sort_pairs_by_low_bits};
