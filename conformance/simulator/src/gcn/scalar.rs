//! The instructions that a wave does once for all its lanes.

use super::syntax::{Statement, integer, operand, registers, unsigned};
use super::{Action, Assignment, EXEC, Location, Operand, SCC, VCC, vector};
use crate::lanewise::{Kind, Lanewise, Operation, extend, table};

const CONDITION: Operand = Operand::scalar(SCC, 32);
const ACTIVE: Operand = Operand::scalar(EXEC, 64);

/// `next` is the address of the instruction after it.
pub(super) fn action(statement: &Statement<'_>, next: u64) -> Option<Action> {
    let &Statement { name, ref operands, .. } = statement;
    let jump = |to, link| Action::Jump { to, condition: None, link };
    let relative = |words: &str| {
        Some(Operand::constant(next.wrapping_add(extend(integer(words)?, 16, true) << 2)))
    };
    Some(match (name, &operands[..]) {
        ("nop" | "waitcnt" | "sleep" | "setprio" | "code_end", _) => Action::Nothing,
        ("barrier", []) => Action::Barrier,
        ("endpgm", []) => Action::End,
        ("trap", _) => Action::Trap,
        ("branch", [words]) => jump(relative(words)?, None),
        ("setpc_b64", [to]) => jump(unsigned(to)?, None),
        ("swappc_b64", [link, to]) => jump(unsigned(to)?, Some(unsigned(link)?)),
        ("getpc_b64", [link]) => jump(Operand::constant(next), Some(unsigned(link)?)),
        (_, [words]) if let Some(test) = name.strip_prefix("cbranch_") => {
            let tested = match test {
                "scc0" | "scc1" => CONDITION,
                "vccz" | "vccnz" => Operand::scalar(VCC, 64),
                "execz" | "execnz" => ACTIVE,
                _ => return None,
            };
            let condition = Some((tested, test.ends_with('1') || test.ends_with("nz")));
            Action::Jump { to: relative(words)?, condition, link: None }
        }
        (_, [result, base, offset]) if name.starts_with("load_dword") => {
            let (Location::Scalar(first), words) = registers(result)? else { return None };
            statement.has("glc");
            let more = Operand::constant(statement.number("offset").unwrap_or(0));
            Action::ScalarLoad {
                first,
                words,
                address: vec![unsigned(base)?, unsigned(offset)?, more],
            }
        }
        (_, [saved, source]) if let Some(logic) = name.strip_suffix("_saveexec_b64") => {
            let (name, sources) = (&format!("{logic}_b64"), [*source, "exec"]);
            let save = assignment(unsigned(saved)?, value("mov_b64")?, &["exec"])?;
            let set = assignment(ACTIVE, value(name)?, &sources)?;
            Action::Scalar(vec![save, set, assignment(CONDITION, condition(name)?, &sources)?])
        }
        _ if name.starts_with("cmp") || name.starts_with("bitcmp") => {
            Action::Scalar(vec![assignment(CONDITION, comparison(name)?, operands)?])
        }
        (_, [target, sources @ ..]) => {
            let is_in_place = ["addk_", "mulk_", "bitset"].iter().any(|it| name.starts_with(it));
            let sources = if is_in_place { operands } else { sources };
            let outputs = [(unsigned(target)?, value(name)?)]
                .into_iter()
                .chain(condition(name).map(|it| (CONDITION, it)));
            Action::Scalar(
                outputs.map(|(to, it)| assignment(to, it, sources)).collect::<Option<_>>()?,
            )
        }
        _ => return None,
    })
}

/// An operand that the text leaves out is the condition.
fn assignment(target: Operand, operation: Operation, sources: &[&str]) -> Option<Assignment> {
    let kinds = operation.operands.iter().enumerate();
    let operands = kinds
        .map(|(index, &kind)| sources.get(index).map_or(Some(CONDITION), |it| operand(it, kind)));
    Some(Assignment { target, operands: operands.collect::<Option<_>>()?, operation, shift: None })
}

fn comparison(name: &str) -> Option<Operation> {
    table! { name;
        "bitcmp0_b32" => |a: u32, bit: u32| a.wrapping_shr(bit) & 1 == 0,
        "bitcmp1_b32" => |a: u32, bit: u32| a.wrapping_shr(bit) & 1 == 1,
        "bitcmp0_b64" => |a: u64, bit: u32| a.wrapping_shr(bit) & 1 == 0,
        "bitcmp1_b64" => |a: u64, bit: u32| a.wrapping_shr(bit) & 1 == 1,
    }
    let whole = vector::find(&name.replace("cmpk", "cmp").replace("_lg_", "_ne_"))?;
    if !name.starts_with("cmpk") {
        return Some(whole);
    }
    let is_signed = name.ends_with("i32");
    let short =
        move |a: u32, b: u16| whole.once([a.into(), extend(b.into(), 16, is_signed), 0, 0]) == 1;
    Some(short.operation())
}

