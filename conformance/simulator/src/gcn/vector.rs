//! The instructions that compute a value in each lane, by the manuals of CDNA 2 and 3.

use super::syntax::{Statement, first_register, operand, unsigned};
use super::{Action, Assignment, Field, Location, Operand, VCC, division};
use crate::lanewise::{Kind, Operation, extend, extreme, table};
use std::num::FpCategory;

pub(super) fn action(statement: &Statement<'_>, flushes: bool) -> Option<Action> {
    let operation = |name: &str| find(name).map(|it| if flushes { it.flushing() } else { it });
    let &Statement { name, ref operands, .. } = statement;
    Some(match (name, &operands[..]) {
        ("nop", []) => Action::Nothing,
        ("readfirstlane_b32" | "readlane_b32", [result, vector, lane @ ..]) => Action::ReadLane {
            result: first_register(result)?,
            vector: first_register(vector)?,
            lane: lane.first().and_then(|lane| unsigned(lane)),
        },
        ("writelane_b32", [vector, value, lane]) => {
            let value = operand(value, Kind::Unsigned(32))?;
            Action::WriteLane { vector: first_register(vector)?, value, lane: unsigned(lane)? }
        }
        ("swap_b32", &[a, b]) => {
            let moves =
                [(a, b), (b, a)].map(|(to, from)| assignment(to, find("mov_b32")?, &[from]));
            Action::Vector(moves.into_iter().collect::<Option<_>>()?)
        }
        (_, [target, sources @ ..]) if name.starts_with("pk_") => {
            Action::Vector(packed(statement, target, sources, || {
                operation(&name[3..].replace("mov_b32", "first_b32"))
            })?)
        }
        (_, [target, sources @ ..]) => {
            let name = if statement.has("clamp") { &format!("{name} clamp") } else { name };
            let (flag, mut sources) = (find(&format!("{name} flag")), sources.to_vec());
            let flag = flag.map(|operation| (sources.remove(0), operation));
            if name.starts_with("fmac_") || name.starts_with("mac_") {
                sources.push(target);
            }
            let outputs = [(*target, operation(name)?)].into_iter().chain(flag);
            let mut all =
                outputs.map(|(to, it)| assignment(to, it, &sources)).collect::<Option<Vec<_>>>()?;
            modify(statement, &mut all)?;
            Action::Vector(all)
        }
        _ => return None,
    })
}

/// An operand that the text leaves out is `vcc` if it is a `bool`, and otherwise the lane's index.
fn assignment(target: &str, operation: Operation, sources: &[&str]) -> Option<Assignment> {
    let operands =
        operation.operands.iter().enumerate().map(|(index, &kind)| match sources.get(index) {
            Some(text) => operand(text, kind),
            None if kind == Kind::Bool => Some(Operand::new(Location::Scalar(VCC), kind)),
            None => Some(Operand::new(Location::Lane, kind)),
        });
    let (operands, target) =
        (operands.collect::<Option<Vec<_>>>()?, operand(target, operation.result)?);
    (sources.len() <= operands.len()).then_some(Assignment {
        target,
        operation,
        operands,
        shift: None,
    })
}

/// Applies the modifiers that select bits or move them between lanes.
fn modify(statement: &Statement<'_>, all: &mut [Assignment]) -> Option<()> {
    let (fields, shift) =
        (["src0_sel", "src1_sel"].map(|it| statement.field(it)), statement.lane_shift());
    let halves = statement.list("op_sel", 0);
    for Assignment { operands, shift: own_shift, .. } in &mut *all {
        *own_shift = shift;
        for (index, operand) in operands.iter_mut().enumerate() {
            let is_signed = operand.field.is_some();
            let selected =
                fields.get(index).copied().flatten().or((halves[index] == 1).then_some(half(1)));
            operand.field = selected.map(|field| Field { is_signed, ..field });
        }
    }
    let keeps_rest = match statement.modifier("dst_unused") {
        Some("UNUSED_PAD") | None => false,
        Some("UNUSED_PRESERVE") => true,
        Some(_) => return None,
    };
    all[0].target.field = statement.field("dst_sel").map(|field| Field { keeps_rest, ..field });
    // The newer instructions on 16 bits leave the upper half alone.
    if ["mad_u16", "mad_i16", "add_i16", "sub_i16", "min3_", "max3_", "med3_"]
        .iter()
        .any(|it| statement.name.starts_with(it))
        && all[0].target.kind.bits() == 16
    {
        all[0].target.field = Some(half(0));
    }
    (halves[all[0].operands.len().min(3)] == 0).then_some(())
}

