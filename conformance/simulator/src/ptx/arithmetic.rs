//! The instructions that compute one value, by the PTX manual.

use crate::lanewise::{Kind, Operation, extend, extreme, table};

/// What a GPU gives for any NaN of single precision.
const NAN: u64 = 0x7FFF_FFFF;

/// Evaluates `$body` with `$T` as the Rust type of a kind, or gives `None`.
macro_rules! typed {
    ($kind:expr, $T:ident in [$($pattern:pat => $Type:ty),*], $body:expr) => {
        match $kind {
            $($pattern => {
                type $T = $Type;
                $body
            })*
            _ => None,
        }
    };
}

macro_rules! integer {
    ($kind:expr, $T:ident, $body:expr) => {
        typed!($kind, $T in [
            Kind::Unsigned(8) => u8, Kind::Unsigned(16) => u16, Kind::Unsigned(32) => u32,
            Kind::Unsigned(64) => u64, Kind::Signed(8) => i8, Kind::Signed(16) => i16,
            Kind::Signed(32) => i32, Kind::Signed(64) => i64
        ], $body)
    };
}

macro_rules! float {
    ($kind:expr, $T:ident, $body:expr) => {
        typed!($kind, $T in [Kind::Float(32) => f32, Kind::Float(64) => f64], $body)
    };
}

pub(super) fn operation(name: &str, kinds: &[Kind]) -> Option<Operation> {
    let computed = match (name.strip_prefix("cvt"), kinds) {
        (Some(rounding), &[to, from]) => convert(rounding, to, from),
        (None, &[of_a, of_b]) => dot_products(name, of_a, of_b),
        (None, &[kind]) => {
            // These keep the bits of a NaN.
            if let Some(moved) = moves(name) {
                return Some(moved);
            }
            predicates(name, kind)
                .or_else(|| integers(name, kind))
                .or_else(|| floats(name, kind))
                .or_else(|| words(name, kind))
        }
        _ => None,
    }?;
    let canonical = |word: u64| if f32::from_bits(word as u32).is_nan() { NAN } else { word };
    let makes_floats = computed.result == Kind::Float(32) && name != "copysign";
    Some(if makes_floats { computed.map(Kind::Float(32), canonical) } else { computed })
}

fn moves(name: &str) -> Option<Operation> {
    table! { name;
        "mov" => |a: u64| a,
        "selp" => |a: u64, b: u64, takes_a: bool| if takes_a { a } else { b },
        "exch" => |_: u64, new: u64| new,
    }
    None
}

fn predicates(name: &str, kind: Kind) -> Option<Operation> {
    table! { (name, kind);
        ("and", Kind::Bool) => |a: bool, b: bool| a & b,
        ("or", Kind::Bool) => |a: bool, b: bool| a | b,
        ("xor", Kind::Bool) => |a: bool, b: bool| a ^ b,
        ("not", Kind::Bool) => |a: bool| !a,
    }
    None
}

