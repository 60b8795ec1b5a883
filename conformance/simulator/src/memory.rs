//! Every access of a running kernel goes through [`Memory::request`], which checks and counts it.

use crate::fault::{Fault, Rival};
use crate::heap::{Heap, Tracked};
use crate::printing::Printer;
use crate::races::{Agent, Clock, Meeting};
use crate::traffic::Traffic;
use isokern_runtime::Counts;
use std::fmt;

/// A kind of memory. In a generic address, each but the first has its number above the low 32 bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Space {
    Global,
    Shared,
    Stack,
    Arguments,
    /// Where [`Printer`] takes what is printed.
    Console,
}

impl Space {
    pub const fn base(self) -> u64 {
        (self as u64) << 32
    }

    #[inline]
    fn of(address: u64) -> Self {
        match address >> 32 {
            1 => Self::Shared,
            2 => Self::Stack,
            3 => Self::Arguments,
            4 => Self::Console,
            _ => Self::Global,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Access {
    Read,
    Write,
    AtomicRead,
    AtomicWrite,
    /// An atomic that reads and writes.
    Update,
}

impl Access {
    pub fn is_atomic(self) -> bool {
        !matches!(self, Self::Read | Self::Write)
    }
}

/// What one instruction asks of memory.
pub(crate) struct Request<'a> {
    pub access: Access,
    pub bytes: usize,
    pub alignment: u64,
    /// One bit for each lane that takes part.
    pub active: u64,
    /// Generic addresses, by lane.
    pub addresses: &'a [u64],
}

/// The threads of one warp, as memory sees them.
#[derive(Default)]
pub(crate) struct Threads {
    pub first: u32,
    /// Whether the hardware keeps their accesses in the order of the program.
    pub in_lockstep: bool,
    pub stack_size: usize,
    /// That of each lane in turn.
    pub stacks: Vec<u8>,
    /// By lane, unless they are in lockstep.
    pub meetings: [Meeting; 32],
}

/// All that the warps of a launch share.
pub(crate) struct Memory<'a> {
    pub heap: &'a mut Heap,
    pub shared: Tracked,
    pub may_read_unwritten: bool,
    pub arguments: Vec<u8>,
    pub clock: Clock,
    pub counts: Counts,
    /// Only if the device is profiled, since it takes time.
    pub traffic: Option<Traffic>,
    pub printer: Printer,
    /// The first race in global memory, which does not stop the launch.
    pub race: Option<Fault>,
}

impl Memory<'_> {
    /// Calls `transfer` with the bytes of each active lane in turn.
    #[inline]
    pub fn request(
        &mut self,
        request: &Request<'_>,
        threads: &mut Threads,
        mut transfer: impl FnMut(usize, &mut [u8]),
    ) -> Result<(), Fault> {
        let &Request { access, bytes, alignment, .. } = request;
        for lane in lanes(request.active) {
            let (address, thread) = (request.addresses[lane], threads.first + lane as u32);
            let (space, low) = (Space::of(address), address as u32 as usize);
            let outside = || {
                let address = if space == Space::Global { address } else { low as u64 };
                Fault::OutOfBounds { thread, access, bytes, space, address }
            };
            if address & (alignment - 1) != 0 {
                return Err(Fault::Misaligned { thread, access, bytes, address });
            }
            let (memory, offset) = match space {
                Space::Global => self.heap.find(address).ok_or_else(outside)?,
                Space::Shared => (&mut self.shared, low),
                Space::Stack | Space::Arguments => {
                    let own = match space {
                        Space::Stack => {
                            &mut threads.stacks[lane * threads.stack_size..][..threads.stack_size]
                        }
                        _ => &mut self.arguments[..],
                    };
                    transfer(lane, own.get_mut(low..low + bytes).ok_or_else(outside)?);
                    continue;
                }
                Space::Console => {
                    let mut word = [0; 8];
                    transfer(lane, word.get_mut(..bytes).ok_or_else(outside)?);
                    self.printer.take(thread, low, u64::from_le_bytes(word), self.heap);
                    continue;
                }
            };
            let place = memory.bytes.get_mut(offset..offset + bytes).ok_or_else(outside)?;
            let id = if threads.in_lockstep { threads.first } else { thread } as u16;
            let agent = Agent { id, meeting: threads.meetings[lane % 32] };
            let found = memory.history.note(offset, bytes, access, agent, self.clock);
            let reads = !matches!(access, Access::Write | Access::AtomicWrite);
            if found.is_unwritten && space == Space::Shared && reads && !self.may_read_unwritten {
                return Err(Fault::Uninitialised { thread, offset });
            }
            // It does no harm if several threads write one value.
            let before = (found.write.is_some() && access == Access::Write).then(|| place.to_vec());
            transfer(lane, place);
            let write = found.write.filter(|_| before.is_none_or(|before| before != place));
            // Each block has shared memory of its own.
            let rival = write.into_iter().chain(found.read);
            let mut rival =
                rival.filter(|it| space == Space::Global || matches!(it, Rival::Thread));
            if let Some(rival) = rival.next() {
                let race = Fault::Race { thread, access, space, offset, rival };
                if space != Space::Global {
                    return Err(race);
                }
                self.race.get_or_insert(race);
            }
        }
        if let Some(traffic) = &mut self.traffic {
            let within = |space| {
                let all = lanes(request.active).map(|lane| (lane, request.addresses[lane]));
                all.filter(move |&(_, address)| Space::of(address) == space)
            };
            traffic.global(within(Space::Global), bytes, &mut self.counts);
            traffic.shared(within(Space::Shared), bytes, &mut self.counts);
        }
        Ok(())
    }
}

/// The lanes whose bits are set, from the lowest.
#[inline]
pub(crate) fn lanes(mut active: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (active != 0).then(|| active.trailing_zeros() as usize)?;
        active &= active - 1;
        Some(lane)
    })
}

/// A little-endian number of up to 8 bytes.
#[inline]
pub(crate) fn load(bytes: &[u8]) -> u64 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        _ => bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)),
    }
}

#[inline]
pub(crate) fn store(bytes: &mut [u8], value: u64) {
    let all = value.to_le_bytes();
    match bytes.len() {
        4 => bytes.copy_from_slice(&all[..4]),
        len => bytes.copy_from_slice(&all[..len]),
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Global | Self::Console => "global memory",
            Self::Shared => "shared memory",
            Self::Stack => "stack",
            Self::Arguments => "arguments",
        })
    }
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Read | Self::AtomicRead => "reads",
            Self::Write | Self::AtomicWrite => "writes",
            Self::Update => "updates",
        })
    }
}