fn half(index: u32) -> Field {
    Field { start: 16 * index, bits: 16, is_signed: false, keeps_rest: true }
}

/// Two operations side by side, on the halves of a register or on a pair of them.
fn packed(
    statement: &Statement<'_>,
    target: &str,
    sources: &[&str],
    operation: impl Fn() -> Option<Operation>,
) -> Option<Vec<Assignment>> {
    let mut selected = [statement.list("op_sel", 0), statement.list("op_sel_hi", 1)];
    let negated = [statement.list("neg_lo", 0), statement.list("neg_hi", 0)];
    let is_move = statement.name == "pk_mov_b32";
    if is_move {
        selected[1] = selected[0];
    }
    let part = |operand: &mut Operand, index: u32| match &mut operand.location {
        _ if operand.kind.bits() == 16 => operand.field = Some(half(index)),
        Location::Vector(number) | Location::Scalar(number) => *number += index as usize,
        Location::Constant(value) if index == 1 => *value = extend(*value >> 32, 32, false),
        Location::Constant(_) | Location::Lane => {}
    };
    let each = (0..2).map(|index| {
        let mut one = assignment(target, operation()?, sources)?;
        part(&mut one.target, index as u32);
        for (position, operand) in one.operands.iter_mut().enumerate() {
            part(operand, selected[index][position]);
            operand.is_negated = negated[index][position] == 1;
        }
        if is_move {
            one.operands.swap(0, index);
        }
        Some(one)
    });
    each.collect()
}

pub(super) fn find(name: &str) -> Option<Operation> {
    bits(name).or_else(|| sums(name)).or_else(|| conversions(name)).or_else(|| {
        let (name, suffix) = name.split_once(' ').unwrap_or((name, ""));
        let (stem, kind) = name.rsplit_once('_')?;
        let name = [stem, suffix].join(" ");
        typed(name.trim_end(), kind)
    })
}

fn bits(name: &str) -> Option<Operation> {
    let joined = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
    let or_none = |count: u32| if count == 32 { u32::MAX } else { count };
    let below = |lane: u32| (1_u64 << (lane & 63)) - 1;
    table! { name;
        "mov_b32" | "accvgpr_read_b32" | "accvgpr_write_b32" | "accvgpr_mov_b32" => |a: u32| a,
        "mov_b64" => |a: u64| a,
        "first_b32" => |a: u32, _: u32| a,
        "cndmask_b32" => |a: u32, b: u32, takes_b: bool| if takes_b { b } else { a },
        "not_b32" => |a: u32| !a,
        "and_b32" => |a: u32, b: u32| a & b,
        "or_b32" => |a: u32, b: u32| a | b,
        "xor_b32" => |a: u32, b: u32| a ^ b,
        "xnor_b32" => |a: u32, b: u32| !(a ^ b),
        "or3_b32" => |a: u32, b: u32, c: u32| a | b | c,
        "and_or_b32" => |a: u32, b: u32, c: u32| a & b | c,
        "lshl_or_b32" => |a: u32, by: u32, c: u32| a.wrapping_shl(by) | c,
        "bfi_b32" => |mask: u32, a: u32, b: u32| mask & a | !mask & b,
        "bfm_b32" => |len: u32, start: u32| (1_u32.wrapping_shl(len) - 1).wrapping_shl(start),
        "bfe_u32" => |a: u32, start: u32, len: u32| extend(a.wrapping_shr(start).into(), len & 31, false) as u32,
        "bfe_i32" => |a: i32, start: u32, len: u32| extend(a.wrapping_shr(start) as u64, len & 31, true) as u32,
        "alignbit_b32" => move |a: u32, b: u32, by: u32| (joined(a, b) >> (by & 31)) as u32,
        "alignbyte_b32" => move |a: u32, b: u32, by: u32| (joined(a, b) >> (8 * (by & 3))) as u32,
        "perm_b32" => move |a: u32, b: u32, selectors: u32| {
            let bytes = joined(a, b).to_le_bytes();
            u32::from_le_bytes(selectors.to_le_bytes().map(|selector| match usize::from(selector) {
                index @ 0..8 => bytes[index],
                sign @ 8..12 => (bytes[2 * (sign - 8) + 1] as i8 >> 7) as u8,
                12 => 0,
                _ => 0xFF,
            }))
        },
        "bfrev_b32" => u32::reverse_bits,
        "bcnt_u32_b32" => |a: u32, b: u32| a.count_ones().wrapping_add(b),
        "ffbh_u32" => move |a: u32| or_none(a.leading_zeros()),
        "ffbh_i32" => move |a: i32| or_none((a ^ a >> 31).leading_zeros()),
        "ffbl_b32" => move |a: u32| or_none(a.trailing_zeros()),
        "mbcnt_lo_u32_b32" => move |a: u32, b: u32, lane: u32| (a & below(lane) as u32).count_ones().wrapping_add(b),
        "mbcnt_hi_u32_b32" => move |a: u32, b: u32, lane: u32| (a & (below(lane) >> 32) as u32).count_ones().wrapping_add(b),
    }
    None
}

