//! What a block's threads work out together.
//!
//! Each collective is a few phases over a *logical* length, so the order in which it combines
//! values follows from that length alone. Those of integers have no order to keep, and use the warps.

mod broadcast;
mod histogram;
mod integers;
mod reduce;
mod scan;
mod sort;

use crate::{Plain, gpu_d};

/// Room that phases may write. Natively it is the local itself. On a device it is shared memory
/// that holds anything at first, and that every use with the same type overlaps.
#[gpu_d]
#[builtin(Scratch)]
fn scratch<T: Plain>(local: &mut T) -> &mut T {
    local
}
