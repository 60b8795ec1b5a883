use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Enough to even out the load, few enough to cost nothing.
const MOST_PIECES: usize = 16;

/// A share of this many cheap items is over in microseconds. Its last pieces would take longer to
/// hand out than to run, so it has fewer.
const MAY_BE_BRIEF: Range<usize> = 1 << 13..1 << 17;

/// In a long launch each piece starts at a multiple of this, so that it starts on a cache line and
/// vectorises whole.
const PIECE_MULTIPLE: usize = 64;

/// One thread's part of a launch, on cache lines of its own. Any thread may take its next piece.
///
/// The pieces shrink evenly, so that the threads run out of work at nearly the same time.
#[repr(align(128))]
pub(crate) struct Share {
    next: AtomicUsize,
    positions: Range<usize>,
    /// A power of two, so that taking one needs no division.
    pieces: usize,
    multiple: usize,
}

impl Share {
    /// The part of `all` that thread number `thread` of `threads` starts on.
    pub fn new(all: &Range<usize>, thread: usize, threads: usize) -> Self {
        let (each, extra) = (all.len() / threads, all.len() % threads);
        let multiple = if each >= PIECE_MULTIPLE * PIECE_MULTIPLE { PIECE_MULTIPLE } else { 1 };
        let start_of_last = |shares: usize| cut(all, shares * each + shares.min(extra), multiple);
        let positions = start_of_last(threads - thread)..start_of_last(threads - thread - 1);
        let most = if MAY_BE_BRIEF.contains(&each) { MOST_PIECES / 2 } else { MOST_PIECES };
        let pieces = (2 * positions.len().min(most).next_power_of_two()).min(most);
        Self { next: AtomicUsize::new(0), positions, pieces, multiple }
    }

    /// How many times [`take`](Self::take) gives a piece.
    pub fn pieces(&self) -> usize {
        self.pieces
    }

    /// Positions that nobody has taken yet. In a short share, a piece may be empty.
    pub fn take(&self) -> Option<Range<usize>> {
        let left = self.pieces.checked_sub(self.next.fetch_add(1, Ordering::Relaxed))?;
        let start_of_last = |pieces: usize| {
            let scaled = self.positions.len() as u128 * pieces.pow(2) as u128;
            cut(&self.positions, (scaled >> (2 * self.pieces.ilog2())) as usize, self.multiple)
        };
        (left > 0).then(|| start_of_last(left)..start_of_last(left - 1))
    }
}

/// About `later` before the end of `range`: at one of its ends, or at a multiple.
fn cut(range: &Range<usize>, later: usize, multiple: usize) -> usize {
    if later == 0 { range.end } else { ((range.end - later) & !(multiple - 1)).max(range.start) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(all: &Range<usize>, threads: usize) -> Vec<Range<usize>> {
        let of_thread = |thread| {
            let share = Share::new(all, thread, threads);
            let pieces = Vec::from_iter(std::iter::from_fn(|| share.take()));
            assert_eq!(pieces.len(), share.pieces());
            pieces
        };
        (0..threads).flat_map(of_thread).collect()
    }

    #[test]
    fn the_pieces_cover_each_position_once() {
        for len in (1..70).chain([8191, 8192, 20_001, 300_007, usize::MAX - 5]) {
            for threads in [1, 2, 7, 64] {
                let end = pieces(&(5..5 + len), threads).into_iter().fold(5, |end, piece| {
                    assert!(piece.start == end && piece.end >= end, "{len}, {threads}: {piece:?}");
                    piece.end
                });
                assert_eq!(end, 5 + len);
            }
        }
    }

    #[test]
    fn long_shares_end_in_small_aligned_pieces() {
        let pieces = pieces(&(0..1_000_000), 2);
        assert!(pieces.iter().all(|piece| piece.start % PIECE_MULTIPLE == 0));
        assert!(pieces[MOST_PIECES - 1].len() < 2500);
    }

    #[test]
    fn a_few_blocks_are_taken_one_by_one() {
        assert!(pieces(&(0..14), 2).iter().all(|piece| piece.len() <= 1));
    }
}
