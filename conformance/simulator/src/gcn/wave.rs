//! Runs one wave. The code itself keeps the mask of its active lanes.

use super::object::Module;
use super::{
    Action, Assignment, EXEC, FIRST_ACCUMULATOR, Field, LANES, Location, Operand, Payload, SCC,
    Transfer,
};
use crate::fault::Fault;
use crate::grid::{Barrier, Position, Warp};
use crate::heap::DIRT;
use crate::lanewise::{Kind, MAX_OPERANDS, extend};
use crate::memory::{self, Access, Memory, Request, Threads, lanes};

type Row = [u64; LANES];

const UNDEFINED: u32 = u32::from_ne_bytes([DIRT; 4]);

pub(super) struct Wave<'a> {
    module: &'a Module,
    next: usize,
    registers: Registers,
    operands: [Row; MAX_OPERANDS],
    results: [Row; 2],
}

struct Registers {
    scalar: [u32; SCC + 2],
    vector: Vec<[u32; LANES]>,
}

impl Warp for Wave<'_> {
    fn start(&mut self, position: Position) {
        let (module, registers) = (self.module, &mut self.registers);
        registers.scalar.fill(UNDEFINED);
        module
            .pointers
            .iter()
            .for_each(|&(at, address)| registers.set_scalar(&Operand::scalar(at, 64), address));
        registers.scalar[module.block_register..][..4].copy_from_slice(&[position.block, 0, 0, 0]);
        registers.set_scalar(&Operand::scalar(EXEC, 64), position.lanes);
        registers.vector[0] = std::array::from_fn(|lane| position.first_thread + lane as u32);
        self.next = module.code.partition_point(|it| it.address < module.entry);
    }

    fn run(
        &mut self,
        memory: &mut Memory<'_>,
        threads: &mut Threads,
        _: bool,
    ) -> Result<Option<Barrier>, Fault> {
        let code = &self.module.code;
        loop {
            let (index, active) = (self.next, self.registers.scalar(&Operand::scalar(EXEC, 64)));
            let instruction = code.get(index).ok_or(Fault::Trap)?;
            self.next += 1;
            memory.counts.instructions += 1;
            memory.counts.active_lanes += u64::from(active.count_ones());
            match &instruction.action {
                Action::Barrier => return Ok(Some(Barrier { index, vote: false })),
                Action::End => return Ok(None),
                action => self
                    .execute(action, active, memory, threads)
                    .map_err(|it| it.at(&instruction.text))?,
            }
        }
    }
}

impl<'a> Wave<'a> {
    pub fn new(module: &'a Module) -> Self {
        let vector = vec![[UNDEFINED; LANES]; 2 * FIRST_ACCUMULATOR];
        let registers = Registers { scalar: [UNDEFINED; _], vector };
        Self { module, next: 0, registers, operands: [[0; LANES]; _], results: [[0; LANES]; _] }
    }

