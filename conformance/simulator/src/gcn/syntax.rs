//! The text of one instruction, taken apart.

use super::{EXEC, FIRST_ACCUMULATOR, Field, LANES, LaneShift, Location, Operand, VCC};
use crate::lanewise::{Kind, extend};
use crate::memory::Space;
use std::cell::RefCell;

const M0: usize = 124;
const FLAT_SCRATCH: usize = 102;

pub(super) struct Statement<'a> {
    /// `v` or `global`, and the rest of the name without the suffix of its encoding.
    pub unit: &'a str,
    pub name: &'a str,
    pub operands: Vec<&'a str>,
    /// Each is removed when it is asked for, so that one that is not understood shows.
    modifiers: RefCell<Vec<&'a str>>,
}

impl<'a> Statement<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let (name, rest) = text.split_once(' ').unwrap_or((text, ""));
        let name =
            ["_e32", "_e64", "_sdwa", "_dpp"].iter().fold(name, |it, end| it.trim_end_matches(end));
        let mut words = rest.split_whitespace();
        let mut operands = Vec::new();
        for word in words.by_ref() {
            operands.push(word.trim_end_matches(','));
            if !word.ends_with(',') {
                break;
            }
        }
        let (unit, name) = name.split_once('_')?;
        Some(Self { unit, name, operands, modifiers: RefCell::new(words.collect()) })
    }

    /// What follows the colon of a modifier, if it has one.
    pub fn modifier(&self, name: &str) -> Option<&'a str> {
        let mut all = self.modifiers.borrow_mut();
        let index = all.iter().position(|it| it.split(':').next() == Some(name))?;
        Some(all.remove(index)[name.len()..].trim_start_matches(':'))
    }

    pub fn has(&self, name: &str) -> bool {
        self.modifier(name).is_some()
    }

    pub fn number(&self, name: &str) -> Option<u64> {
        self.modifier(name).and_then(integer)
    }

    /// One such as `op_sel:[1,0]`, with `default` for what it leaves out.
    pub fn list(&self, name: &str, default: u32) -> [u32; 4] {
        let mut digits =
            self.modifier(name).unwrap_or_default().chars().filter_map(|it| it.to_digit(10));
        std::array::from_fn(|_| digits.next().unwrap_or(default))
    }

    pub fn is_understood(&self) -> bool {
        self.modifiers.borrow().is_empty()
    }

    /// The bits that one such as `src0_sel:BYTE_1` selects.
    pub fn field(&self, name: &str) -> Option<Field> {
        let (unit, index) = self.modifier(name)?.split_once('_')?;
        let bits = if unit == "BYTE" { 8 } else { 16 };
        Some(Field {
            start: bits * index.parse::<u32>().ok()?,
            bits,
            is_signed: false,
            keeps_rest: false,
        })
    }

    pub fn lane_shift(&self) -> Option<LaneShift> {
        let (rows, banks) = (self.number("row_mask")?, self.number("bank_mask")?);
        let in_row = |lane: u64, step: i64| {
            (lane % 16).checked_add_signed(step).filter(|&it| it < 16).map(|it| lane / 16 * 16 + it)
        };
        let source: Box<dyn Fn(u64) -> Option<u64>> = if let Some(step) = self.number("row_shl") {
            Box::new(move |lane| in_row(lane, step as i64))
        } else if let Some(step) = self.number("row_shr") {
            Box::new(move |lane| in_row(lane, -(step as i64)))
        } else if self.has("wave_shl") {
            Box::new(|lane| Some(lane + 1).filter(|&it| it < LANES as u64))
        } else if self.has("wave_shr") {
            Box::new(|lane| lane.checked_sub(1))
        } else if self.has("row_mirror") {
            Box::new(|lane| Some(lane ^ 15))
        } else if let Some(last) = self.number("row_bcast") {
            Box::new(move |lane| (lane & !last).checked_sub(1))
        } else {
            let order = self.list("quad_perm", 0);
            Box::new(move |lane| Some(lane & !3 | u64::from(order[lane as usize % 4])))
        };
        let enabled = (0..LANES)
            .map(|lane| (rows >> (lane / 16) & banks >> (lane / 4 % 4) & 1) << lane)
            .sum();
        let sources = std::array::from_fn(|lane| source(lane as u64).map(|it| it as u8));
        Some(LaneShift { sources, enabled, takes_zero: self.has("bound_ctrl") })
    }
}

