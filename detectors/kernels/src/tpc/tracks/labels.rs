use super::Hits;
use super::fitted::{TrackHits, is_good};
use core::ops::Range;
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

/// The hits whose labels are read side by side.
const BATCH: usize = 32;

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
    /// The label of its first vote, and a number that has the order of the votes.
    label: u64,
    first_vote: u64,
    votes: u64,
}

const NOBODY: Candidate = Candidate { particle: 0, label: NO_LABEL, first_vote: 0, votes: 0 };

/// One count of the votes for the particles from `first` to `last`. If they prove too many,
/// `last` comes down, and the rest are left to the next count.
#[derive(Clone, Copy, DeviceType)]
pub struct Ballot {
    candidates: [Candidate; BALLOT],
    len: usize,
    first: u64,
    last: u64,
}

/// The labels of one hit, from the one that it is voting with on.
#[derive(Clone, Copy, DeviceType)]
pub struct Voter {
    label: u64,
    next: u32,
    end: u32,
}

#[gpu_hd]
fn particle_of(label: u64) -> u64 {
    (label << FLAG_BITS).wrapping_mul(SCRAMBLE)
}

#[gpu_hd]
fn is_same_particle(a: u64, b: u64) -> bool {
    (a ^ b) << FLAG_BITS == 0
}

#[gpu_hd]
impl Ballot {
    /// Counts some votes for one particle.
    fn cast(&mut self, cast: Candidate) {
        if cast.particle < self.first || cast.particle > self.last {
            return;
        }
        for candidate in self.candidates[..self.len].iter_mut() {
            if candidate.particle == cast.particle {
                candidate.votes += cast.votes;
                if cast.first_vote < candidate.first_vote {
                    (candidate.label, candidate.first_vote) = (cast.label, cast.first_vote);
                }
                return;
            }
        }
        self.candidates[self.len] = cast;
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

#[gpu_d]
impl Labels<'_> {
    /// A track's clusters lie far apart, so each would cost two cache misses in turn.
    fn prefetch(&self, track: TrackHits<'_>) {
        for line in 0..track.clusters.len().div_ceil(STRIDE) {
            prefetch(track.clusters, line * STRIDE);
            prefetch(track.states, line * STRIDE);
        }
        for cluster in track.clusters.iter() {
            prefetch(self.offsets, *cluster as usize);
        }
        for cluster in track.clusters.iter() {
            if let Some(first) = self.offsets.get(*cluster as usize) {
                prefetch(self.labels, *first as usize);
            }
        }
    }

    /// Where the labels lie that a hit votes with.
    fn votes_of(&self, track: TrackHits<'_>, hit: usize) -> Range<u32> {
        let cluster = track.clusters[hit] as usize;
        match is_good(track.states[hit]) {
            true => self.offsets[cluster]..self.offsets[cluster + 1],
            false => 0..0,
        }
    }

    /// The first label and the votes for its particle, if those are half of all. Nothing can then
    /// beat it, which settles most tracks without a ballot.
    fn majority(
        &self,
        block: Block,
        dissent: &mut [u64; 1],
        track: TrackHits<'_>,
    ) -> Option<(u64, u64)> {
        let hits = track.clusters.len();
        let first =
            self.labels[(0..hits).find_map(|hit| self.votes_of(track, hit).next())? as usize];
        let others = block.atomics(dissent);
        let votes = block.sum(hits, |hit| {
            let (votes, mut agreeing) = (self.votes_of(track, hit), 0);
            for vote in votes.clone() {
                agreeing += u32::from(is_same_particle(self.labels[vote as usize], first));
            }
            if votes.start + agreeing < votes.end {
                others.add(0, (votes.end - votes.start - agreeing) as u64);
            }
            // A track has no more hits than this, so the sum does not wrap, and it is pure anyway.
            agreeing.min(u16::MAX as u32)
        }) as u64;
        (votes >= dissent[0]).then_some((first, votes))
    }

    /// Casts the votes of some hits from `first` on. Each round takes a label from each, and those
    /// that name one particle are cast together.
    fn vote(
        &self,
        block: Block,
        ballot: &mut Ballot,
        voters: &mut [Voter],
        track: TrackHits<'_>,
        first: usize,
    ) {
        block.for_each_mut(&mut *voters, |i, voter| {
            let votes = self.votes_of(track, first + i);
            (voter.next, voter.end) = (votes.start, votes.end);
        });
        for round in 0u32.. {
            let has_label = |voter: &Voter| round < voter.end.saturating_sub(voter.next);
            let mut uncast = block.mask(voters.len(), |i| has_label(&voters[i]));
            if uncast == 0 {
                return;
            }
            block.for_each_mut(&mut *voters, |_, voter| {
                if has_label(voter) {
                    voter.label = self.labels[(voter.next + round) as usize];
                }
            });
            while uncast != 0 {
                let earliest = uncast.trailing_zeros() as usize;
                let label = voters[earliest].label;
                let agreeing =
                    uncast & block.mask(voters.len(), |i| is_same_particle(voters[i].label, label));
                let first_vote = ((first + earliest) as u64) << 32 | round as u64;
                let votes = agreeing.count_ones() as u64;
                ballot.cast(Candidate { particle: particle_of(label), label, first_vote, votes });
                uncast ^= agreeing;
            }
        }
    }

    /// The particle with the most votes from a track's good hits. Of equals, the earliest wins.
    fn elect(
        &self,
        block: Block,
        (ballot, voters): (&mut Ballot, &mut [Voter; BATCH]),
        track: TrackHits<'_>,
    ) -> (u64, u64) {
        let hits = track.clusters.len();
        let mut winner = NOBODY;
        loop {
            (ballot.len, ballot.last) = (0, u64::MAX);
            for first in (0..hits).step_by(BATCH) {
                self.vote(block, ballot, &mut voters[..BATCH.min(hits - first)], track, first);
            }
            for candidate in ballot.candidates[..ballot.len].iter() {
                let is_earlier = candidate.first_vote < winner.first_vote;
                if candidate.votes > winner.votes || (candidate.votes == winner.votes && is_earlier)
                {
                    winner = *candidate;
                }
            }
            if ballot.last == u64::MAX {
                return (winner.label, winner.votes);
            }
            ballot.first = ballot.last + 1;
        }
    }
}

/// Labels one output track, which has `good_hits`.
#[kernel(block_size = 32)]
pub fn label(
    block: Block,
    #[shared] dissent: &mut [u64; 1],
    #[shared] ballot: &mut Ballot,
    #[shared] voters: &mut [Voter; BATCH],
    source: &u32,
    good_hits: &u16,
    hits: Hits<'_>,
    labels: Labels<'_>,
    label: &mut u64,
) {
    let track = hits.of(*source as usize);
    labels.prefetch(track);
    let (winner, votes) = labels
        .majority(block, dissent, track)
        .unwrap_or_else(|| labels.elect(block, (ballot, voters), track));
    let is_fake = (votes as f32) < MIN_PURITY * *good_hits as f32;
    *label = if is_fake { winner | FAKE } else { winner };
}
