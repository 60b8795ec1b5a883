//! Fills and copies that stay on the device.

use super::Launcher;
use crate::prelude::*;
use crate::{Error, View, ViewMut};

/// Sets each element of `view` to `value`.
pub fn fill<'a, T: Plain>(
    on: impl Into<Launcher<'a>>,
    view: ViewMut<'_, T>,
    value: T,
) -> Result<(), Error> {
    on.into().launch::<fill_one<T>>(view.len(), (view, value))
}

/// Copies one view to another on the same device.
///
/// # Errors
/// If they differ in length.
pub fn copy<'a, T: Plain>(
    on: impl Into<Launcher<'a>>,
    from: View<'_, T>,
    to: ViewMut<'_, T>,
) -> Result<(), Error> {
    let mut on = on.into();
    if from.len() != to.len() {
        return Err(on.refusal(format!("cannot copy {} elements to {}", from.len(), to.len())));
    }
    on.launch::<copy_one<T>>(from.len(), (from, to))
}

/// A new buffer with the elements of `view`.
pub fn cloned<'a, T: Plain>(
    on: impl Into<Launcher<'a>>,
    view: View<'_, T>,
) -> Result<Buffer<T>, Error> {
    let on = on.into();
    // SAFETY: the copy writes each element.
    let mut clone = unsafe { on.uncleared(view.len())? };
    copy(on, view, clone.view_mut()).map(|()| clone)
}

#[kernel]
fn fill_one<T: Plain>(_: Item, element: &mut T, value: T) {
    *element = value;
}

#[kernel]
fn copy_one<T: Plain>(_: Item, from: &T, to: &mut T) {
    *to = *from;
}
