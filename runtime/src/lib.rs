//! The backend interface of isokern, and what all backends share.
//!
//! This crate is internal. Programs use the `isokern` crate.

mod allocation;
mod atomic_file;
mod backend;
mod bound;
mod buffer;
mod bundle;
mod cache;
mod compile;
mod compiler_log;
mod context;
mod device_info;
mod elements;
mod error;
mod event;
mod failure;
mod float_mode;
#[cfg(unix)]
pub mod gpu;
mod guest;
mod hazards;
mod host_stream;
mod journal;
mod kernel_handle;
mod launch;
mod lazy;
mod lent;
mod loaded;
mod lock;
mod nans;
mod overlays;
mod pinned;
mod pool;
mod process;
mod profile;
mod queue;
mod settings;
mod source_kernel;
mod source_module;
mod spoilt;
mod stream;

use allocation::Allocation;
pub use atomic_file::write_atomically;
pub use backend::{Backend, Code, Dispatch, Loan, Memory, Module, Resources, Source};
pub use buffer::Buffer;
pub use bundle::{Bundle, Destination};
pub use cache::DiskCache;
pub use context::{Context, NativeCode};
pub use device_info::{Blocks, DeviceClass, DeviceInfo};
pub use elements::zero;
pub use error::Error;
pub use event::Event;
pub use failure::Failure;
pub use float_mode::StandardFloatMode;
pub use guest::ThreadPool;
pub use isokern_codegen::{Error as LanguageError, Location, Program, Target, export, header};
pub use kernel_handle::KernelHandle;
pub use lent::Lent;
pub use pinned::Pinned;
pub use pool::MemoryUse;
pub use process::Process;
pub use profile::{Activity, Counts, Profile, ProfileRow};
pub use queue::{Pending, Queue};
pub use settings::{InstructionSet, Schedule, Settings};
pub use stream::Stream;
