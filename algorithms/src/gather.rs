use isokern::prelude::*;
use isokern::{Error, KernelHandle, View};

#[kernel]
fn gather_one<T: Plain>(_item: Item, values: &[T], index: &u32, gathered: &mut T) {
    *gathered = values[*index as usize];
}

/// The element of `values` at each of `indices`. An index out of bounds is an error.
pub fn gather<T: Plain>(
    device: &Device,
    values: View<'_, T>,
    indices: View<'_, u32>,
) -> Result<Buffer<T>, Error> {
    let mut gathered = device.zeroed(indices.len())?;
    device.launch::<gather_one<T>>(indices.len(), (values, indices, gathered.view_mut()))?;
    Ok(gathered)
}

/// The kernels that [`gather`] launches.
pub fn gather_kernels<T: Plain>() -> Vec<KernelHandle> {
    vec![KernelHandle::of::<gather_one<T>>()]
}