/// A name that ends in `flag` gives an instruction's second result.
fn sums(name: &str) -> Option<Operation> {
    let product = |a: u32, b: u32, bits: u32, is_signed: bool| {
        extend(a.into(), bits, is_signed).wrapping_mul(extend(b.into(), bits, is_signed))
    };
    let dot = move |a: u32, b: u32, c: u32, is_signed: bool| {
        (0..32)
            .step_by(8)
            .fold(c, |sum, at| sum.wrapping_add(product(a >> at, b >> at, 8, is_signed) as u32))
    };
    table! { name;
        "add3_u32" => |a: u32, b: u32, c: u32| a.wrapping_add(b).wrapping_add(c),
        "xad_u32" => |a: u32, b: u32, c: u32| (a ^ b).wrapping_add(c),
        "sad_u32" => |a: u32, b: u32, c: u32| a.abs_diff(b).wrapping_add(c),
        "add_lshl_u32" => |a: u32, b: u32, by: u32| a.wrapping_add(b).wrapping_shl(by),
        "lshl_add_u32" => |a: u32, by: u32, c: u32| a.wrapping_shl(by).wrapping_add(c),
        "lshl_add_u64" => |a: u64, by: u32, c: u64| (a << (by & 7)).wrapping_add(c),
        "add_co_u32" => u32::wrapping_add,
        "add_co_u32 clamp" => u32::saturating_add,
        "add_co_u32 flag" | "add_co_u32 clamp flag" => |a: u32, b: u32| a.overflowing_add(b).1,
        "sub_co_u32" => u32::wrapping_sub,
        "sub_co_u32 flag" => |a: u32, b: u32| a < b,
        "subrev_co_u32" => |a: u32, b: u32| b.wrapping_sub(a),
        "subrev_co_u32 flag" => |a: u32, b: u32| b < a,
        "addc_co_u32" => |a: u32, b: u32, carry: bool| a.carrying_add(b, carry).0,
        "addc_co_u32 flag" => |a: u32, b: u32, carry: bool| a.carrying_add(b, carry).1,
        "subb_co_u32" => |a: u32, b: u32, borrow: bool| a.borrowing_sub(b, borrow).0,
        "subb_co_u32 flag" => |a: u32, b: u32, borrow: bool| a.borrowing_sub(b, borrow).1,
        "subbrev_co_u32" => |a: u32, b: u32, borrow: bool| b.borrowing_sub(a, borrow).0,
        "subbrev_co_u32 flag" => |a: u32, b: u32, borrow: bool| b.borrowing_sub(a, borrow).1,
        "mul_hi_u32" => move |a: u32, b: u32| (product(a, b, 32, false) >> 32) as u32,
        "mul_hi_i32" => move |a: u32, b: u32| (product(a, b, 32, true) >> 32) as u32,
        "mul_u32_u24" => move |a: u32, b: u32| product(a, b, 24, false) as u32,
        "mul_i32_i24" => move |a: u32, b: u32| product(a, b, 24, true) as u32,
        "mul_hi_u32_u24" => move |a: u32, b: u32| (product(a, b, 24, false) >> 32) as u32,
        "mul_hi_i32_i24" => move |a: u32, b: u32| (product(a, b, 24, true) >> 32) as u32,
        "mad_u32_u24" => move |a: u32, b: u32, c: u32| c.wrapping_add(product(a, b, 24, false) as u32),
        "mad_i32_i24" => move |a: u32, b: u32, c: u32| c.wrapping_add(product(a, b, 24, true) as u32),
        "mad_u64_u32" => move |a: u32, b: u32, c: u64| c.wrapping_add(product(a, b, 32, false)),
        "mad_u64_u32 flag" => move |a: u32, b: u32, c: u64| c.overflowing_add(product(a, b, 32, false)).1,
        "mad_i64_i32" => move |a: u32, b: u32, c: i64| c.wrapping_add(product(a, b, 32, true) as i64),
        "mad_i64_i32 flag" => |a: i32, b: i32, c: i64| i128::from(a) * i128::from(b) + i128::from(c) < 0,
        "dot4_u32_u8" => move |a: u32, b: u32, c: u32| dot(a, b, c, false),
        "dot4_i32_i8" => move |a: u32, b: u32, c: u32| dot(a, b, c, true),
    }
    None
}

