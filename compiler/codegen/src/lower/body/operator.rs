//! Operators and casts.

use super::place::is_place;
use crate::ir::{self, Expr as Ir, Scalar};
use crate::lower::frame::Frame;
use crate::lower::types::{Ty, scalar};
use crate::lower::value::{Value, both, equal};
use crate::lower::{Flow, Stop};
use isokern_core::__private::Primitive;
use isokern_syntax::{BinaryOp, Expr, ExprKind, SlotId, TypeRef, UnaryOp};

impl Frame<'_> {
    /// A primitive, read through any references.
    pub fn as_scalar(&self, value: &Value) -> Option<(Primitive, Ir)> {
        let primitive = value.ty.peeled().as_primitive()?;
        let behind = value.ty.target().map(|_| self.peel(self.follow(value.clone())).expr());
        Some((primitive, behind.unwrap_or_else(|| value.expr.clone())))
    }

    pub(super) fn unary_expr(&mut self, op: UnaryOp, operand: &Expr) -> Flow<Value> {
        let mut value = self.expr(operand)?;
        // The sign of `-128i8` is a part of the literal.
        if op == UnaryOp::Neg && !matches!(operand.kind, ExprKind::Literal(..)) {
            value = self.check_negation(value);
        }
        self.unary(op, value)
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: Value) -> Flow<Value> {
        let Some((primitive, expr)) = self.as_scalar(&operand) else {
            let name = format!("{op:?}");
            return self.overloaded(&name, &name.to_lowercase(), &[operand]);
        };
        let expr = match (op, expr) {
            (UnaryOp::Neg, Ir::Literal(ty, bits)) if ty.is_float() => {
                Ir::Literal(ty, bits ^ (1 << (ty.bits() - 1)))
            }
            (UnaryOp::Neg, Ir::Literal(ty, bits)) => {
                Ir::Literal(ty, bits.wrapping_neg() & ty.mask())
            }
            (UnaryOp::Neg, expr) => Ir::Unary(ir::UnaryOp::Negate, Box::new(expr)),
            (UnaryOp::Not, Ir::Literal(Scalar::Bool, truth)) => {
                Ir::Literal(Scalar::Bool, truth ^ 1)
            }
            (UnaryOp::Not, Ir::Literal(ty, bits)) => Ir::Literal(ty, bits ^ ty.mask()),
            (UnaryOp::Not, expr) => expr.inverted(),
        };
        Ok(Value { ty: Ty::Primitive(primitive), expr })
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Flow<Value> {
        let operands = self.peers(&[left, right], |frame, operand| {
            if !op.is_comparison() || !is_place(operand) {
                return frame.expr(operand);
            }
            // A comparison borrows its operands, which may be slices.
            let place = frame.place(operand, false)?;
            Ok(if place.ty.as_primitive().is_some() {
                place.read()
            } else {
                frame.borrow(&place, false)
            })
        })?;
        if let (Some(a), Some(b)) = (self.as_scalar(&operands[0]), self.as_scalar(&operands[1])) {
            return Ok(self.written_arithmetic(op, a, b));
        }
        if !op.is_comparison() {
            return self.overloaded(&op.trait_name(), &op.method_name(), &operands);
        }
        let [a, b] = [(left, &operands[0]), (right, &operands[1])].map(|(written, operand)| {
            let was_borrowed = is_place(written) && operand.ty.target().is_some();
            if was_borrowed {
                self.follow(operand.clone())
            } else {
                self.temporary(operand.clone())
            }
        });
        self.compare(op, &a, &b).map(Value::truth)
    }

    pub fn arithmetic(
        &mut self,
        op: BinaryOp,
        (ty, left): (Primitive, Ir),
        (_, right): (Primitive, Ir),
    ) -> Value {
        let mut operands = [left, right];
        if matches!(op, BinaryOp::Div | BinaryOp::Rem) && !scalar(ty).is_float() {
            operands = self.checked_division(op, ty, operands);
        }
        let [left, right] = operands;
        let expr = Ir::binary(lowered(op), left, right);
        Value { ty: if op.is_comparison() { Ty::BOOL } else { Ty::Primitive(ty) }, expr }
    }

    fn checked_division(&mut self, op: BinaryOp, ty: Primitive, operands: [Ir; 2]) -> [Ir; 2] {
        let (scalar, literal) = (scalar(ty), |bits| Value::literal(ty, bits).expr);
        if matches!(operands[1], Ir::Literal(_, bits) if bits != 0 && bits != scalar.mask()) {
            return operands;
        }
        let [left, right] =
            operands.map(|expr| self.settle(Value { ty: Ty::Primitive(ty), expr }).expr);
        let (by_zero, overflow) = if op == BinaryOp::Div {
            ("attempt to divide by zero", "attempt to divide with overflow")
        } else {
            (
                "attempt to calculate the remainder with a divisor of zero",
                "attempt to calculate the remainder with overflow",
            )
        };
        self.check(equal(right.clone(), literal(0)).inverted(), by_zero);
        if scalar.is_signed() {
            let least = equal(left.clone(), literal(1 << (scalar.bits() - 1)));
            self.check(both(least, equal(right.clone(), literal(u64::MAX))).inverted(), overflow);
        }
        [left, right]
    }

    /// `&&`, or else `||`.
    pub(super) fn logical(&mut self, left: &Expr, right: &Expr, is_and: bool) -> Flow<Value> {
        let left = self.expr(left)?.expr;
        self.short_circuit(left, is_and, |frame| Ok(frame.expr(right)?.expr)).map(Value::truth)
    }

    /// With primitives, Rust evaluates the value first. With anything else, even a type parameter
    /// that stands for a primitive, it is a method call, so the target comes first.
    pub(super) fn update(
        &mut self,
        op: BinaryOp,
        target: &Expr,
        value: &Expr,
        types: &[SlotId],
    ) -> Flow<Value> {
        let is_parameter = |&slot: &SlotId| {
            self.source.inferred(&TypeRef::SlotId(slot)).is_some_and(|ty| ty.outline.is_none())
        };
        let is_generic = types.iter().any(is_parameter);
        let (mut on_target, place) = self.nested(|frame| frame.place(target, true))?;
        let is_number = matches!(value.kind, ExprKind::Literal(..));
        let hint = place.as_ref().filter(|_| is_number).map(|place| &place.ty);
        if is_number && hint.is_none() {
            self.body.append(&mut on_target);
            return Err(Stop::Diverged);
        }
        let (mut on_value, operand) = self.nested(|frame| frame.hinted(value, hint))?;
        let is_primitive = |ty: Option<&Ty>| ty.is_none_or(|ty| ty.as_primitive().is_some());
        let value_first = !is_generic
            && is_primitive(place.as_ref().map(|it| &it.ty))
            && is_primitive(operand.as_ref().map(|it| &it.ty));
        let (place, operand) = if value_first {
            self.body.append(&mut on_value);
            let operand = operand.ok_or(Stop::Diverged)?;
            let operand = if on_target.is_empty() { operand } else { self.settle(operand) };
            self.body.append(&mut on_target);
            (place.ok_or(Stop::Diverged)?, operand)
        } else {
            self.body.append(&mut on_target);
            let place = place.ok_or(Stop::Diverged)?;
            self.body.append(&mut on_value);
            (place, operand.ok_or(Stop::Diverged)?)
        };

        if let (Some(ty), Some(right)) = (place.ty.as_primitive(), self.as_scalar(&operand)) {
            let updated = self.written_arithmetic(op, (ty, place.expr()), right);
            self.set(&place, updated.expr);
            return Ok(self.unit());
        }
        let arguments = [self.borrow(&place, true), operand];
        self.overloaded(&(op.trait_name() + "Assign"), &(op.method_name() + "_assign"), &arguments)
    }

    pub(super) fn cast_expr(&mut self, operand: &Expr, ty: &TypeRef) -> Flow<Value> {
        let ty = self.resolve(self.source, ty)?.unwrap_or(Ty::Unknown);
        let Some(primitive) = ty.as_primitive() else { return self.expr_as(operand, &ty) };
        let outer = self.cast_target.replace(primitive);
        let value = self.expr(operand);
        self.cast_target = outer;
        self.cast(value?, primitive)
    }

    pub fn cast(&mut self, value: Value, to: Primitive) -> Flow<Value> {
        let (from, expr) = match (&value.ty, value.ty.as_data().and_then(|data| data.tag())) {
            (Ty::Primitive(from), _) => (*from, value.expr),
            (_, Some(tag)) => (tag, self.temporary(value).tag()),
            _ => return self.refuse(format!("device code cannot cast `{}` to a number", value.ty)),
        };
        let expr = match (expr, scalar(to)) {
            (expr, to) if to == scalar(from) => expr,
            (Ir::Literal(from, bits), to) if !from.is_float() && !to.is_float() => {
                Ir::Literal(to, from.value(bits) as u64 & to.mask())
            }
            (expr, to) => Ir::Cast(to, Box::new(expr)),
        };
        Ok(Value { ty: Ty::Primitive(to), expr })
    }
}

fn lowered(op: BinaryOp) -> ir::BinaryOp {
    match op {
        BinaryOp::Add => ir::BinaryOp::Add,
        BinaryOp::Sub => ir::BinaryOp::Subtract,
        BinaryOp::Mul => ir::BinaryOp::Multiply,
        BinaryOp::Div => ir::BinaryOp::Divide,
        BinaryOp::Rem => ir::BinaryOp::Remainder,
        BinaryOp::BitAnd => ir::BinaryOp::And,
        BinaryOp::BitOr => ir::BinaryOp::Or,
        BinaryOp::BitXor => ir::BinaryOp::Xor,
        BinaryOp::Shl => ir::BinaryOp::ShiftLeft,
        BinaryOp::Shr => ir::BinaryOp::ShiftRight,
        BinaryOp::Eq => ir::BinaryOp::Equal,
        BinaryOp::Ne => ir::BinaryOp::NotEqual,
        BinaryOp::Lt => ir::BinaryOp::Less,
        BinaryOp::Le => ir::BinaryOp::LessEqual,
        BinaryOp::Gt => ir::BinaryOp::Greater,
        BinaryOp::Ge => ir::BinaryOp::GreaterEqual,
    }
}
