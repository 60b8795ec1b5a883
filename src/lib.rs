//! Write a kernel once, in plain Rust. Run it on the CPU, CUDA, HIP and OpenCL, and get the same
//! bits from each.
//!
//! ```
//! use isokern::prelude::*;
//!
//! #[kernel]
//! fn scale(_: Item, value: &mut f32, factor: f32) {
//!     *value *= factor;
//! }
//!
//! fn main() -> Result<(), isokern::Error> {
//!     let device = Device::open("cpu")?;
//!     let mut values = device.upload(&[1.0, 2.0, 3.0])?;
//!     device.launch::<scale>(values.len(), (values.view_mut(), 0.5))?;
//!     assert_eq!(values.to_vec()?, [0.5, 1.0, 1.5]);
//!     Ok(())
//! }
//! ```
//!
//! # Where things are
//!
//! | To | Use |
//! |---|---|
//! | Mark device code and its types | [`macro@kernel`], [`macro@gpu_hd`], [`derive@DeviceType`], [`derive@Arguments`] |
//! | Say what a kernel runs once for | [`Item`], [`Block`], [`Thread`], [`Position`] |
//! | Learn what each type of parameter takes from the host | [`Argument`] |
//! | Write where many others do | [`Atomics`], [`Accumulator`], [`Append`], [`Scatter`], [`ErrorSink`] |
//! | Compute with the same bits everywhere | [`math`], [`random`], [`FixedVec`] |
//! | Open a device and launch | [`Device`], [`DeviceOptions`], [`backends()`], [`simulators`], [`map!`] |
//! | Hold data | [`Buffer`], [`View`], [`ViewMut`], [`Sums`], [`soa`] |
//! | Overlap work | [`Queue`], [`Event`], [`Pinned`] |
//! | Sort, scan, sum and count on a device | [`algorithms`] |
//! | Handle what goes wrong | [`Error`], [`Failure`], [`ErrorLog`] |
//! | Test and measure | [`testing`], [`Profile`], [`KernelHandle`] |
//! | Live in another program | [`Device::on_stream`], [`ThreadPool`], [`Bundle`], [`Header`] |
//!
//! The [`prelude`] has what nearly every program needs. The manual is the `docs` folder of this
//! package, and starts with `tutorial.md`.
//!
//! The features `cpu` (the default), `opencl`, `cuda` and `hip` choose the backends. Only `opencl`
//! needs a library at link time.

// The attributes name this crate by its path, here as anywhere else.
extern crate self as isokern;

pub mod algorithms;
mod backends;
mod bundle;
mod device;
mod error_log;
mod guest;
mod header;
mod map;
mod options;
mod queue;
mod self_test;
pub mod soa;
mod sums;
pub mod testing;

pub use backends::{BackendStatus, backends, simulators};
pub use bundle::Bundle;
pub use device::Device;
pub use error_log::{ErrorLog, Raised};
pub use header::{DeviceFn, Header};
pub use isokern_core::*;
pub use isokern_runtime::{Activity, Counts, Profile, ProfileRow};
pub use isokern_runtime::{Blocks, DeviceClass, DeviceInfo, KernelHandle, Target};
pub use isokern_runtime::{Buffer, Event, Lent, MemoryUse, Pending, Pinned, ThreadPool};
pub use isokern_runtime::{Error, Failure, LanguageError, Location};
#[doc(hidden)]
pub use isokern_runtime::{InstructionSet, Program, Schedule};
pub use options::DeviceOptions;
pub use queue::Queue;
pub use sums::Sums;

pub use isokern_macros::kernel_via_isokern as kernel;
pub use isokern_macros::{ArgumentsViaIsokern as Arguments, DeviceTypeViaIsokern as DeviceType};
pub use isokern_macros::{gpu_d_via_isokern as gpu_d, gpu_hd_via_isokern as gpu_hd};

/// What nearly every program needs.
pub mod prelude {
    pub use crate::{Arguments, DeviceType, gpu_d, gpu_hd, kernel};
    pub use crate::{Buffer, Device, map};
    pub use isokern_core::prelude::*;
}

/// What the macros expand to. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::backends::devices_of;
    pub use isokern_core::__private::*;
    pub use isokern_macros::{described, map_kernel};
    pub use isokern_runtime::{Litter, prefer_huge_pages, write_atomically};
}

/// Runs the examples of the manual as tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    mod readme {}
    #[doc = include_str!("../docs/algorithms.md")]
    mod algorithms {}
    #[doc = include_str!("../docs/blocks.md")]
    mod blocks {}
    #[doc = include_str!("../docs/bundles.md")]
    mod bundles {}
    #[doc = include_str!("../docs/simulation.md")]
    mod simulation {}
    #[doc = include_str!("../docs/guest.md")]
    mod guest {}
    #[doc = include_str!("../docs/headers.md")]
    mod headers {}
    #[doc = include_str!("../docs/identity.md")]
    mod identity {}
    #[doc = include_str!("../docs/language.md")]
    mod language {}
    #[doc = include_str!("../docs/math.md")]
    mod math {}
    #[doc = include_str!("../docs/porting.md")]
    mod porting {}
    #[doc = include_str!("../docs/monte-carlo.md")]
    mod monte_carlo {}
    #[doc = include_str!("../docs/runtime.md")]
    mod runtime {}
    #[doc = include_str!("../docs/soa.md")]
    mod soa {}
    #[doc = include_str!("../docs/tutorial.md")]
    mod tutorial {}
}