    #[inline]
    fn execute(
        &mut self,
        action: &Action,
        active: u64,
        memory: &mut Memory<'_>,
        threads: &mut Threads,
    ) -> Result<(), Fault> {
        let registers = &mut self.registers;
        match action {
            Action::Vector(all) => self.compute(all, active),
            Action::Scalar(all) => {
                let mut values = [0; 3];
                for (value, Assignment { operation, operands, .. }) in values.iter_mut().zip(all) {
                    *value = operation.once(std::array::from_fn(|at| {
                        operands.get(at).map_or(0, |it| registers.scalar(it))
                    }));
                }
                all.iter()
                    .zip(values)
                    .for_each(|(it, value)| registers.set_scalar(&it.target, value));
            }
            Action::ReadLane { result, vector, lane } => {
                let lane = lane.map_or(active.trailing_zeros().into(), |it| registers.scalar(&it));
                registers.scalar[*result] = registers.vector[*vector][lane as usize % LANES];
            }
            Action::WriteLane { vector, value, lane } => {
                let (value, lane) = (registers.scalar(value), registers.scalar(lane));
                registers.vector[*vector][lane as usize % LANES] = value as u32;
            }
            Action::Permute { result, address, offset, value } => {
                let [addresses, values, ..] = &mut self.operands;
                registers.read(address, addresses);
                registers.read(value, values);
                let sources = addresses.map(|at| (at.wrapping_add(*offset) / 4) as usize % LANES);
                registers.write(result, &sources.map(|it| values[it] * (active >> it & 1)), active);
            }
            Action::Jump { to, condition, link } => {
                if condition
                    .is_none_or(|(tested, wanted)| (registers.scalar(&tested) != 0) == wanted)
                {
                    let (code, to) = (&self.module.code, registers.scalar(to));
                    if let Some((link, next)) = link.zip(code.get(self.next)) {
                        registers.set_scalar(&link, next.address);
                    }
                    self.next =
                        code.binary_search_by_key(&to, |it| it.address).map_err(|_| Fault::Trap)?;
                }
            }
            Action::ScalarLoad { first, words, address } => {
                let addresses =
                    &[address.iter().fold(0_u64, |sum, it| sum.wrapping_add(registers.scalar(it)))
                        & !3];
                let request = Request {
                    access: Access::Read,
                    bytes: 4 * words,
                    alignment: 4,
                    active: 1,
                    addresses,
                };
                memory.request(&request, threads, |_, bytes| {
                    let all = bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word));
                    registers.scalar[*first..]
                        .iter_mut()
                        .zip(all)
                        .for_each(|(to, word)| *to = word);
                })?;
            }
            Action::Transfer(all) => {
                // A result may replace an address.
                let len = LANES - active.leading_zeros() as usize;
                for (transfer, addresses) in all.iter().zip(&mut self.results) {
                    registers.addresses(
                        transfer,
                        &mut addresses[..len],
                        &mut self.operands[0][..len],
                    );
                }
                for (transfer, addresses) in all.iter().zip(&self.results) {
                    registers.transfer(transfer, addresses, active, memory, threads)?;
                }
            }
            Action::Trap => return Err(Fault::Trap),
            Action::Nothing | Action::Barrier | Action::End => {}
        }
        Ok(())
    }

    fn compute(&mut self, all: &[Assignment], active: u64) {
        let Self { registers, operands: rows, results, .. } = self;
        let (len, mut written) = (LANES - active.leading_zeros() as usize, active);
        for (Assignment { operation, operands, shift, .. }, results) in
            all.iter().zip(&mut *results)
        {
            operands
                .iter()
                .zip(&mut *rows)
                .for_each(|(operand, row)| registers.read(operand, &mut row[..len]));
            if let Some(shift) = shift {
                let sources =
                    shift.sources.map(|it| it.map(usize::from).filter(|it| active >> it & 1 == 1));
                rows[0] = sources.map(|source| source.map_or(0, |it| rows[0][it]));
                let is_fed = |&lane: &usize| shift.takes_zero || sources[lane].is_some();
                written = lanes(active & shift.enabled).filter(is_fed).map(|lane| 1 << lane).sum();
            }
            (operation.run)(&mut results[..len], rows.each_ref().map(|row| &row[..]));
        }
        all.iter()
            .zip(results)
            .for_each(|(it, results)| registers.write(&it.target, results, written));
    }
}

impl Registers {
    #[inline]
    fn scalar(&self, operand: &Operand) -> u64 {
        match operand.location {
            Location::Scalar(at) if matches!(operand.kind.bits(), 1 | 64) => {
                u64::from(self.scalar[at]) | u64::from(self.scalar[at + 1]) << 32
            }
            Location::Scalar(at) => self.scalar[at].into(),
            Location::Constant(value) => value,
            Location::Vector(_) | Location::Lane => 0,
        }
    }

    #[inline]
    fn set_scalar(&mut self, target: &Operand, value: u64) {
        if let Location::Scalar(at) = target.location {
            self.scalar[at] = value as u32;
            if matches!(target.kind.bits(), 1 | 64) {
                self.scalar[at + 1] = (value >> 32) as u32;
            }
        }
    }

