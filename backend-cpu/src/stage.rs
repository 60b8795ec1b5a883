//! A loop over items that LLVM can vectorise, though their arguments are structs or matrix columns.
//!
//! Structs would need gathers, and LLVM cannot tell that the columns of a matrix do not overlap. So
//! the rows of a batch of items are copied to a *stage* on the stack, which has a run of lanes for each
//! entry. Each item gets a private copy from its lane, which ends up in vector registers.
//!
//! Results go to a second half of the stage. In place, an early return would make them masked stores,
//! which take AMD's processors as long as all the arithmetic.

use crate::entry::Aligned;
use crate::panics::Witness;
use isokern_core::__private::{Bound, NativeLoop, Row, Stager, TILE, UnitKind, transpose_tile};
use isokern_core::{Argument, Kernel, Unit};
use std::mem::MaybeUninit;
use std::ops::Range;

/// The items of a batch. The loop takes only whole ones.
pub(crate) const LANES: usize = 64;

/// For all rows of one item. Each half of the stage then fills the first cache.
const MOST_BYTES: usize = 512;

const CACHE_LINE: usize = 64;

/// A processor follows only so many streams by itself. A column is asked for this many items early.
const AHEAD: usize = 128;

#[inline(always)]
fn prefetch(address: *const u8) {
    // SAFETY: it reads nothing, and an empty slice may lie anywhere but at 0.
    isokern_core::prefetch(unsafe { std::slice::from_raw_parts(address, 0) }, 0);
}

pub(crate) struct Staged;

impl Staged {
    pub const fn suits<K: Kernel>() -> bool {
        let has_no_state = matches!(K::Unit::KIND, UnitKind::Item) && size_of::<K::Shared>() == 0;
        cfg!(target_arch = "x86_64")
            && has_no_state
            && matches!(K::Args::STAGED_BYTES, 1..=MOST_BYTES)
    }
}

