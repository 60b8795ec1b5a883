//! Launches and views of several dimensions. The last index is the one that runs fastest.

use crate::argument::{Binder, Mismatch};
use crate::index::check_index;
use crate::{Argument, DeviceType, Plain, View, gpu_hd};
use core::marker::PhantomData;
use core::ops::Index;

/// Where an item or block lies in a launch of `N` dimensions. The host passes the shape, whose extents
/// multiply to the launch's size.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Position<'a, const N: usize> {
    indices: [usize; N],
    shape: [usize; N],
    /// Keeps it from being plain data, which the host would pass as it is.
    launch: PhantomData<&'a ()>,
}

#[gpu_hd]
impl<const N: usize> Position<'_, N> {
    /// Its index along each axis.
    pub fn indices(self) -> [usize; N] {
        self.indices
    }

    /// The extent of each axis.
    pub fn shape(self) -> [usize; N] {
        self.shape
    }

    /// The indices so many steps away, unless that is outside the shape.
    pub fn neighbour(self, steps: [isize; N]) -> Option<[usize; N]> {
        let (mut indices, mut is_inside) = (self.indices, true);
        for axis in 0..N {
            indices[axis] = indices[axis].wrapping_add(steps[axis] as usize);
            is_inside &= indices[axis] < self.shape[axis];
        }
        is_inside.then_some(indices)
    }
}

/// All of a view, indexed by `[usize; N]`. The host passes `(view, shape)`.
#[derive(Clone, Copy, DeviceType)]
pub struct Shaped<'a, T, const N: usize> {
    elements: &'a [T],
    shape: [usize; N],
}

#[gpu_hd]
impl<'a, T, const N: usize> Shaped<'a, T, N> {
    /// The extent of each axis.
    pub fn shape(&self) -> [usize; N] {
        self.shape
    }

    /// An element, unless an index is out of bounds.
    pub fn get(&self, indices: [usize; N]) -> Option<&'a T> {
        let is_inside = (0..N).all(|axis| indices[axis] < self.shape[axis]);
        // SAFETY: each index is in bounds.
        if is_inside { Some(unsafe { self.element(indices) }) } else { None }
    }

    /// # Safety
    /// Each index is below the extent of its axis.
    unsafe fn element(&self, indices: [usize; N]) -> &'a T {
        let mut flat = 0usize;
        for (index, extent) in indices.into_iter().zip(self.shape) {
            flat = flat.wrapping_mul(extent).wrapping_add(index);
        }
        // SAFETY: the extents multiply to the number of elements.
        unsafe { self.elements.get_unchecked(flat) }
    }
}

#[gpu_hd]
impl<T, const N: usize> Index<[usize; N]> for Shaped<'_, T, N> {
    type Output = T;

    #[track_caller]
    fn index(&self, indices: [usize; N]) -> &T {
        for (index, extent) in indices.into_iter().zip(self.shape) {
            check_index(index, extent);
        }
        // SAFETY: each index has just been checked.
        unsafe { self.element(indices) }
    }
}

fn require_cells(shape: &[usize], needed: usize) -> Result<(), Mismatch> {
    let cells = shape.iter().fold(1, |cells: usize, &extent| cells.saturating_mul(extent));
    if cells == needed && cells < usize::MAX {
        Ok(())
    } else {
        Err(Mismatch::Shape { cells, needed })
    }
}

// SAFETY: it holds no view.
#[gpu_hd]
unsafe impl<'a, const N: usize> Argument<'a> for Position<'a, N> {
    type Host = [usize; N];
    type Bound = [usize; N];

    #[host_only]
    fn bind(shape: [usize; N], binder: &mut dyn Binder) -> Result<[usize; N], Mismatch> {
        require_cells(&shape, binder.units()).map(|()| shape)
    }

    unsafe fn part(shape: &[usize; N], index: usize) -> Self {
        let (mut indices, mut rest) = ([0; N], index);
        for axis in (0..N).rev() {
            // No extent is 0 in a launch that runs, and the first needs no division.
            let extent = shape[axis].max(1);
            (indices[axis], rest) =
                if axis == 0 { (rest, 0) } else { (rest % extent, rest / extent) };
        }
        Self { indices, shape: *shape, launch: PhantomData }
    }
}

// SAFETY: it is only read, and `bind` checks its shape.
#[gpu_hd]
unsafe impl<'a, T: Plain, const N: usize> Argument<'a> for Shaped<'a, T, N> {
    type Host = (View<'a, T>, [usize; N]);
    type Bound = (<&'a [T] as Argument<'a>>::Bound, [usize; N]);

    #[host_only]
    fn bind((view, shape): Self::Host, binder: &mut dyn Binder) -> Result<Self::Bound, Mismatch> {
        let elements = <&[T]>::bind(view, binder)?;
        require_cells(&shape, view.len()).map(|()| (elements, shape))
    }

    unsafe fn part(bound: &Self::Bound, index: usize) -> Self {
        // SAFETY: the index is below the launch's count, and is taken once.
        let elements = unsafe { <&'a [T] as Argument<'a>>::part(&bound.0, index) };
        Self { elements, shape: bound.1 }
    }
}