    /// Fills `row` with the operand's value in so many lanes.
    #[inline]
    fn read(&self, operand: &Operand, row: &mut [u64]) {
        let each = row.iter_mut();
        match operand.location {
            Location::Vector(at) if operand.kind.bits() == 64 => {
                let halves = self.vector[at].iter().zip(&self.vector[at + 1]);
                each.zip(halves)
                    .for_each(|(to, (&low, &high))| *to = u64::from(low) | u64::from(high) << 32);
            }
            Location::Vector(at) => {
                each.zip(&self.vector[at]).for_each(|(to, &word)| *to = word.into())
            }
            Location::Lane => each.zip(0..).for_each(|(to, lane)| *to = lane),
            _ if operand.kind == Kind::Bool => {
                let mask = self.scalar(operand);
                each.zip(0..).for_each(|(to, lane)| *to = mask >> lane);
            }
            _ => row.fill(self.scalar(operand)),
        }
        if let Some(Field { start, bits, is_signed, .. }) = operand.field {
            row.iter_mut().for_each(|word| *word = extend(*word >> start, bits, is_signed));
        }
        if operand.is_absolute || operand.is_negated {
            let sign = |is_set: bool| u64::from(is_set) << (operand.kind.bits() - 1);
            let (cleared, flipped) = (sign(operand.is_absolute), sign(operand.is_negated));
            row.iter_mut().for_each(|word| *word = *word & !cleared ^ flipped);
        }
    }

    #[inline]
    fn write(&mut self, target: &Operand, values: &Row, active: u64) {
        let Location::Vector(at) = target.location else {
            let len = LANES - active.leading_zeros() as usize;
            let mask = values[..len].iter().rev().fold(0, |mask, value| mask << 1 | value & 1);
            return self.set_scalar(target, mask & active);
        };
        let bits = target.kind.bits();
        if bits == 16 || target.field.is_some() {
            let whole = Field { start: 0, bits, is_signed: false, keeps_rest: false };
            let field = target.field.unwrap_or(whole);
            let kept =
                if field.keeps_rest { !(extend(!0, field.bits, false) << field.start) } else { 0 };
            for lane in lanes(active) {
                let word = &mut self.vector[at][lane];
                *word = *word & kept as u32
                    | (extend(values[lane], field.bits, false) << field.start) as u32;
            }
            return;
        }
        for (register, shift) in self.vector[at..].iter_mut().zip((0..bits).step_by(32)) {
            if active == u64::MAX {
                register
                    .iter_mut()
                    .zip(values)
                    .for_each(|(to, value)| *to = (value >> shift) as u32);
            } else {
                lanes(active).for_each(|lane| register[lane] = (values[lane] >> shift) as u32);
            }
        }
    }

    fn addresses(&self, transfer: &Transfer, addresses: &mut [u64], spare: &mut [u64]) {
        addresses.fill(transfer.wave_offset.map_or(0, |it| self.scalar(&it) / LANES as u64));
        for part in &transfer.address {
            self.read(part, spare);
            addresses
                .iter_mut()
                .zip(&*spare)
                .for_each(|(sum, part)| *sum = sum.wrapping_add(*part));
        }
        if let Some(space) = transfer.space {
            addresses.iter_mut().for_each(|at| *at = space.base() | extend(*at, 32, false));
        }
    }

    fn transfer(
        &mut self,
        &Transfer { access, bytes, ref payload, .. }: &Transfer,
        addresses: &Row,
        active: u64,
        memory: &mut Memory<'_>,
        threads: &mut Threads,
    ) -> Result<(), Fault> {
        let alignment = if access == Access::Update { bytes as u64 } else { 1 };
        let request = &Request { access, bytes, alignment, active, addresses };
        match payload {
            Payload::Load { first, is_signed } => {
                memory.request(request, threads, |lane, bytes| {
                    for (register, word) in self.vector[*first..].iter_mut().zip(bytes.chunks(4)) {
                        register[lane] =
                            extend(memory::load(word), 8 * word.len() as u32, *is_signed) as u32;
                    }
                })
            }
            Payload::Store { first, shift } => memory.request(request, threads, |lane, bytes| {
                for (register, word) in self.vector[*first..].iter().zip(bytes.chunks_mut(4)) {
                    memory::store(word, (register[lane] >> shift).into());
                }
            }),
            Payload::Update { operation, operands, result } => {
                let [mut first, mut second, mut old] = [[0; LANES]; 3];
                self.read(&operands[0], &mut first);
                self.read(&operands[1], &mut second);
                memory.request(request, threads, |lane, bytes| {
                    old[lane] = memory::load(bytes);
                    memory::store(bytes, operation.once([old[lane], first[lane], second[lane], 0]));
                })?;
                result.iter().for_each(|result| self.write(result, &old, active));
                Ok(())
            }
        }
    }
}
