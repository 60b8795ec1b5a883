//! Runs one warp. Lanes that are at the same instruction form a *group*, and go on together.

use super::{Action, Edge, Exchange, Instruction, LANES, Module, Place, Register};
use crate::fault::Fault;
use crate::grid::{Barrier, Position, Warp};
use crate::lanewise::extend;
use crate::memory::{self, Memory, Request, Threads, lanes};
use crate::races::{Clock, Meeting};
use std::ops::Range;

type Row = [u64; LANES];

pub(super) struct State<'a> {
    module: &'a Module,
    registers: Vec<Row>,
    /// The lanes that have not ended.
    live: u32,
    /// Those of the kernel's own body.
    flow: Flow,
}

#[derive(Default)]
struct Flow {
    ready: Vec<Group>,
    /// Each is at a barrier or a warp function.
    waiting: Vec<Group>,
    /// Each has failed to swap a word, and may be waiting for a lock that another group holds.
    spinning: Vec<Group>,
}

#[derive(Clone, Copy)]
struct Group {
    at: Edge,
    lanes: u32,
}

/// Adds lanes to a list, and gives all that are then at their instruction.
fn join(groups: &mut Vec<Group>, at: Edge, lanes: u32) -> u32 {
    match groups.iter_mut().find(|group| group.at == at) {
        Some(group) => {
            group.lanes |= lanes;
            return group.lanes;
        }
        None if lanes != 0 => groups.push(Group { at, lanes }),
        None => {}
    }
    lanes
}

impl Flow {
    fn next(&mut self) -> Option<Group> {
        if self.ready.is_empty() {
            std::mem::swap(&mut self.ready, &mut self.spinning);
        }
        let lowest = (0..self.ready.len()).min_by_key(|&index| self.ready[index].at.rank)?;
        Some(self.ready.swap_remove(lowest))
    }

    fn starting(to: usize, lanes: u32) -> Self {
        Self { ready: vec![Group { at: Edge { to, rank: 0 }, lanes }], ..Self::default() }
    }
}

impl Warp for State<'_> {
    fn start(&mut self, Position { blocks, block, threads, first_thread, lanes }: Position) {
        let from = |first: u32| std::array::from_fn(|lane| u64::from(first) + lane as u64);
        let [block, threads, blocks] = [block, threads, blocks].map(|it| [it.into(); LANES]);
        self.registers[..super::SPECIAL.len()].copy_from_slice(&[
            from(first_thread),
            block,
            threads,
            blocks,
            from(0),
        ]);
        (self.live, self.flow) = (lanes as u32, Flow::starting(self.module.entry, lanes as u32));
    }

    fn run(
        &mut self,
        memory: &mut Memory<'_>,
        threads: &mut Threads,
        vote: bool,
    ) -> Result<Option<Barrier>, Fault> {
        let (code, mut flow) = (&self.module.code, std::mem::take(&mut self.flow));
        if let Some(Group { at, lanes }) = flow.waiting.pop() {
            if let Action::Barrier { vote: Some((result, _)) } = code[at.to].action {
                self.registers[result] = [vote.into(); LANES];
            }
            flow.ready.push(Group { at: code[at.to].next, lanes });
        }
        self.follow(&mut flow, true, memory, threads)?;
        let barrier = match flow.waiting[..] {
            [] => None,
            [Group { at, lanes }] if let Action::Barrier { vote } = code[at.to].action => {
                let vote = vote.is_some_and(|(_, vote)| self.ballot(vote) & lanes != 0);
                Some(Barrier { index: at.to, vote })
            }
            [Group { at, .. }, ..] => return Err(Fault::Deadlock.at(&code[at.to].text)),
        };
        self.flow = flow;
        Ok(barrier)
    }
}

