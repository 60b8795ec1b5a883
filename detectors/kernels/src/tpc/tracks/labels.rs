use super::Hits;
use isokern_core::{prefetch, prelude::*};

/// The label of a track that no simulated particle contributed to.
pub const NO_LABEL: u64 = u64::MAX;

const FAKE: u64 = 1 << 63;
/// The bits that do not tell particles apart.
const FLAG_BITS: u32 = 6;
/// A track is fake unless this part of its hits is one particle's.
const MIN_PURITY: f32 = 0.9;

/// The particles that one count of the votes can tell apart.
const BALLOT: usize = 32;
/// Any odd number maps particles one to one. This one, 2⁶⁴ over the golden ratio, also takes
/// consecutive ids far apart, so that no usual order of votes keeps displacing candidates.
const SCRAMBLE: u64 = 0x9E37_79B9_7F4A_7C15;

/// The hits whose clusters fill a cache line.
const STRIDE: usize = 16;

/// The Monte Carlo labels of all clusters.
#[derive(DeviceType, Arguments)]
pub struct Labels<'a> {
    /// Where each cluster's labels start, and then their number.
    pub offsets: &'a [u32],
    /// The labels.
    pub labels: &'a [u64],
}

#[derive(Clone, Copy, DeviceType)]
struct Candidate {
    particle: u64,
    /// The label of its first vote, and which vote that was.
    label: u64,
    first_vote: u64,
    votes: u64,
}

const NOBODY: Candidate = Candidate { particle: 0, label: NO_LABEL, first_vote: 0, votes: 0 };

/// One count of the votes for the particles from `first` to `last`. If they prove too many,
/// `last` comes down, and the rest are left to the next count.
#[derive(Clone, Copy, DeviceType)]
struct Ballot {
    candidates: [Candidate; BALLOT],
    len: usize,
    first: u64,
    last: u64,
}

#[gpu_hd]
impl Ballot {
    fn cast(&mut self, label: u64, vote: u64) {
        let particle = (label << FLAG_BITS).wrapping_mul(SCRAMBLE);
        if particle < self.first || particle > self.last {
            return;
        }
        for candidate in self.candidates[..self.len].iter_mut() {
            if candidate.particle == particle {
                candidate.votes += 1;
                return;
            }
        }
        self.candidates[self.len] = Candidate { particle, label, first_vote: vote, votes: 1 };
        self.len += 1;
        if self.len == BALLOT {
            self.put_off_highest();
        }
    }

    fn put_off_highest(&mut self) {
        let mut highest = 0;
        for index in 1..BALLOT {
            if self.candidates[index].particle > self.candidates[highest].particle {
                highest = index;
            }
        }
        self.last = self.candidates[highest].particle - 1;
        self.len -= 1;
        self.candidates[highest] = self.candidates[self.len];
    }
}

#[gpu_hd]
impl Labels<'_> {
    /// A track's clusters lie far apart, so each would cost two cache misses in turn.
    fn prefetch(&self, clusters: &[u32]) {
        for cluster in clusters.iter() {
            prefetch(self.offsets, *cluster as usize);
        }
        for cluster in clusters.iter() {
            if let Some(first) = self.offsets.get(*cluster as usize) {
                prefetch(self.labels, *first as usize);
            }
        }
    }

    /// The particle with the most votes from a track's good hits. Of equals, the earliest wins.
    fn elect(&self, hits: &Hits<'_>, track: usize) -> Candidate {
        let (start, end) = (hits.start(track), hits.end(track));
        for hit in (start..end).step_by(STRIDE) {
            prefetch(hits.cluster, hit);
            prefetch(hits.state, hit);
        }
        self.prefetch(&hits.cluster[start..end]);
        let mut winner = NOBODY;
        let mut ballot = Ballot { candidates: [NOBODY; BALLOT], len: 0, first: 0, last: u64::MAX };
        loop {
            let mut vote = 0;
            for hit in start..end {
                if hits.is_good(hit) {
                    let cluster = hits.cluster[hit] as usize;
                    for index in self.offsets[cluster]..self.offsets[cluster + 1] {
                        ballot.cast(self.labels[index as usize], vote);
                        vote += 1;
                    }
                }
            }
            for candidate in ballot.candidates[..ballot.len].iter() {
                let is_earlier = candidate.first_vote < winner.first_vote;
                if candidate.votes > winner.votes || (candidate.votes == winner.votes && is_earlier)
                {
                    winner = *candidate;
                }
            }
            if ballot.last == u64::MAX {
                return winner;
            }
            ballot.first = ballot.last + 1;
            ballot.last = u64::MAX;
            ballot.len = 0;
        }
    }
}

/// Labels one output track, which has `good_hits`.
// With larger blocks, NVIDIA's assembler spills a register to fit more of them.
#[kernel(block_size = 32)]
pub fn label(
    _item: Item,
    source: &u32,
    good_hits: &u16,
    hits: Hits<'_>,
    labels: Labels<'_>,
    label: &mut u64,
) {
    let winner = labels.elect(&hits, *source as usize);
    let is_fake = (winner.votes as f32) < MIN_PURITY * *good_hits as f32;
    *label = if is_fake { winner.label | FAKE } else { winner.label };
}
