//! From an instruction's name and operands to its action.

use super::parse::Operand::{self, Address, List, Pair, Value};
use super::{Action, Exchange, Place, Register, SourceLane, arithmetic};
use crate::lanewise::{Kind, Lanewise, Operation, extend, table};
use crate::memory::{Access, Space};

/// A name such as `ld.global.nc.v2.f32`, taken apart.
#[derive(Default)]
struct Name<'a> {
    /// The words that no other field stands for.
    rest: Vec<&'a str>,
    kinds: Vec<Kind>,
    space: Option<Space>,
    is_atomic: bool,
    flushes: bool,
}

pub(super) fn kind(word: &str) -> Option<Kind> {
    if word == "pred" {
        return Some(Kind::Bool);
    }
    let (letter, bits) = word.split_at_checked(1)?;
    match (letter, bits.parse().ok()?) {
        ("b" | "u", bits @ (8 | 16 | 32 | 64)) => Some(Kind::Unsigned(bits)),
        ("s", bits @ (8 | 16 | 32 | 64)) => Some(Kind::Signed(bits)),
        ("f", bits @ (32 | 64)) => Some(Kind::Float(bits)),
        _ => None,
    }
}

impl<'a> Name<'a> {
    fn of(text: &'a str) -> Self {
        let mut name = Self::default();
        for word in text.split('.') {
            match word {
                "shared" => name.space = Some(Space::Shared),
                "local" => name.space = Some(Space::Stack),
                "volatile" | "relaxed" | "acquire" | "release" => name.is_atomic = true,
                "ftz" => name.flushes = true,
                // Addresses of these spaces are generic, and the others only guide the hardware.
                "global" | "param" | "nc" | "v2" | "v4" | "uni" | "aligned" | "gpu" | "sys" => {}
                _ => match kind(word) {
                    Some(kind) => name.kinds.push(kind),
                    None => name.rest.push(word),
                },
            }
        }
        name
    }

    fn place(&self, base: Register, offset: u64, [plain, atomic]: [Access; 2]) -> Option<Place> {
        let (access, bytes) =
            (if self.is_atomic { atomic } else { plain }, self.kinds.first()?.bits() / 8);
        Some(Place { space: self.space, access, base, offset, bytes: bytes as usize })
    }
}

pub(super) fn action(text: &str, operands: &[Operand]) -> Option<Action> {
    let name = Name::of(text);
    let bits = name.kinds.first().map_or(0, |kind| kind.bits());
    Some(match (&name.rest[..], operands) {
        (["ret" | "exit"], []) => Action::Return,
        (["trap"], []) => Action::Trap,
        // Nothing is ever reordered.
        (["membar" | "fence", ..], []) => Action::Nothing,
        (["bar" | "barrier", "sync"], [_]) => Action::Barrier { vote: None },
        (["bar" | "barrier", "red", "or"], [Value(result), _, Value(vote)]) => {
            Action::Barrier { vote: Some((*result, *vote)) }
        }
        (["ld" | "ldu"], [results, Address(base, offset)]) => Action::Load {
            place: name.place(*base, *offset, [Access::Read, Access::AtomicRead])?,
            is_signed: matches!(name.kinds[..], [Kind::Signed(_)]),
            results: registers(std::slice::from_ref(results))?,
        },
        (["st"], [Address(base, offset), values @ ..]) => Action::Store {
            place: name.place(*base, *offset, [Access::Write, Access::AtomicWrite])?,
            values: registers(values)?,
        },
        (["atom", update], [Value(result), rest @ ..]) => {
            atomic(&name, update, Some(*result), rest)?
        }
        (["red", update], _) => atomic(&name, update, None, operands)?,
        (["vote", "sync", mode], &[Value(result), Value(value), Value(members)]) => {
            let exchange = Exchange::Vote { operation: vote(mode)?, result, vote: value };
            Action::Exchange { exchange, members }
        }
        (["bar", "warp", "sync"], &[Value(members)]) => {
            Action::Exchange { exchange: Exchange::Barrier, members }
        }
        (
            ["shfl", "sync", mode],
            &[ref results, Value(value), Value(lane), Value(limits), Value(members)],
        ) => {
            let (result, in_range) = match *results {
                Pair(result, in_range) => (result, Some(in_range)),
                Value(result) => (result, None),
                List(_) | Address(..) => return None,
            };
            let (source, operands) = (shuffle(mode)?, [lane, limits]);
            let exchange = Exchange::Shuffle { source, operands, in_range, result, value };
            Action::Exchange { exchange, members }
        }
        (["mov"], [List(parts), Value(whole)]) => {
            Action::Unpack { parts: parts.clone(), bits: bits / parts.len() as u32, whole: *whole }
        }
        (["mov"], [Value(_), List(parts)]) => compute(pack(bits, parts.len() as u32)?, operands)?,
        (["cvta"], _) => {
            let base = name.space.map(Space::base);
            compute(
                (move |at: u64| base.map_or(at, |base| base | extend(at, 32, false))).operation(),
                operands,
            )?
        }
        (["cvta", "to"], _) => {
            let bits = if name.space.is_some() { 32 } else { 64 };
            compute((move |at: u64| extend(at, bits, false)).operation(), operands)?
        }
        (rest, _) => {
            let operation = arithmetic::operation(&rest.join("."), &name.kinds)?;
            compute(if name.flushes { operation.flushing() } else { operation }, operands)?
        }
    })
}