impl<'a> State<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut registers = vec![[0; LANES]; module.registers];
        module.constants.iter().for_each(|&(register, value)| registers[register] = [value; LANES]);
        Self { module, registers, live: 0, flow: Flow::default() }
    }

    /// Runs a function, or the kernel's body, until each lane has left it or waits.
    fn follow(
        &mut self,
        flow: &mut Flow,
        is_kernel: bool,
        memory: &mut Memory<'_>,
        threads: &mut Threads,
    ) -> Result<(), Fault> {
        let code = &self.module.code;
        while let Some(Group { at: Edge { to: mut index, .. }, lanes: together }) = flow.next() {
            let start = index;
            loop {
                let Instruction { guard, action, next, ends_block, text } = &code[index];
                let active = match *guard {
                    Some((predicate, true)) => together & self.ballot(predicate),
                    Some((predicate, false)) => together & !self.ballot(predicate),
                    None => together,
                };
                let (here, mut stay) = (Edge { to: index, rank: 0 }, together & !active);
                match action {
                    _ if active == 0 => {}
                    Action::Branch { targets, choice: None } => {
                        join(&mut flow.ready, targets[0], active);
                    }
                    Action::Branch { targets, choice: Some(choice) } => {
                        for lane in lanes(active.into()) {
                            let target = targets.get(self.registers[*choice][lane] as u32 as usize);
                            join(
                                &mut flow.ready,
                                *target.ok_or_else(|| Fault::Trap.at(text))?,
                                1 << lane,
                            );
                        }
                    }
                    Action::Return if is_kernel => self.live &= !active,
                    Action::Return => {}
                    Action::Barrier { .. } | Action::Exchange { .. } => {
                        join(&mut flow.waiting, here, active);
                    }
                    _ => {
                        let spinning = self
                            .execute(action, active, memory, threads)
                            .map_err(|it| it.at(text))?;
                        if spinning != 0 {
                            join(&mut flow.spinning, *next, spinning);
                        }
                        stay = together & !spinning;
                    }
                }
                if stay != together || *ends_block {
                    join(&mut flow.ready, *next, stay);
                    break;
                }
                index += 1;
            }
            memory.counts.instructions += (index + 1 - start) as u64;
            memory.counts.active_lanes +=
                (index + 1 - start) as u64 * u64::from(together.count_ones());
            self.exchange_where_all_wait(flow, &mut memory.clock, threads);
        }
        Ok(())
    }

    /// Gives the lanes whose compare-and-swap failed.
    #[inline]
    fn execute(
        &mut self,
        action: &Action,
        active: u32,
        memory: &mut Memory<'_>,
        threads: &mut Threads,
    ) -> Result<u32, Fault> {
        let mut spinning = 0;
        match action {
            Action::Compute { operation, result, operands } => {
                let (mut results, len) = ([0; LANES], LANES - active.leading_zeros() as usize);
                (operation.run)(&mut results[..len], operands.map(|it| &self.registers[it][..]));
                self.write(*result, &results, active);
            }
            Action::Unpack { parts, bits, whole } => {
                let whole = self.registers[*whole];
                for (&part, place) in parts.iter().zip(0..) {
                    self.write(
                        part,
                        &whole.map(|it| extend(it >> (bits * place), *bits, false)),
                        active,
                    );
                }
            }
            Action::Load { place, is_signed, results } => {
                self.request(
                    place,
                    results.len(),
                    active,
                    memory,
                    threads,
                    |registers, lane, bytes| {
                        for (&result, element) in results.iter().zip(bytes.chunks(place.bytes)) {
                            registers[result][lane] =
                                extend(memory::load(element), 8 * place.bytes as u32, *is_signed);
                        }
                    },
                )?;
            }
            Action::Store { place, values } => {
                self.request(
                    place,
                    values.len(),
                    active,
                    memory,
                    threads,
                    |registers, lane, bytes| {
                        for (&value, element) in values.iter().zip(bytes.chunks_mut(place.bytes)) {
                            memory::store(element, registers[value][lane]);
                        }
                    },
                )?;
            }
            Action::Atomic { place, operation, result, operands } => {
                self.request(place, 1, active, memory, threads, |registers, lane, bytes| {
                    let (old, [first, second]) =
                        (memory::load(bytes), operands.map(|it| registers[it][lane]));
                    memory::store(bytes, operation.once([old, first, second, 0]));
                    let is_swap = operation.operands.len() == 3;
                    spinning |=
                        u32::from(is_swap && old != extend(first, 8 * bytes.len() as u32, false))
                            << lane;
                    result.iter().for_each(|&result| registers[result][lane] = old);
                })?;
            }
            Action::Call { start, arguments, results } => {
                copy_in_stacks(threads, active, arguments);
                let mut flow = Flow::starting(*start, active);
                self.follow(&mut flow, false, memory, threads)?;
                if !flow.waiting.is_empty() {
                    return Err(Fault::unknown("a barrier in a function that is not inlined"));
                }
                copy_in_stacks(threads, active, results);
            }
            Action::Trap => return Err(Fault::Trap),
            Action::Nothing
            | Action::Branch { .. }
            | Action::Return
            | Action::Barrier { .. }
            | Action::Exchange { .. } => {}
        }
        Ok(spinning)
    }

    fn request(
        &mut self,
        &Place { space, access, base, offset, bytes }: &Place,
        elements: usize,
        active: u32,
        memory: &mut Memory<'_>,
        threads: &mut Threads,
        mut transfer: impl FnMut(&mut [Row], usize, &mut [u8]),
    ) -> Result<(), Fault> {
        let (start, kept) = space.map_or((0, u64::MAX), |it| (it.base(), u32::MAX.into()));
        let addresses = &self.registers[base].map(|base| start | base.wrapping_add(offset) & kept);
        let bytes = bytes * elements;
        let request =
            Request { access, bytes, alignment: bytes as u64, active: active.into(), addresses };
        memory.request(&request, threads, |lane, bytes| transfer(&mut self.registers, lane, bytes))
    }

    /// Does each warp function that all its members have reached.
    #[inline]
    fn exchange_where_all_wait(
        &mut self,
        flow: &mut Flow,
        clock: &mut Clock,
        threads: &mut Threads,
    ) {
        let Flow { waiting, ready, .. } = flow;
        waiting.retain(|&Group { at, lanes: there }| {
            let instruction = &self.module.code[at.to];
            let Action::Exchange { exchange, members } = &instruction.action else {
                return true;
            };
            let members = self.registers[*members].map(|it| it as u32 & self.live);
            if lanes(there.into()).any(|lane| members[lane] & !there != 0) {
                return true;
            }
            match exchange {
                Exchange::Barrier => {
                    clock.now += 1;
                    for lane in lanes(there.into()) {
                        threads.meetings[lane] =
                            Meeting { interval: clock.now, lanes: members[lane] };
                    }
                }
                Exchange::Vote { operation, result, vote } => {
                    let votes = self.ballot(*vote);
                    let outcome = |it: u32| operation.once([(votes & it).into(), it.into(), 0, 0]);
                    self.write(*result, &members.map(outcome), there);
                }
                Exchange::Shuffle { source, operands, in_range, result, value } => {
                    let [operand, limits] =
                        operands.map(|it| self.registers[it].map(|it| it as u32));
                    let sources: [_; LANES] = std::array::from_fn(|lane| {
                        source(lane as u32, operand[lane], limits[lane])
                    });
                    let values = self.registers[*value];
                    in_range.iter().for_each(|&it| {
                        self.write(it, &sources.map(|it| it.is_some().into()), there)
                    });
                    // What a lane gets from one that takes no part is undefined.
                    let results = std::array::from_fn(|lane| match sources[lane] {
                        Some(source) if there >> source & 1 == 0 => 0xA5A5_A5A5,
                        source => values[source.map_or(lane, |it| it as usize)],
                    });
                    self.write(*result, &results, there);
                }
            }
            join(ready, instruction.next, there);
            false
        });
    }

    #[inline]
    fn ballot(&self, predicate: Register) -> u32 {
        self.registers[predicate].iter().rev().fold(0, |bits, &value| bits << 1 | value as u32 & 1)
    }

    #[inline]
    fn write(&mut self, register: Register, values: &Row, active: u32) {
        let row = &mut self.registers[register];
        if active | !self.live == u32::MAX {
            *row = *values;
        } else {
            lanes(active.into()).for_each(|lane| row[lane] = values[lane]);
        }
    }
}

fn copy_in_stacks(threads: &mut Threads, active: u32, copies: &[(usize, Range<usize>)]) {
    for lane in lanes(active.into()) {
        let stack = &mut threads.stacks[lane * threads.stack_size..];
        copies.iter().for_each(|(to, from)| stack.copy_within(from.clone(), *to));
    }
}
