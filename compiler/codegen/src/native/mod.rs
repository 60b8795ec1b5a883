//! What a description tells about a kernel's native code.
//!
//! The CPU also runs kernels that the generator refuses, so each answer may be missing.

mod survey;

pub use crate::lower::UserLines;
pub use survey::{largest_value, may_recurse};

use crate::compile::on_deep_stack;
use crate::{Footprint, lower};
use isokern_core::__private::KernelDescription;

/// The kernel's locals as they are written, before any is optimised away.
pub fn footprint(kernel: &KernelDescription) -> Option<Footprint> {
    on_deep_stack(|| lower::lower(kernel).map(|module| Footprint::of(&module))).ok()
}

/// What leads from a panic in isokern or in `core` back to the kernel's own source.
pub fn user_lines(kernel: &KernelDescription) -> Option<UserLines> {
    on_deep_stack(|| lower::lower_with_lines(kernel).map(|(_, lines)| lines)).ok()
}