fn registers(operands: &[Operand]) -> Option<Vec<Register>> {
    let each = operands.iter().map(|operand| match operand {
        Value(register) => Some(vec![*register]),
        List(list) => Some(list.clone()),
        Pair(..) | Address(..) => None,
    });
    each.collect::<Option<Vec<_>>>().map(|all| all.concat())
}

fn compute(operation: Operation, operands: &[Operand]) -> Option<Action> {
    let all = registers(operands).filter(|all| all.len() == 1 + operation.operands.len())?;
    let operands = std::array::from_fn(|at| all.get(at + 1).copied().unwrap_or(0));
    Some(Action::Compute { operation, result: all[0], operands })
}

fn atomic(
    name: &Name<'_>,
    update: &str,
    result: Option<Register>,
    operands: &[Operand],
) -> Option<Action> {
    let [Address(base, offset), values @ ..] = operands else { return None };
    let (place, values) = (name.place(*base, *offset, [Access::Update; 2])?, registers(values)?);
    let operation = arithmetic::operation(update, &name.kinds)?;
    Some(Action::Atomic { place, operation, result, operands: [*values.first()?, *values.last()?] })
}

fn pack(bits: u32, parts: u32) -> Option<Operation> {
    let part =
        move |value: u64, place: u32| extend(value, bits / parts, false) << (bits / parts * place);
    table! { parts;
        2 => move |a: u64, b: u64| part(a, 0) | part(b, 1),
        4 => move |a: u64, b: u64, c: u64, d: u64| part(a, 0) | part(b, 1) | part(c, 2) | part(d, 3),
    }
    None
}

fn vote(mode: &str) -> Option<Operation> {
    table! { mode;
        "ballot" => |votes: u32| votes,
        "any" => |votes: u32| votes != 0,
        "all" => |votes: u32, members: u32| votes == members,
    }
    None
}

/// The limits hold a mask of the lane's bits that are kept, and below it the last or first lane.
fn shuffle(mode: &str) -> Option<SourceLane> {
    fn bound(lane: u32, limits: u32) -> u32 {
        let kept = limits >> 8 & 31;
        lane & kept | limits & 31 & !kept
    }
    fn below(source: u32, lane: u32, limits: u32) -> Option<u32> {
        (source <= bound(lane, limits)).then_some(source)
    }
    Some(match mode {
        "idx" => |lane, index, limits| below(bound(lane, limits & !31 | index & 31), lane, limits),
        "down" => |lane, step, limits| below(lane + (step & 31), lane, limits),
        "bfly" => |lane, mask, limits| below(lane ^ (mask & 31), lane, limits),
        "up" => {
            |lane, step, limits| lane.checked_sub(step & 31).filter(|&it| it >= bound(lane, limits))
        }
        _ => return None,
    })
}