impl NativeLoop for Staged {
    #[inline(always)]
    unsafe fn run<K: Kernel>(bound: *const (), units: Range<usize>, count: usize) {
        // SAFETY: `bound` points to the bound arguments of `K`.
        let bound = unsafe { bound.cast::<Bound<'_, K>>().read() };
        let mut stage = Aligned(MaybeUninit::<[[u8; LANES]; 2 * MOST_BYTES]>::uninit());
        let stage = stage.0.as_mut_ptr().cast::<u8>();
        // The arguments of an item that has been run are made again only to learn where they lie.
        macro_rules! show {
            ($index:expr, $step:expr) => {{
                let mut args = K::Args::part(&bound, $index);
                args.stage(&mut Walk { stage, half: K::Args::STAGED_BYTES, at: 0, step: $step });
                args
            }};
        }
        for first in units.step_by(LANES) {
            // SAFETY: the batch's items exist and are this call's alone, no two sets of arguments of
            // one item live at once, and the stage and the copy have room for all rows.
            unsafe {
                let witness = Witness(first);
                show!(first, Step::Load);
                witness.dismiss();
                for lane in 0..LANES {
                    let mut copy = Aligned(MaybeUninit::<[u8; MOST_BYTES]>::uninit());
                    let (index, copy) = (first + lane, copy.0.as_mut_ptr().cast());
                    let witness = Witness(index);
                    let args = show!(index, Step::Take { lane, copy });
                    K::run(K::Unit::at(index, count), &mut *std::ptr::dangling_mut(), args);
                    show!(index, Step::Return { lane, copy });
                    witness.dismiss();
                }
                show!(first, Step::Store);
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Step {
    /// From memory to the stage, for the batch that starts with this item.
    Load,
    /// From a lane to the item's copy.
    Take {
        lane: usize,
        copy: *mut u8,
    },
    Return {
        lane: usize,
        copy: *mut u8,
    },
    Store,
}

struct Walk {
    stage: *mut u8,
    /// The room of all rows.
    half: usize,
    /// The room of the rows so far.
    at: usize,
    step: Step,
}

impl Stager for Walk {
    #[inline(always)]
    fn visit(&mut self, row: Row) -> Option<*mut u8> {
        let at = self.at;
        self.at += Row::room(row.entries * row.entry_size);
        // SAFETY: `run` has room for each row in both halves and in the copy, and a whole batch of items
        // from the first on.
        unsafe {
            let (stage, results) =
                (self.stage.add(at * LANES), self.stage.add((self.half + at) * LANES));
            match self.step {
                Step::Load => move_batch::<true>(row, stage),
                Step::Take { lane, copy } => {
                    move_lane::<true>(row, stage, lane, copy.add(at));
                    return Some(copy.add(at));
                }
                Step::Return { lane, copy } if row.is_mutable => {
                    move_lane::<false>(row, results, lane, copy.add(at))
                }
                Step::Store if row.is_mutable => move_batch::<false>(row, results),
                Step::Return { .. } | Step::Store => {}
            }
        }
        None
    }
}

/// # Safety
/// The row is the first of a batch, and the stage has room for all.
#[inline(always)]
unsafe fn move_batch<const INWARD: bool>(row: Row, stage: *mut u8) {
    let Row { entries, entry_size, .. } = row;
    // A reference reaches only its own item, so the address is taken for one in the whole buffer.
    let start = std::ptr::with_exposed_provenance_mut::<u8>(row.start.addr());
    let lanes = |entry: usize| stage.wrapping_add(entry * entry_size * LANES);
    if let Some(stride) = row.stride {
        for entry in 0..entries {
            let column = start.wrapping_add(entry * stride);
            let (from, to) = if INWARD { (column, lanes(entry)) } else { (lanes(entry), column) };
            for line in (0..entry_size * LANES).step_by(CACHE_LINE) {
                if INWARD {
                    prefetch(column.wrapping_add(line + AHEAD * entry_size));
                }
                // SAFETY: both have an entry for each lane.
                unsafe {
                    from.add(line)
                        .cast::<MaybeUninit<[u8; CACHE_LINE]>>()
                        .copy_to_nonoverlapping(to.add(line).cast(), 1)
                };
            }
        }
        return;
    }
    for first in (0..LANES).step_by(TILE) {
        // The last tile overlaps the one before it.
        for entry in (0..entries).step_by(TILE).map(|entry| entry.min(entries - TILE)) {
            let of_item =
                |item: usize| start.wrapping_add(((first + item) * entries + entry) * entry_size);
            let of_entry = |next: usize| lanes(entry + next).wrapping_add(first * entry_size);
            // SAFETY: a struct has more words than a tile, and those of both sides exist.
            unsafe {
                if INWARD {
                    transpose_tile(|it| of_item(it), of_entry);
                } else {
                    transpose_tile(|it| of_entry(it), of_item);
                }
            }
        }
    }
}

/// Spelt out, since the copy stays in registers only if every place in it is a constant.
///
/// # Safety
/// The stage and the copy have room for the row.
#[inline(always)]
unsafe fn move_lane<const INWARD: bool>(row: Row, stage: *mut u8, lane: usize, copy: *mut u8) {
    #[inline(always)]
    unsafe fn move_entry<T, const INWARD: bool>(
        entry: usize,
        stage: *mut u8,
        lane: usize,
        copy: *mut u8,
    ) {
        // SAFETY: both have the entry, at a multiple of its size.
        unsafe {
            let (staged, own) = (
                stage.cast::<MaybeUninit<T>>().add(entry * LANES + lane),
                copy.cast::<MaybeUninit<T>>().add(entry),
            );
            if INWARD { own.write(staged.read()) } else { staged.write(own.read()) }
        }
    }

    macro_rules! from {
        ($first:expr;) => {
            match row.entry_size {
                _ if $first >= row.entries => return,
                // SAFETY: the entry is one of the row's.
                4 => unsafe { move_entry::<u32, INWARD>($first, stage, lane, copy) },
                // SAFETY: the entry is one of the row's.
                _ => unsafe { move_entry::<u64, INWARD>($first, stage, lane, copy) },
            }
        };
        ($first:expr; $half:literal $($rest:literal)*) => {
            from!($first; $($rest)*);
            from!($first + $half; $($rest)*);
        };
    }
    from!(0; 64 32 16 8 4 2 1);
}
