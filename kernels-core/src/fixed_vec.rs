use crate::{DeviceType, gpu_hd};
use core::ops::{Index, IndexMut};
use core::{fmt, slice};

/// A vector with room for `N` values, and no heap. It can lie in a buffer.
///
/// ```
/// use isokern_core::FixedVec;
///
/// let mut neighbours = FixedVec::<u32, 2>::new();
/// neighbours.push(7);
/// neighbours.push(9);
/// assert_eq!(neighbours.try_push(4), Err(4));
/// assert_eq!(neighbours.as_slice(), [7, 9]);
/// ```
#[derive(Clone, Copy, DeviceType)]
pub struct FixedVec<T, const N: usize> {
    len: u32,
    values: [T; N],
}

#[gpu_hd]
impl<T: Copy + Default, const N: usize> FixedVec<T, N> {
    /// An empty one.
    pub fn new() -> Self {
        Self { len: 0, values: [T::default(); N] }
    }
}

#[gpu_hd]
impl<T: Copy, const N: usize> FixedVec<T, N> {
    /// How many values it holds.
    pub fn len(&self) -> usize {
        // The bound changes nothing, but shows the compiler that no index needs a check.
        N.min(self.len as usize)
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether it holds `N`.
    pub fn is_full(&self) -> bool {
        self.len() == N
    }

    /// Adds a value at the end. Fails the launch if there is no room.
    #[track_caller]
    pub fn push(&mut self, value: T) {
        assert!(self.try_push(value).is_ok(), "the vector is full: its capacity is {}", { N });
    }

    /// Adds a value at the end, or gives it back if there is no room.
    pub fn try_push(&mut self, value: T) -> Result<(), T> {
        let len = self.len();
        if len == N {
            return Err(value);
        }
        (self.values[len], self.len) = (value, len as u32 + 1);
        Ok(())
    }

    /// Removes the last value.
    pub fn pop(&mut self) -> Option<T> {
        let last = self.len().checked_sub(1)?;
        self.len = last as u32;
        Some(self.values[last])
    }

    /// Keeps at most the first `len` values.
    pub fn truncate(&mut self, len: usize) {
        self.len = len.min(self.len()) as u32;
    }

    /// Removes all values.
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// The values.
    pub fn as_slice(&self) -> &[T] {
        &self.values[..self.len()]
    }

    /// The values, to change or to sort.
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        let len = self.len();
        &mut self.values[..len]
    }

    /// The values in turn.
    pub fn iter(&self) -> slice::Iter<'_, T> {
        self.as_slice().iter()
    }
}

#[gpu_hd]
impl<T: Copy + Default, const N: usize> Default for FixedVec<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

#[gpu_hd]
impl<T: Copy, const N: usize> Index<usize> for FixedVec<T, N> {
    type Output = T;

    #[track_caller]
    fn index(&self, index: usize) -> &T {
        &self.as_slice()[index]
    }
}

#[gpu_hd]
impl<T: Copy, const N: usize> IndexMut<usize> for FixedVec<T, N> {
    #[track_caller]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.as_mut_slice()[index]
    }
}

#[gpu_hd]
impl<'a, T: Copy, const N: usize> IntoIterator for &'a FixedVec<T, N> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> slice::Iter<'a, T> {
        self.iter()
    }
}

#[gpu_hd]
impl<T: Copy + PartialEq, const N: usize> PartialEq for FixedVec<T, N> {
    fn eq(&self, other: &Self) -> bool {
        self.as_slice() == other.as_slice()
    }
}

impl<T: Copy + fmt::Debug, const N: usize> fmt::Debug for FixedVec<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_slice().fmt(f)
    }
}