/// The hardware only estimates a reciprocal or a root. Here each is correctly rounded.
fn conversions(name: &str) -> Option<Operation> {
    let flush = |a: f32| if a.is_subnormal() { 0.0_f32.copysign(a) } else { a };
    table! { name;
        "cvt_f32_f64" => |a: f64| a as f32,
        "cvt_f64_f32" => |a: f32| f64::from(a),
        "cvt_f32_i32" => |a: i32| a as f32,
        "cvt_f32_u32" => |a: u32| a as f32,
        "cvt_f64_i32" => |a: i32| f64::from(a),
        "cvt_f64_u32" => |a: u32| f64::from(a),
        "cvt_f32_ubyte0" => |a: u32| f32::from(a as u8),
        "cvt_f32_ubyte1" => |a: u32| f32::from((a >> 8) as u8),
        "cvt_f32_ubyte2" => |a: u32| f32::from((a >> 16) as u8),
        "cvt_f32_ubyte3" => |a: u32| f32::from((a >> 24) as u8),
        "rcp_f32" | "rcp_iflag_f32" => move |a: f32| flush(flush(a).recip()),
        "sqrt_f32" => move |a: f32| flush(a).sqrt(),
        "rsq_f32" => move |a: f32| flush(a).sqrt().recip(),
        "rcp_f64" => f64::recip,
        "rsq_f64" => |a: f64| a.sqrt().recip(),
        "mad_f32" | "mac_f32" | "madmk_f32" | "madak_f32" => {
            move |a: f32, b: f32, c: f32| flush(flush(flush(a) * flush(b)) + flush(c))
        },
    }
    None
}

