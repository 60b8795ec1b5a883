//! Lets the CPU backend move each item's structs and matrices to where a loop can take one item in
//! each lane of a vector.

use crate::Plain;

/// LLVM itself takes a struct of up to this many words apart.
const MOST_INTERLEAVED: usize = 8;
const WORD: usize = 4;

/// The values of one argument that are one item's own.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Row {
    pub start: *mut u8,
    /// The number of entries, and the bytes of each: 4 or 8.
    pub entries: usize,
    pub entry_size: usize,
    /// For a matrix column, the bytes from one entry to the next, beside which the next item's lies.
    /// `None` for a struct, which the next item's follows.
    pub stride: Option<usize>,
    pub is_mutable: bool,
}

/// Is shown each [`Row`] of an item's arguments, in one order for all items.
#[doc(hidden)]
pub trait Stager {
    /// May give a copy to use in its place, aligned to 16, with no gaps between the entries.
    fn visit(&mut self, row: Row) -> Option<*mut u8>;
}

impl Row {
    /// The bytes that a row of this many takes on a stage.
    pub const fn room(bytes: usize) -> usize {
        bytes.next_multiple_of(16)
    }

    /// 0 if the type is better left where it is.
    pub(crate) const fn room_for_struct<T>() -> usize {
        let is_wide = size_of::<T>()
            > MOST_INTERLEAVED * if align_of::<T>() > WORD { 2 * WORD } else { WORD };
        if is_wide && size_of::<T>().is_multiple_of(WORD) && align_of::<T>() <= 16 {
            Self::room(size_of::<T>())
        } else {
            0
        }
    }

    /// Where the item is to find the value.
    #[inline(always)]
    pub(crate) fn stage_struct<T: Plain>(
        value: *mut T,
        is_mutable: bool,
        stager: &mut impl Stager,
    ) -> *mut T {
        if const { Self::room_for_struct::<T>() == 0 } {
            return value;
        }
        let (start, entries) = (value.cast(), size_of::<T>() / WORD);
        stager
            .visit(Self { start, entries, entry_size: WORD, stride: None, is_mutable })
            .map_or(value, <*mut u8>::cast)
    }
}
