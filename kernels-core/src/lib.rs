//! What isokern kernels are written against, with no standard library or allocator.
//!
//! A crate that holds only kernels depends on this one and imports [`prelude`]. Host code uses the
//! `isokern` crate, which re-exports all of it.

#![no_std]

#[cfg(feature = "std")]
extern crate std;

// The attributes name this crate by its path, here as anywhere else.
extern crate self as isokern_core;

mod accumulator;
mod append;
mod argument;
mod atomics;
pub mod bits;
mod block;
mod cache;
mod collectives;
mod column;
mod describe;
mod error_sink;
mod exact;
mod fixed_vec;
pub mod foreign;
mod index;
mod item;
mod kernel;
mod map;
pub mod math;
mod models;
mod parts;
mod per_item;
mod print;
mod processor;
pub mod random;
mod scatter;
mod shape;
mod shared_slice;
pub mod soa;
mod span;
mod specialized;
mod thread;
mod types;
mod unordered;
mod up_to;

pub use accumulator::{Accumulator, AccumulatorHost};
pub use append::{Append, AppendHost};
pub use argument::{Argument, Partition, Reborrow, View, ViewMut};
pub use atomics::{AtomicInteger, Atomics, BlockAtomics};
pub use block::Block;
pub use cache::prefetch;
pub use column::Column;
pub use error_sink::{ErrorSink, ErrorSinkHost};
pub use fixed_vec::FixedVec;
pub use isokern_macros::{Arguments, DeviceType, gpu_d, gpu_hd, kernel};
pub use item::Item;
pub use kernel::{Kernel, KernelOptions, LaunchBounds, Unit};
pub use parts::{Chunks, Parts};
pub use per_item::PerItem;
pub use processor::transpose;
pub use scatter::Scatter;
pub use shape::{Position, Shaped};
pub use shared_slice::SharedSlice;
pub use specialized::Specialized;
pub use thread::{Thread, WarpValue};
pub use types::{DeviceType, Plain};
pub use up_to::UpTo;

/// What nearly every kernel needs.
pub mod prelude {
    pub use crate::{Arguments, DeviceType, gpu_d, gpu_hd, kernel, math};
    pub use crate::{Atomics, Block, Column, Item, Kernel, Plain, Scatter, Thread, device_println};
}

/// What the attributes expand to, and what the other isokern crates use. It may change in any
/// release.
#[doc(hidden)]
pub mod __private {
    pub use crate::__offer_standard_traits as offer_standard_traits;
    pub use crate::argument::{Argument, Binder, Floats, Mismatch, Region, Row, Stager, Step};
    pub use crate::describe::*;
    pub use crate::kernel::{Bound, Host, KernelDescription, NativeLoop, UnitKind, enter};
    pub use crate::map::Map;
    pub use crate::print::{Spelling, print_line};
    pub use crate::processor::{TILE, transpose_tile};
    pub use crate::shared_slice::SharedLength;
    pub use crate::types::{DeviceType, Layout, Outlined, Plain, PlainField};
    pub use crate::types::{Reader, Transfer, Writer};
    pub use crate::unordered::Unordered;
    pub use crate::{Kernel, KernelOptions, LaunchBounds, Reborrow, SharedSlice};
    pub use isokern_macros::gpu_hd;

    /// The arithmetic of exact sums.
    pub mod accumulator {
        pub use crate::accumulator::{LIMB_BITS, Term, digit, rounded};
    }

    /// The functions that stand in for float methods which Rust leaves unspecified.
    pub mod exact {
        pub use crate::exact::*;
    }

    /// The device's versions of `core`'s methods.
    pub mod models {
        pub use crate::models::*;
    }
}