/// The instructions whose names end in any of several types.
#[allow(clippy::neg_cmp_op_on_partial_ord, reason = "that is what the unordered comparisons are")]
fn typed(name: &str, kind: &str) -> Option<Operation> {
    macro_rules! comparisons {
        ($T:ty) => {
            table! { name;
                "cmp_eq" => |a: $T, b: $T| a == b,
                "cmp_ne" | "cmp_neq" => |a: $T, b: $T| a != b,
                "cmp_lt" => |a: $T, b: $T| a < b,
                "cmp_le" => |a: $T, b: $T| a <= b,
                "cmp_gt" => |a: $T, b: $T| a > b,
                "cmp_ge" => |a: $T, b: $T| a >= b,
            }
        };
    }
    macro_rules! integers {
        ($T:ty) => {{
            comparisons!($T);
            table! { name;
                "add" => <$T>::wrapping_add,
                "sub" => <$T>::wrapping_sub,
                "subrev" => |a: $T, b: $T| b.wrapping_sub(a),
                "add clamp" => <$T>::saturating_add,
                "sub clamp" => <$T>::saturating_sub,
                "subrev clamp" => |a: $T, b: $T| b.saturating_sub(a),
                "mul_lo" => <$T>::wrapping_mul,
                "mad" | "mad_legacy" => |a: $T, b: $T, c: $T| a.wrapping_mul(b).wrapping_add(c),
                "lshlrev" if <$T>::BITS == 16 => |by: u16, a: $T| a.wrapping_shl(by.into()),
                "lshrrev" | "ashrrev" if <$T>::BITS == 16 => |by: u16, a: $T| a.wrapping_shr(by.into()),
                "lshlrev" => |by: u32, a: $T| a.wrapping_shl(by),
                "lshrrev" | "ashrrev" => |by: u32, a: $T| a.wrapping_shr(by),
                "min" => <$T>::min,
                "max" => <$T>::max,
                "min3" => |a: $T, b: $T, c: $T| a.min(b).min(c),
                "max3" => |a: $T, b: $T, c: $T| a.max(b).max(c),
                "med3" => |a: $T, b: $T, c: $T| c.clamp(a.min(b), a.max(b)),
            }
        }};
    }
    macro_rules! floats {
        ($T:ident, $division:ident) => {{
            comparisons!($T);
            let differ = |a: $T, b: $T| a.partial_cmp(&b).is_some_and(|order| order.is_ne());
            let is_signalling =
                |a: $T| a.is_nan() && a.to_bits() >> ($T::MANTISSA_DIGITS - 2) & 1 == 0;
            let split = |a: $T| if a.is_finite() { libm::frexp(a as f64) } else { (a as f64, 0) };
            let least = move |a: $T, b: $T| {
                if is_signalling(a) || is_signalling(b) { a + b } else { extreme!(a, b, is_le) }
            };
            let most = move |a: $T, b: $T| {
                if is_signalling(a) || is_signalling(b) { a + b } else { extreme!(a, b, is_ge) }
            };
            table! { name;
                "cmp_lg" => differ,
                "cmp_nlg" => move |a: $T, b: $T| !differ(a, b),
                "cmp_nlt" => |a: $T, b: $T| !(a < b),
                "cmp_nle" => |a: $T, b: $T| !(a <= b),
                "cmp_ngt" => |a: $T, b: $T| !(a > b),
                "cmp_nge" => |a: $T, b: $T| !(a >= b),
                "cmp_o" => |a: $T, b: $T| !a.is_nan() && !b.is_nan(),
                "cmp_u" => |a: $T, b: $T| a.is_nan() || b.is_nan(),
                "cmp_class" => move |a: $T, classes: u32| {
                    classes >> class(a.classify(), a.is_sign_negative(), is_signalling(a)) & 1 == 1
                },
                "add" => |a: $T, b: $T| a + b,
                "sub" => |a: $T, b: $T| a - b,
                "subrev" => |a: $T, b: $T| b - a,
                "mul" => |a: $T, b: $T| a * b,
                "fma" | "fmac" | "fmamk" | "fmaak" => $T::mul_add,
                "min" => least,
                "max" => most,
                "min3" => move |a: $T, b: $T, c: $T| least(least(a, b), c),
                "max3" => move |a: $T, b: $T, c: $T| most(most(a, b), c),
                "floor" => $T::floor,
                "ceil" => $T::ceil,
                "trunc" => $T::trunc,
                "rndne" => $T::round_ties_even,
                "ldexp" => |a: $T, power: i32| libm::ldexp(a as f64, power) as $T,
                "frexp_mant" => move |a: $T| split(a).0 as $T,
                "frexp_exp_i32" => move |a: $T| split(a).1,
                "cvt_i32" => |a: $T| a as i32,
                "cvt_u32" => |a: $T| a as u32,
                "div_scale" => |a: $T, b: $T, c: $T| division::$division::scale(a, b, c).0,
                "div_scale flag" => |a: $T, b: $T, c: $T| division::$division::scale(a, b, c).1,
                "div_fmas" => division::$division::last_step,
                "div_fixup" => division::$division::fix_up,
            }
        }};
    }
    match kind {
        "u16" | "b16" => integers!(u16),
        "u32" | "b32" => integers!(u32),
        "u64" | "b64" => integers!(u64),
        "i16" => integers!(i16),
        "i32" => integers!(i32),
        "i64" => integers!(i64),
        "f32" => floats!(f32, single),
        "f64" => floats!(f64, double),
        _ => {}
    }
    None
}

/// The bit for a value in the operand of `v_cmp_class`: the NaNs, and then from −∞ to +∞.
fn class(category: FpCategory, is_negative: bool, is_signalling: bool) -> u32 {
    let from_zero = match category {
        FpCategory::Nan => return u32::from(!is_signalling),
        FpCategory::Zero => 0,
        FpCategory::Subnormal => 1,
        FpCategory::Normal => 2,
        FpCategory::Infinite => 3,
    };
    if is_negative { 5 - from_zero } else { 6 + from_zero }
}