fn value(name: &str) -> Option<Operation> {
    macro_rules! bits {
        ($name:expr, $T:ty, $Signed:ty) => {{
            let or_none = |count: u32| if count == <$T>::BITS { u32::MAX } else { count };
            table! { $name;
                "mov_b" => |a: $T| a,
                "cselect_b" => |a: $T, b: $T, takes_a: bool| if takes_a { a } else { b },
                "not_b" => |a: $T| !a,
                "and_b" => |a: $T, b: $T| a & b,
                "or_b" => |a: $T, b: $T| a | b,
                "xor_b" => |a: $T, b: $T| a ^ b,
                "andn2_b" => |a: $T, b: $T| a & !b,
                "orn2_b" => |a: $T, b: $T| a | !b,
                "nand_b" => |a: $T, b: $T| !(a & b),
                "nor_b" => |a: $T, b: $T| !(a | b),
                "xnor_b" => |a: $T, b: $T| !(a ^ b),
                "lshl_b" => <$T>::wrapping_shl,
                "lshr_b" => <$T>::wrapping_shr,
                "ashr_i" => <$Signed>::wrapping_shr,
                "bfe_u" => |a: $T, field: u32| extend(a.wrapping_shr(field) as u64, field >> 16 & 127, false) as $T,
                "bfe_i" => |a: $Signed, field: u32| extend(a.wrapping_shr(field) as u64, field >> 16 & 127, true) as $T,
                "bfm_b" => |len: u32, start: u32| (<$T>::wrapping_shl(1, len) - 1).wrapping_shl(start),
                "brev_b" => <$T>::reverse_bits,
                "bitset0_b" => |a: $T, bit: u32| a & !<$T>::wrapping_shl(1, bit),
                "bitset1_b" => |a: $T, bit: u32| a | <$T>::wrapping_shl(1, bit),
                "bcnt0_i32_b" => <$T>::count_zeros,
                "bcnt1_i32_b" => <$T>::count_ones,
                "ff1_i32_b" => move |a: $T| or_none(a.trailing_zeros()),
                "flbit_i32_b" => move |a: $T| or_none(a.leading_zeros()),
                "flbit_i" | "flbit_i32_i" => move |a: $Signed| or_none((a ^ a >> (<$T>::BITS - 1)).leading_zeros()),
            }
        }};
    }
    if let Some(name) = name.strip_suffix("32") {
        bits!(name, u32, i32);
    } else if let Some(name) = name.strip_suffix("64") {
        bits!(name, u64, i64);
    }
    table! { name;
        "movk_i32" | "sext_i32_i16" => |a: i16| i32::from(a),
        "sext_i32_i8" => |a: i8| i32::from(a),
        "abs_i32" => i32::wrapping_abs,
        "addk_i32" => |a: i32, b: i16| a.wrapping_add(b.into()),
        "mulk_i32" => |a: i32, b: i16| a.wrapping_mul(b.into()),
        "pack_ll_b32_b16" => |low: u32, high: u32| low & 0xFFFF | high << 16,
        "pack_lh_b32_b16" => |low: u32, high: u32| low & 0xFFFF | high & !0xFFFF,
        "pack_hh_b32_b16" => |low: u32, high: u32| low >> 16 | high & !0xFFFF,
    }
    match name {
        "addc_u32" | "subb_u32" => vector::find(&name.replace('_', "_co_")),
        "mul_i32" => vector::find("mul_lo_u32"),
        "add_u32" | "add_i32" | "sub_u32" | "sub_i32" | "mul_hi_u32" | "mul_hi_i32" | "min_u32"
        | "min_i32" | "max_u32" | "max_i32" => vector::find(name),
        _ => None,
    }
}

/// What an instruction leaves in the condition, unless it leaves that alone.
fn condition(name: &str) -> Option<Operation> {
    table! { name;
        "add_i32" => |a: i32, b: i32| a.overflowing_add(b).1,
        "sub_i32" => |a: i32, b: i32| a.overflowing_sub(b).1,
        "addk_i32" => |a: i32, b: i16| a.overflowing_add(b.into()).1,
    }
    match name.split_once('_')? {
        ("add" | "sub" | "addc" | "subb", _) => {
            vector::find(&(name.replace('_', "_co_") + " flag"))
        }
        ("min", kind) => vector::find(&format!("cmp_lt_{kind}")),
        ("max", kind) => vector::find(&format!("cmp_gt_{kind}")),
        (
            "not" | "and" | "or" | "xor" | "andn2" | "orn2" | "nand" | "nor" | "xnor" | "lshl"
            | "lshr" | "ashr" | "bfe" | "bcnt0" | "bcnt1" | "abs",
            _,
        ) => Some(value(name)?.map(Kind::Bool, |result| (result != 0).into())),
        _ => None,
    }
}
