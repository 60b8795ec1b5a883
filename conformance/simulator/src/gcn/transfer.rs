//! The instructions by which each lane reaches memory.

use super::syntax::{Statement, first_register, registers, unsigned};
use super::{Action, Location, Operand, Payload, Transfer, vector};
use crate::lanewise::{Kind, Lanewise, Operation};
use crate::memory::{Access, Space};

pub(super) fn action(statement: &Statement<'_>) -> Option<Action> {
    let &Statement { unit, name, ref operands, .. } = statement;
    // These make a plain access bypass a cache, as a volatile or atomic one does.
    let is_coherent = ["glc", "sc0", "sc1"].map(|it| statement.has(it)).contains(&true);
    ["slc", "nt", "offen"].iter().for_each(|hint| _ = statement.has(hint));
    let offset = statement.number("offset").unwrap_or(0);
    let (verb, rest) = name.split_once('_').unwrap_or((name, ""));
    match (unit, verb, &operands[..]) {
        // They only concern caches, and their modifiers stand where operands would.
        ("buffer", "wbinvl1" | "wbl2" | "invl2" | "inv", _) => return Some(Action::Nothing),
        ("ds", "bpermute", operands) => {
            let [result, address, value] = *operands else { return None };
            let (result, address, value) =
                (unsigned(result)?, unsigned(address)?, unsigned(value)?);
            return Some(Action::Permute { result, address, offset, value });
        }
        _ => {}
    }

    let is_load = verb == "load" || verb.starts_with("read");
    let is_store = verb == "store" || verb.starts_with("write");
    let has_result = is_load || rest.contains("rtn") || (verb == "atomic" && is_coherent);
    // The others have their operands in the order: result, address, data, scalar part of the address.
    let (result, parts, data, wave_offset) = match (unit, has_result, &operands[..]) {
        ("buffer", _, [data, address, _, wave]) if is_load || is_store => {
            (Some(*data), vec![*address], vec![*data], Some(unsigned(wave)?))
        }
        ("buffer", ..) => return None,
        (_, _, all) => {
            let (result, all) = all.split_at_checked(has_result.into())?;
            let (address, rest) = all.split_first()?;
            let has_scalar = matches!(unit, "global" | "scratch");
            let (data, scalar) = rest.split_at(rest.len().checked_sub(has_scalar.into())?);
            (result.first().copied(), [&[*address], scalar].concat(), data.to_vec(), None)
        }
    };
    let parts =
        parts.into_iter().filter(|it| *it != "off").map(unsigned).collect::<Option<Vec<_>>>()?;
    let space = match unit {
        "ds" => Some(Space::Shared),
        "buffer" | "scratch" => Some(Space::Stack),
        "global" | "flat" => None,
        _ => return None,
    };
    let transfer = |offset: u64, access, bytes, payload| {
        let address = [&parts[..], &[Operand::constant(offset)]].concat();
        Transfer { space, access, bytes, address, wave_offset, payload }
    };
    if !is_load && !is_store {
        let (bytes, payload) = update(name, result, &data)?;
        return Some(Action::Transfer(vec![transfer(offset, Access::Update, bytes, payload)]));
    }

    let (bytes, is_signed) =
        element(rest.trim_end_matches("_d16_hi")).filter(|_| is_store || !rest.contains("d16"))?;
    let stride = bytes as u64 * if verb.ends_with("st64") { 64 } else { 1 };
    let offsets = match verb.contains('2') {
        true => {
            ["offset0", "offset1"].map(|it| statement.number(it).unwrap_or(0) * stride).to_vec()
        }
        false => vec![offset],
    };
    let each = offsets.into_iter().enumerate().map(|(index, offset)| {
        Some(if is_load {
            let payload =
                Payload::Load { first: first_register(result?)? + index * bytes / 4, is_signed };
            transfer(
                offset,
                if is_coherent { Access::AtomicRead } else { Access::Read },
                bytes,
                payload,
            )
        } else {
            let shift = if rest.ends_with("_hi") { 16 } else { 0 };
            let payload = Payload::Store { first: first_register(data.get(index)?)?, shift };
            transfer(
                offset,
                if is_coherent { Access::AtomicWrite } else { Access::Write },
                bytes,
                payload,
            )
        })
    });
    Some(Action::Transfer(each.collect::<Option<_>>()?))
}

/// Its size, and whether it is signed.
fn element(name: &str) -> Option<(usize, bool)> {
    Some(match name {
        "byte" | "ubyte" | "b8" | "u8" => (1, false),
        "sbyte" | "i8" => (1, true),
        "short" | "ushort" | "b16" | "u16" => (2, false),
        "sshort" | "i16" => (2, true),
        "dword" | "b32" => (4, false),
        "dwordx2" | "b64" => (8, false),
        "dwordx3" | "b96" => (12, false),
        "dwordx4" | "b128" => (16, false),
        _ => return None,
    })
}

/// An atomic: `atomic_smin_x2` in global memory, or `min_rtn_i64` in shared memory.
fn update(name: &str, result: Option<&str>, data: &[&str]) -> Option<(usize, Payload)> {
    let words = Vec::from_iter(name.split('_').filter(|it| !["atomic", "rtn"].contains(it)));
    let bits = if name.ends_with("64") || name.ends_with("_x2") { 64 } else { 32 };
    let (Location::Vector(first), _) = registers(data.first()?)? else { return None };
    let at = |number| Operand::new(Location::Vector(number), Kind::Unsigned(bits));
    let mut operands = [at(first); 2];
    let ordered = |verb: &str, is_signed| {
        vector::find(&format!("{verb}_{}{bits}", if is_signed { 'i' } else { 'u' }))
    };
    let swap_if_equal = |old: u64, new: u64, expected: u64| if old == expected { new } else { old };
    let operation: Operation = match words[..] {
        [verb @ ("add" | "sub" | "min" | "max"), ..] if !name.contains("_f") => {
            ordered(verb, name.contains("_i"))?
        }
        [verb @ ("umin" | "umax" | "smin" | "smax"), ..] => {
            ordered(&verb[1..], verb.starts_with('s'))?
        }
        ["and", ..] => (|a: u64, b: u64| a & b).operation(),
        ["or", ..] => (|a: u64, b: u64| a | b).operation(),
        ["xor", ..] => (|a: u64, b: u64| a ^ b).operation(),
        ["swap" | "wrxchg", ..] => (|_: u64, new: u64| new).operation(),
        ["cmpswap", ..] => {
            operands[1] = at(first + bits as usize / 32);
            swap_if_equal.operation()
        }
        ["cmpst", ..] => {
            operands[0] = at(first_register(data.get(1)?)?);
            swap_if_equal.operation()
        }
        _ => return None,
    };
    let result = result.map_or(Some(None), |it| first_register(it).map(|it| Some(at(it))))?;
    Some((bits as usize / 8, Payload::Update { operation, operands, result }))
}