#[allow(clippy::unnecessary_cast, reason = "each cast is needed for some type")]
fn integers(name: &str, kind: Kind) -> Option<Operation> {
    integer!(kind, T, {
        const IS_SIGNED: bool = T::MIN != 0;
        let high = |a: T, b: T| ((a as i128).wrapping_mul(b as i128) >> T::BITS) as T;
        let wide = |a: T, b: T| (a as u64).wrapping_mul(b as u64);
        table! { name;
            "setp.eq" => |a: T, b: T| a == b,
            "setp.ne" => |a: T, b: T| a != b,
            "setp.lt" | "setp.lo" => |a: T, b: T| a < b,
            "setp.le" | "setp.ls" => |a: T, b: T| a <= b,
            "setp.gt" | "setp.hi" => |a: T, b: T| a > b,
            "setp.ge" | "setp.hs" => |a: T, b: T| a >= b,
            "add" => T::wrapping_add,
            "sub" => T::wrapping_sub,
            "neg" => T::wrapping_neg,
            "abs" => |a: T| (a as i128).unsigned_abs() as T,
            "min" => T::min,
            "max" => T::max,
            "min.relu" => |a: T, b: T| (a.min(b) as i128).max(0) as T,
            "max.relu" => |a: T, b: T| (a.max(b) as i128).max(0) as T,
            "sad" => |a: T, b: T, c: T| c.wrapping_add(a.abs_diff(b) as T),
            "mul.lo" => T::wrapping_mul,
            "mul.hi" => high,
            "mul.wide" => wide,
            "mad.lo" => |a: T, b: T, c: T| a.wrapping_mul(b).wrapping_add(c),
            "mad.hi" => move |a: T, b: T, c: T| high(a, b).wrapping_add(c),
            "mad.wide" => move |a: T, b: T, c: u64| wide(a, b).wrapping_add(c),
            "div" => |a: T, b: T| if b == 0 { !0 } else { a.wrapping_div(b) },
            "rem" => |a: T, b: T| if b == 0 { !0 } else { a.wrapping_rem(b) },
            "and" => |a: T, b: T| a & b,
            "or" => |a: T, b: T| a | b,
            "xor" => |a: T, b: T| a ^ b,
            "not" => |a: T| !a,
            "cas" => |old: T, expected: T, new: T| if old == expected { new } else { old },
            "shl" => T::unbounded_shl,
            "shr" => T::unbounded_shr,
            "popc" => T::count_ones,
            "clz" => T::leading_zeros,
            "brev" => T::reverse_bits,
            "bfe" => |a: T, start: u8, len: u8| {
                extend(a.unbounded_shr(start.into()) as u64, len.into(), IS_SIGNED) as T
            },
            "bfi" => |field: T, base: T, start: u8, len: u8| {
                let mask = (extend(!0, len.into(), false) as T).unbounded_shl(start.into());
                base & !mask | field.unbounded_shl(start.into()) & mask
            },
        }
        None
    })
}

/// Those that exist for 32 bits alone.
fn words(name: &str, kind: Kind) -> Option<Operation> {
    let joined = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
    table! { (name, kind.bits());
        ("shf.l.wrap", 32) => move |a: u32, b: u32, by: u32| (joined(a, b) << (by & 31) >> 32) as u32,
        ("shf.r.wrap", 32) => move |a: u32, b: u32, by: u32| (joined(a, b) >> (by & 31)) as u32,
        ("shf.l.clamp", 32) => move |a: u32, b: u32, by: u32| (joined(a, b) << by.min(32) >> 32) as u32,
        ("shf.r.clamp", 32) => move |a: u32, b: u32, by: u32| (joined(a, b) >> by.min(32)) as u32,
        ("prmt", 32) => move |a: u32, b: u32, selectors: u32| {
            let byte = |place: usize| {
                let selector = selectors >> (4 * place);
                let byte = joined(a, b).to_le_bytes()[selector as usize & 7];
                if selector & 8 == 0 { byte } else { (byte as i8 >> 7) as u8 }
            };
            u32::from_le_bytes(std::array::from_fn(byte))
        },
    }
    None
}

/// Sums of the products of `a`'s bytes or halves with the bytes of `b`.
fn dot_products(name: &str, of_a: Kind, of_b: Kind) -> Option<Operation> {
    let part = |word: u32, kind: Kind, bits: u32, at: u32| {
        extend(u64::from(word >> (bits * at)), bits, kind == Kind::Signed(32)) as u32
    };
    let dot = move |a: u32, b: u32, c: u32, count: u32| {
        let product = |at| part(a, of_a, 32 / count, at).wrapping_mul(part(b, of_b, 8, at));
        (0..count).map(product).fold(c, u32::wrapping_add)
    };
    table! { name;
        "dp4a" => move |a: u32, b: u32, c: u32| dot(a, b, c, 4),
        "dp2a.lo" => move |a: u32, b: u32, c: u32| dot(a, b, c, 2),
        "dp2a.hi" => move |a: u32, b: u32, c: u32| dot(a, b >> 16, c, 2),
    }
    None
}

