//! What CUDA and HIP have in common: the whole [`Backend`](crate::Backend), over a vendor's
//! [`Driver`] and [`Compiler`].

mod context;
mod device;
mod driver;
mod library;
mod memory;
mod module;
mod rtc;
mod staging;
mod stream;

pub use device::{Compiler, open, require_index};
pub use driver::{Driver, Handle, KernelLaunch, failure, output};
pub use library::{LIBRARY_PATH, find_loaded, function, load};
pub use rtc::{Rtc, RtcProgram};
