//! The one-to-many association: a list of values for each key, all in one array.

use core::marker::PhantomData;

use crate::{Arguments, DeviceType, Plain, ViewMut, gpu_hd};

/// The type of a `#[soa(lists)]` member: `KEYS` lists, of at most `CAPACITY` integers in all.
///
/// Its bytes are `KEYS + 1` offsets of `u32`, one unused word, and the content. It is never a
/// value; views show it as [`Lists`].
pub struct OneToMany<I, const KEYS: usize, const CAPACITY: usize>(PhantomData<I>);

#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "a `#[soa(lists)]` member must be a `OneToMany` of integers, not `{Self}`"
)]
pub trait Association {
    type Value: Plain;

    const KEYS: usize;
    const CAPACITY: usize;
    /// After the offsets and the word that CMSSW's prefix sum uses as scratch.
    const CONTENT_OFFSET: usize =
        (size_of::<u32>() * (Self::KEYS + 2)).next_multiple_of(align_of::<Self::Value>());
}

impl<I: Plain + Ord, const KEYS: usize, const CAPACITY: usize> Association
    for OneToMany<I, KEYS, CAPACITY>
{
    type Value = I;

    const KEYS: usize = KEYS;
    const CAPACITY: usize = CAPACITY;
}

/// An association, for reading. Key `k` owns `content[offsets[k]..offsets[k + 1]]`.
///
/// The two arrays may be a member of a layout or buffers of their own, sized at run time.
#[derive(Clone, Copy, DeviceType, Arguments)]
pub struct Lists<'a, I: Plain> {
    /// One more than there are keys.
    pub offsets: &'a [u32],
    /// Every list, and then unused room.
    pub content: &'a [I],
}

#[gpu_hd]
impl<'a, I: Plain> Lists<'a, I> {
    /// The number of keys.
    pub fn key_count(self) -> usize {
        self.offsets.len().saturating_sub(1)
    }

    /// The list of one key.
    #[track_caller]
    pub fn get(self, key: usize) -> &'a [I] {
        &self.content[self.offsets[key] as usize..self.offsets[key + 1] as usize]
    }

    /// All lists, one after another.
    #[track_caller]
    pub fn values(self) -> &'a [I] {
        &self.content[..self.offsets[self.key_count()] as usize]
    }
}

/// The arrays of an association, for writing on the host.
pub struct ListsMut<'a, I> {
    /// One more than there are keys.
    pub offsets: &'a mut [u32],
    /// Every list, and then unused room.
    pub content: &'a mut [I],
}

/// The arrays of an association on a device, lent for writing.
pub struct ListsParts<'a, I> {
    /// One more than there are keys.
    pub offsets: ViewMut<'a, u32>,
    /// Every list, and then unused room.
    pub content: ViewMut<'a, I>,
}
