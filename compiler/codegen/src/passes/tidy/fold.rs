//! Simplifies one node whose operands are already simple.

use crate::ir::{BinaryOp, Expr, Place, Projection, Root, Scalar, Type, Typing, UnaryOp};
use std::mem;

pub(super) fn fold(expr: &mut Expr, typing: Typing<'_>) {
    if let Expr::Read(place) | Expr::Address(place) = expr {
        fold_place(place);
    }
    while let Some(simpler) = simplify(expr, typing) {
        *expr = simpler;
    }
}

/// `*&x` is `x`.
pub(super) fn fold_place(place: &mut Place) {
    if let Root::Pointee(pointer) = &mut place.root
        && let Expr::Address(inner) = &mut **pointer
    {
        let inner = inner.clone();
        rebase(place, inner);
    }
}

/// Puts `base` where the root of `place` was.
pub(super) fn rebase(place: &mut Place, base: Place) {
    let rest = mem::replace(place, base).path;
    place.path.extend(rest);
}

fn simplify(expr: &mut Expr, typing: Typing<'_>) -> Option<Expr> {
    match expr {
        Expr::Literal(..) | Expr::MulAdd(_) => None,
        Expr::Zero(_) => typing.scalar(expr).map(|scalar| Expr::Literal(scalar, 0)),
        Expr::Read(place) => read(place, typing),
        Expr::Address(Place { root: Root::Pointee(pointer), path }) if path.is_empty() => {
            Some(pointer.take())
        }
        Expr::Address(_) => None,
        Expr::Offset(pointer, count) => offset(pointer, count, typing),
        Expr::Compose(ty, fields) => {
            let whole = whole_of(fields)?;
            (typing.place(&whole) == *ty).then_some(Expr::Read(whole))
        }
        Expr::Unary(op, operand) => unary(*op, operand, typing),
        Expr::Binary(op, left, right) => binary(*op, left, right, typing.scalar(left)?),
        Expr::Cast(to, operand) => cast(*to, operand, typing),
        Expr::Bitcast(to, operand) => match **operand {
            Expr::Literal(_, bits) => Some(Expr::Literal(*to, bits)),
            _ => None,
        },
        Expr::Select(operands) => match &mut **operands {
            [Expr::Literal(_, 1), chosen, _] | [Expr::Literal(_, 0), _, chosen] => {
                Some(chosen.take())
            }
            [_, then, otherwise] if then == otherwise => Some(then.take()),
            [condition, Expr::Literal(Scalar::Bool, then), Expr::Literal(..)] => {
                Some(if *then == 1 { condition.take() } else { condition.take().inverted() })
            }
            _ => None,
        },
    }
}

fn read(place: &Place, typing: Typing<'_>) -> Option<Expr> {
    let ty = typing.place(place);
    match (&typing.types[ty], &place.root) {
        (Type::Struct { fields, .. }, _) if fields.is_empty() => {
            Some(Expr::Compose(ty, Vec::new()))
        }
        (Type::Scalar(_), Root::Constant(constant)) => {
            let mut value = &typing.constants[*constant].value;
            for projection in &place.path {
                let index = match projection {
                    Projection::Field(index) => *index,
                    Projection::Element(Expr::Literal(_, index)) => *index as usize,
                    Projection::Element(_) => return None,
                };
                let Expr::Compose(_, parts) = value else { return Some(Expr::Zero(ty)) };
                value = parts.get(index)?;
            }
            Some(value.clone())
        }
        _ => None,
    }
}

fn offset(pointer: &mut Expr, count: &mut Expr, typing: Typing<'_>) -> Option<Expr> {
    if !matches!(count, Expr::Literal(_, 0)) {
        let Expr::Address(place) = pointer else { return None };
        let Projection::Element(index) = place.path.last_mut()? else { return None };
        *index = Expr::binary(BinaryOp::Add, index.take(), count.take());
        fold(index, typing);
    }
    Some(pointer.take())
}

/// The place whose fields these are, if they are read in order from one.
fn whole_of(fields: &[Expr]) -> Option<Place> {
    let Expr::Read(first) = fields.first()? else { return None };
    let mut whole = first.clone();
    whole.path.pop()?;
    let is_field = |(index, field): (_, &Expr)| *field == Expr::Read(whole.clone().field(index));
    fields.iter().enumerate().all(is_field).then_some(whole)
}

