use super::counted::in_use;
use super::{Counted, Launcher};
use crate::prelude::*;
use crate::{Error, KernelHandle, View};

/// The element of `values` at each of `indices`. With a count of the indices, the results past it
/// are zeros.
///
/// # Errors
/// If an index is out of bounds.
pub fn gather<'a, T: Plain>(
    on: impl Into<Launcher<'a>>,
    values: View<'a, T>,
    indices: impl Into<Counted<'a, View<'a, u32>>>,
) -> Result<Buffer<T>, Error> {
    on.into().job(|on| {
        let (indices, count) = indices.into().check(on)?;
        let mut gathered = match count.0 {
            Some(_) => on.zeroed(indices.len())?,
            // SAFETY: without a count, the kernel writes each element.
            None => unsafe { on.uncleared(indices.len())? },
        };
        let arguments = (values, indices, count.view(), gathered.view_mut());
        on.launch::<gather_one<T>>(indices.len(), arguments)?;
        Ok(gathered)
    })
}

/// The kernels of [`gather`].
pub fn kernels<T: Plain>() -> Vec<KernelHandle> {
    vec![KernelHandle::of::<gather_one<T>>()]
}

#[kernel]
fn gather_one<T: Plain>(
    item: Item,
    values: &[T],
    index: &u32,
    count: Option<&[u32]>,
    gathered: &mut T,
) {
    if in_use(count, item.index(), 1) == 1 {
        *gathered = values[*index as usize];
    }
}
