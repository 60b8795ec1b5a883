//! Ranks the keys of a tile by digit, with ballots. Here a *warp* is 32 threads on any device.
//!
//! Each warp counts its own keys, which gives each its rank among the warp's keys of its digit. A scan
//! of those counts then tells where each warp's keys of each digit start in the sorted tile.
//!
//! Indices are reduced to their arrays' lengths rather than checked, since in a kernel with checks each
//! warp function costs a vote.

use crate::prelude::*;

pub(super) const DIGIT_BITS: u32 = 8;
pub(super) const DIGITS: usize = 1 << DIGIT_BITS;
/// Any further threads of a block only keep step.
pub(super) const THREADS: usize = 256;
pub(super) const LANES: usize = 32;
const WARPS: usize = THREADS / LANES;

#[derive(Clone, Copy, DeviceType)]
pub(super) struct Ranking {
    /// By warp and digit: how many keys, and after the scan, the slot of the first.
    counts: [u32; WARPS * DIGITS],
    /// The place in the output of each digit's next key.
    pub next: [u32; DIGITS],
    /// What leads from a slot of the sorted tile to its place, by digit.
    shifts: [u32; DIGITS],
    warp_totals: [u32; WARPS],
    /// Each thread's digit, where there are no ballots.
    posted: [u8; THREADS],
}

/// The threads that work.
#[gpu_d]
pub(super) fn team(thread: Thread) -> usize {
    thread.count().clamp(1, THREADS)
}

/// How many of them are in this thread's warp.
#[gpu_d]
pub(super) fn lanes(thread: Thread) -> usize {
    let first = thread.index() / LANES * LANES;
    if thread.count() == THREADS { LANES } else { LANES.min(team(thread).saturating_sub(first)) }
}

#[gpu_d]
fn counter(thread: Thread, digit: usize) -> usize {
    (thread.index() / LANES * DIGITS + digit % DIGITS) % (WARPS * DIGITS)
}

#[gpu_d]
impl Ranking {
    /// Counts one key of each thread, and gives its rank among its warp's so far of that digit.
    pub fn count(&mut self, thread: Thread, digit: usize) -> u32 {
        let lane = thread.index() % LANES;
        let peers = self.peers(thread, digit);
        let below = (peers & !(u32::MAX << lane)).count_ones();
        let leader = 31u32.wrapping_sub(peers.leading_zeros()) as usize % LANES;
        let mut earlier = 0;
        if lane == leader && lanes(thread) > 0 {
            earlier = thread.scatter(&mut self.counts).fetch_add(counter(thread, digit), below + 1);
        }
        thread.shuffle(earlier, thread.lane() - lane + leader) + below
    }

    /// One bit for each thread of the warp that has the same digit.
    fn peers(&mut self, thread: Thread, digit: usize) -> u32 {
        let mut others = !u32::MAX.checked_shr((LANES - lanes(thread)) as u32).unwrap_or(0);
        if thread.has_warps() {
            for bit in 0..DIGIT_BITS {
                let own = (digit as i32) << (31 - bit) >> 31;
                others |= (thread.ballot(own != 0) >> (thread.lane() & LANES)) as u32 ^ own as u32;
            }
        } else {
            if thread.index() < THREADS {
                self.posted[thread.index()] = digit as u8;
            }
            thread.barrier();
            for lane in 0..LANES {
                let posted = self.posted[(thread.index() / LANES * LANES + lane) % THREADS];
                others |= u32::from(posted != digit as u8) << lane;
            }
            thread.barrier();
        }
        !others
    }

    /// Turns the counts into slots, and moves `next` past the tile.
    pub fn scan(&mut self, thread: Thread) {
        let each = DIGITS.div_ceil(team(thread));
        let own = || (0..each).map(|step| thread.index() * each + step).filter(|&it| it < DIGITS);
        thread.barrier();
        let mut total = 0;
        for digit in own() {
            total += (0..WARPS)
                .map(|warp| self.counts[(warp * DIGITS + digit) % (WARPS * DIGITS)])
                .sum::<u32>();
        }
        let through = thread.warp_scan(total, |earlier, later| earlier + later);
        if thread.lane() + 1 == thread.lane_count() && thread.warp_index() < WARPS {
            self.warp_totals[thread.warp_index() % WARPS] = through;
        }
        thread.barrier();
        let mut slot = through - total;
        for warp in 0..WARPS {
            slot += if warp < thread.warp_index() { self.warp_totals[warp] } else { 0 };
        }
        for digit in own() {
            let shift = self.next[digit % DIGITS].wrapping_sub(slot);
            for warp in 0..WARPS {
                let count = &mut self.counts[(warp * DIGITS + digit) % (WARPS * DIGITS)];
                (*count, slot) = (slot, slot + *count);
            }
            (self.shifts[digit % DIGITS], self.next[digit % DIGITS]) =
                (shift, shift.wrapping_add(slot));
        }
        thread.barrier();
    }

    /// After the scan, where a key of this thread's lies in the sorted tile.
    pub fn slot(&self, thread: Thread, digit: usize, rank: u32) -> usize {
        (self.counts[counter(thread, digit)] + rank) as usize
    }

    /// Where that slot lies in the output.
    pub fn place(&self, digit: usize, slot: usize) -> usize {
        self.shifts[digit % DIGITS].wrapping_add(slot as u32) as usize
    }

    /// Readies the counts for the next tile, once no thread needs its slots.
    pub fn clear(&mut self, thread: Thread) {
        for round in 0..(WARPS * DIGITS).div_ceil(team(thread)) {
            let index = round * team(thread) + thread.index();
            if index < WARPS * DIGITS {
                self.counts[index] = 0;
            }
        }
    }
}