/// An approximate instruction is correctly rounded here, which it need not be on a GPU.
#[allow(clippy::neg_cmp_op_on_partial_ord, reason = "that is what the unordered comparisons are")]
fn floats(name: &str, kind: Kind) -> Option<Operation> {
    table! { (name, kind); ("fma.rz", Kind::Float(32)) => fma_toward_zero, }
    float!(kind, T, {
        let differ = |a: T, b: T| a.partial_cmp(&b).is_some_and(|order| order.is_ne());
        table! { name;
            "setp.eq" => |a: T, b: T| a == b,
            "setp.ne" => differ,
            "setp.lt" => |a: T, b: T| a < b,
            "setp.le" => |a: T, b: T| a <= b,
            "setp.gt" => |a: T, b: T| a > b,
            "setp.ge" => |a: T, b: T| a >= b,
            "setp.equ" => move |a: T, b: T| !differ(a, b),
            "setp.neu" => |a: T, b: T| a != b,
            "setp.ltu" => |a: T, b: T| !(a >= b),
            "setp.leu" => |a: T, b: T| !(a > b),
            "setp.gtu" => |a: T, b: T| !(a <= b),
            "setp.geu" => |a: T, b: T| !(a < b),
            "setp.num" => |a: T, b: T| !a.is_nan() && !b.is_nan(),
            "setp.nan" => |a: T, b: T| a.is_nan() || b.is_nan(),
            "add" | "add.rn" => |a: T, b: T| a + b,
            "sub" | "sub.rn" => |a: T, b: T| a - b,
            "mul" | "mul.rn" => |a: T, b: T| a * b,
            "div.rn" | "div.approx" | "div.full" => |a: T, b: T| a / b,
            "fma.rn" => T::mul_add,
            "rcp.rn" | "rcp.approx" => T::recip,
            "sqrt.rn" | "sqrt.approx" => T::sqrt,
            "rsqrt.approx" => |a: T| a.sqrt().recip(),
            "abs" => T::abs,
            "neg" => |a: T| -a,
            "copysign" => |sign: T, magnitude: T| magnitude.copysign(sign),
            "min" => |a: T, b: T| extreme!(a, b, is_le),
            "max" => |a: T, b: T| extreme!(a, b, is_ge),
        }
        None
    })
}

/// NVIDIA's `fmodf` uses it.
fn fma_toward_zero(a: f32, b: f32, c: f32) -> f32 {
    // The product is exact, and so is `sum + error`.
    let (product, c) = (f64::from(a) * f64::from(b), f64::from(c));
    let sum = product + c;
    let error = (product - (sum - (sum - product))) + (c - (sum - product));
    let nearest = sum as f32;
    let excess = (f64::from(nearest) - sum - error) * sum.signum();
    if excess > 0.0 { f32::from_bits(nearest.to_bits() - 1) } else { nearest }
}

#[allow(clippy::unnecessary_cast, reason = "each cast is needed for some type")]
fn convert(rounding: &str, to: Kind, from: Kind) -> Option<Operation> {
    macro_rules! cast {
        ($From:ty, $To:ty) => {{
            table! { rounding; "" | ".rn" => |a: $From| a as $To, }
            None
        }};
    }
    let round: fn(f64) -> f64 = match rounding {
        ".rzi" => f64::trunc,
        ".rni" => f64::round_ties_even,
        ".rmi" => f64::floor,
        ".rpi" => f64::ceil,
        _ => {
            return integer!(
                from,
                A,
                integer!(to, B, cast!(A, B)).or_else(|| float!(to, B, cast!(A, B)))
            )
            .or_else(|| float!(from, A, float!(to, B, cast!(A, B))));
        }
    };
    // A NaN gives the highest bit alone if either type has 64 bits, and otherwise 0.
    let for_nan = u64::from(from.bits().max(to.bits()) == 64) << (to.bits() - 1);
    float!(from, A, {
        table! { to == from; true => move |a: A| round(a as f64) as A, }
        integer!(to, B, {
            let convert = move |a: A| if a.is_nan() { for_nan as B } else { round(a as f64) as B };
            Some(crate::lanewise::Lanewise::operation(convert))
        })
    })
}