fn unary(op: UnaryOp, operand: &mut Expr, typing: Typing<'_>) -> Option<Expr> {
    match (op, operand) {
        (UnaryOp::Not, &mut Expr::Literal(Scalar::Bool, bits)) => Some(boolean(bits == 0)),
        (UnaryOp::Not, &mut Expr::Literal(scalar, bits)) => Some(wrapped(scalar, !bits)),
        (UnaryOp::Not, Expr::Unary(UnaryOp::Not, inner)) => Some(inner.take()),
        (UnaryOp::Not, Expr::Binary(op, left, right)) if !typing.scalar(left)?.is_float() => {
            Some(Expr::binary(op.opposite()?, left.take(), right.take()))
        }
        (UnaryOp::Negate, &mut Expr::Literal(scalar, bits)) => {
            let sign = 1 << (scalar.bits() - 1);
            Some(wrapped(scalar, if scalar.is_float() { bits ^ sign } else { bits.wrapping_neg() }))
        }
        _ => None,
    }
}

fn binary(op: BinaryOp, left: &mut Expr, right: &mut Expr, scalar: Scalar) -> Option<Expr> {
    use BinaryOp::*;
    use Expr::Literal;
    if scalar.is_float() {
        return None;
    }
    match (op, left, right) {
        (_, Literal(_, left), Literal(_, right)) => evaluate(op, scalar, *left, *right),
        (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight, same, Literal(_, 0))
        | (Add | Or | Xor, Literal(_, 0), same)
        | (Multiply | Divide, same, Literal(_, 1))
        | (Multiply, Literal(_, 1), same)
        | (And | Equal, same, Literal(Scalar::Bool, 1))
        | (And, Literal(Scalar::Bool, 1), same) => Some(same.take()),
        (Multiply | And, _, decisive @ Literal(_, 0))
        | (Multiply | And, decisive @ Literal(_, 0), _)
        | (Or, _, decisive @ Literal(Scalar::Bool, 1))
        | (Or, decisive @ Literal(Scalar::Bool, 1), _) => Some(decisive.take()),
        (Equal, other, Literal(Scalar::Bool, 0)) => Some(other.take().inverted()),
        // The tag of an enum that was just made.
        (Equal | NotEqual, Expr::Select(operands), Literal(_, tag)) => {
            let [condition, Literal(_, then), Literal(_, otherwise)] = &mut **operands else {
                return None;
            };
            let test = |value| boolean((value == *tag) == (op == Equal));
            Some(Expr::select(condition.take(), test(*then), test(*otherwise)))
        }
        _ => None,
    }
}

fn evaluate(op: BinaryOp, scalar: Scalar, left: u64, right: u64) -> Option<Expr> {
    let (a, b) = (scalar.value(left), scalar.value(right));
    let amount = right % u64::from(scalar.bits());
    let number = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a.wrapping_mul(b),
        BinaryOp::MultiplyHigh => a.wrapping_mul(b) >> 64,
        BinaryOp::Divide => a.checked_div(b)?,
        BinaryOp::Remainder => a.checked_rem(b)?,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::ShiftLeft => a << amount,
        BinaryOp::ShiftRight => a >> amount,
        BinaryOp::Equal => return Some(boolean(a == b)),
        BinaryOp::NotEqual => return Some(boolean(a != b)),
        BinaryOp::Less => return Some(boolean(a < b)),
        BinaryOp::LessEqual => return Some(boolean(a <= b)),
        BinaryOp::Greater => return Some(boolean(a > b)),
        BinaryOp::GreaterEqual => return Some(boolean(a >= b)),
    };
    Some(wrapped(scalar, number as u64))
}

fn cast(to: Scalar, operand: &mut Expr, typing: Typing<'_>) -> Option<Expr> {
    let from = typing.scalar(operand)?;
    match *operand {
        _ if from == to => Some(operand.take()),
        // Between integers, the second cast undoes what the first one adds.
        Expr::Cast(_, ref mut inner)
            if !to.is_float()
                && !from.is_float()
                && to.size() <= from.size()
                && !typing.scalar(inner)?.is_float() =>
        {
            Some(Expr::Cast(to, Box::new(inner.take())))
        }
        Expr::Literal(_, bits) if !from.is_float() => Some(match to {
            Scalar::F32 => Expr::Literal(to, (from.value(bits) as f32).to_bits().into()),
            Scalar::F64 => Expr::Literal(to, (from.value(bits) as f64).to_bits()),
            _ => wrapped(to, from.value(bits) as u64),
        }),
        _ => None,
    }
}

pub(super) fn boolean(value: bool) -> Expr {
    Expr::Literal(Scalar::Bool, value.into())
}

fn wrapped(scalar: Scalar, bits: u64) -> Expr {
    Expr::Literal(scalar, bits & scalar.mask())
}
