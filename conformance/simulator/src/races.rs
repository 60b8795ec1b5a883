//! Finds two accesses to one byte that nothing puts in order, unless both read or both are atomic.
//!
//! Blocks run one after another, and each barrier of a block or of some lanes starts a new *interval*.
//! Every word remembers its last write and its last read, with their intervals. So a race that is
//! reported is real, but one behind a later access to the same word may be missed.

use crate::fault::Rival;
use crate::memory::Access;

/// The numbers of some intervals. They only grow, so an old record needs no clearing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Clock {
    /// The first of this launch.
    pub launch: u32,
    /// The first of this block.
    pub block: u32,
    /// The first since the block's last barrier.
    pub barrier: u32,
    pub now: u32,
}

/// A thread, or a warp whose lanes keep in step.
#[derive(Clone, Copy)]
pub(crate) struct Agent {
    pub id: u16,
    pub meeting: Meeting,
}

/// The last barrier that a thread passed with some lanes of its warp.
#[derive(Clone, Copy, Default)]
pub(crate) struct Meeting {
    /// The interval that it started.
    pub interval: u32,
    pub lanes: u32,
}

impl Agent {
    fn comes_after(self, record: Record) -> bool {
        let was_there =
            record.agent / 32 == self.id / 32 && self.meeting.lanes >> (record.agent % 32) & 1 == 1;
        record.agent == self.id || was_there && record.interval < self.meeting.interval
    }
}

/// One record for each four bytes. Zeros mean that nothing has happened, and cost no memory.
#[derive(Default)]
pub(crate) struct History(Vec<[u64; 2]>);

#[derive(Clone, Copy)]
struct Record {
    interval: u32,
    agent: u16,
    /// One bit for each byte of the word, as are the next two.
    bytes: u8,
    /// Of a write: the bytes if it was atomic. Of a read: those that several agents have read in
    /// its interval.
    marked: u8,
    /// Of a write: all that this block has written. Of a read: those that other blocks have read.
    earlier: u8,
}

impl Record {
    fn from(bits: u64) -> Self {
        let nibble = |at: u32| (bits >> at) as u8 & 15;
        let (interval, agent) = (bits as u32, (bits >> 32) as u16);
        Self { interval, agent, bytes: nibble(48), marked: nibble(52), earlier: nibble(56) }
    }

    fn bits(self) -> u64 {
        let [bytes, marked, earlier] = [self.bytes, self.marked, self.earlier].map(u64::from);
        u64::from(self.interval)
            | u64::from(self.agent) << 32
            | bytes << 48
            | marked << 52
            | earlier << 56
    }

    fn rival(self, clock: Clock, agent: Agent, bytes: u8) -> Option<Rival> {
        if self.bytes & bytes == 0 || self.interval < clock.launch {
            None
        } else if self.interval < clock.block {
            Some(Rival::Block)
        } else {
            (self.interval >= clock.barrier && !agent.comes_after(self)).then_some(Rival::Thread)
        }
    }
}

/// What an access met.
#[derive(Default)]
pub(crate) struct Findings {
    pub write: Option<Rival>,
    pub read: Option<Rival>,
    /// Whether this block has written none of the bytes of some word.
    pub is_unwritten: bool,
}

impl History {
    pub fn new(bytes: usize) -> Self {
        Self(vec![[0; 2]; bytes.div_ceil(4)])
    }

    #[inline]
    pub fn note(
        &mut self,
        start: usize,
        len: usize,
        access: Access,
        agent: Agent,
        clock: Clock,
    ) -> Findings {
        let mut findings = Findings::default();
        for word in start / 4..(start + len).div_ceil(4) {
            let (first, end) = (start.saturating_sub(4 * word), (start + len - 4 * word).min(4));
            let bytes = (1_u8 << end) - (1 << first);
            let [write, read] = self.0[word].map(Record::from);
            let written = if write.interval >= clock.block { write.earlier } else { 0 };
            let plain = if access.is_atomic() { bytes & !write.marked } else { bytes };
            findings.write = findings.write.or(write.rival(clock, agent, plain));
            findings.is_unwritten |= written & bytes == 0;

            let is_current = |record: Record| record.interval == clock.now;
            let own =
                |it: Record| if is_current(it) && it.agent == agent.id { it.bytes } else { 0 };
            let by_several = if is_current(read) { read.marked } else { 0 };
            let by_other_blocks = match read.interval {
                interval if interval < clock.launch => 0,
                interval if interval < clock.block => read.earlier | read.bytes,
                _ => read.earlier,
            };
            let new = Record { interval: clock.now, agent: agent.id, bytes, marked: 0, earlier: 0 };
            match access {
                Access::Read => {
                    let twice = if is_current(read) && read.agent != agent.id {
                        read.bytes & bytes
                    } else {
                        0
                    };
                    let (bytes, marked) = (bytes | own(read), by_several | twice);
                    self.0[word][1] =
                        Record { bytes, marked, earlier: by_other_blocks, ..new }.bits();
                }
                Access::AtomicRead => {}
                Access::Write | Access::AtomicWrite | Access::Update => {
                    findings.read = (findings.read.or(read.rival(clock, agent, bytes)))
                        .or((by_other_blocks & bytes != 0).then_some(Rival::Block))
                        .or((by_several & bytes != 0).then_some(Rival::Thread));
                    let kept = own(write) & !bytes;
                    let marked = write.marked & kept | if access.is_atomic() { bytes } else { 0 };
                    let record =
                        Record { bytes: bytes | kept, marked, earlier: written | bytes, ..new };
                    self.0[word][0] = record.bits();
                }
            }
        }
        findings
    }
}