pub(super) fn integer(text: &str) -> Option<u64> {
    let (is_negative, digits) =
        text.strip_prefix('-').map_or((false, text), |digits| (true, digits));
    let value = match digits.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok()?,
        None => digits.parse().ok()?,
    };
    Some(if is_negative { value.wrapping_neg() } else { value })
}

/// The first of some registers, and how many they are.
pub(super) fn registers(text: &str) -> Option<(Location, usize)> {
    let named = [("vcc", VCC), ("exec", EXEC), ("flat_scratch", FLAT_SCRATCH)];
    if let Some((rest, first)) =
        named.iter().find_map(|&(name, first)| Some((text.strip_prefix(name)?, first)))
    {
        return Some((
            Location::Scalar(first + usize::from(rest == "_hi")),
            if rest.is_empty() { 2 } else { 1 },
        ));
    }
    let (file, numbers) = text.split_at_checked(1)?;
    let numbers = numbers.trim_matches(['[', ']']);
    let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
    let (first, last): (usize, usize) = (first.parse().ok()?, last.parse().ok()?);
    let location = match file {
        "s" => Location::Scalar(first),
        "m" => Location::Scalar(M0),
        "v" => Location::Vector(first),
        "a" => Location::Vector(FIRST_ACCUMULATOR + first),
        _ => return None,
    };
    Some((location, last + 1 - first))
}

/// The number of the first register, in whichever file it is.
pub(super) fn first_register(text: &str) -> Option<usize> {
    match registers(text)?.0 {
        Location::Scalar(number) | Location::Vector(number) => Some(number),
        Location::Constant(_) | Location::Lane => None,
    }
}

/// An operand that is as wide as its registers.
pub(super) fn unsigned(text: &str) -> Option<Operand> {
    operand(text, Kind::Unsigned(registers(text).map_or(64, |(_, count)| 32 * count as u32)))
}

pub(super) fn operand(mut text: &str, kind: Kind) -> Option<Operand> {
    let is_number = text.starts_with('-') && text[1..].starts_with(|it: char| it.is_ascii_digit());
    let mut unwrap = |opening: &str, closing: &str| {
        let inner = text.strip_prefix(opening).and_then(|it| it.strip_suffix(closing));
        inner.inspect(|inner| text = inner).is_some()
    };
    let is_negated = (!is_number && unwrap("-", "")) || unwrap("neg(", ")");
    let (is_absolute, is_signed) = (unwrap("|", "|"), unwrap("sext(", ")"));
    let location =
        registers(text).map(|it| it.0).or_else(|| constant(text, kind).map(Location::Constant))?;
    let field = is_signed.then_some(Field { start: 0, bits: 32, is_signed, keeps_rest: false });
    Some(Operand { location, kind, field, is_absolute, is_negated })
}

fn constant(text: &str, kind: Kind) -> Option<u64> {
    let aperture = |space: Space| space.base() >> (64 - kind.bits().max(32));
    Some(match (text, integer(text)) {
        ("src_shared_base", _) => aperture(Space::Shared),
        ("src_private_base", _) => aperture(Space::Stack),
        // A literal has 32 bits, which are the upper ones of an `f64`.
        (_, Some(literal @ ..=0xFFFF_FFFF)) if text.starts_with("0x") => match kind {
            Kind::Float(64) => literal << 32,
            _ => extend(literal, 32, kind == Kind::Signed(64)),
        },
        (_, Some(inline)) => inline,
        (_, None) if kind.bits() == 64 => text.parse::<f64>().ok()?.to_bits(),
        (_, None) => text.parse::<f32>().ok()?.to_bits().into(),
    })
}
