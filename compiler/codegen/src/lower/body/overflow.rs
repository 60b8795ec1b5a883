//! The checks that rustc adds to integer operators, where a crate is built with overflow checks.

use crate::ir::{BinaryOp as Op, Expr, Scalar};
use crate::lower::frame::Frame;
use crate::lower::types::{Ty, scalar};
use crate::lower::value::{Value, add, at_most, equal, index, less, subtract};
use isokern_core::__private::Primitive;
use isokern_syntax::BinaryOp;

type Operand = (Primitive, Expr);

impl Frame<'_> {
    /// An operator that the function itself holds.
    pub(super) fn written_arithmetic(&mut self, op: BinaryOp, a: Operand, b: Operand) -> Value {
        self.arithmetic_checked_if(self.checks_operators_on(a.0), op, a, b)
    }

    pub fn arithmetic_checked_if(
        &mut self,
        checks: bool,
        op: BinaryOp,
        a: Operand,
        b: Operand,
    ) -> Value {
        let verb = match op {
            BinaryOp::Add => "add",
            BinaryOp::Sub => "subtract",
            BinaryOp::Mul => "multiply",
            BinaryOp::Shl => "shift left",
            BinaryOp::Shr => "shift right",
            _ => return self.arithmetic(op, a, b),
        };
        if !checks || scalar(a.0).is_float() {
            return self.arithmetic(op, a, b);
        }
        // Constants stay constants, so that a borrowed one still outlives the function.
        let [a, b] = [a, b].map(|(ty, expr)| {
            let expr = self.folded(&expr).unwrap_or(expr);
            (ty, self.settle(Value { ty: Ty::Primitive(ty), expr }).expr)
        });
        let holds = match (known_to_fit(op, scalar(a.0), &a.1, &b.1), op) {
            (true, _) => Expr::TRUE,
            (false, BinaryOp::Shl | BinaryOp::Shr) => {
                less(widened(&b.1), index(scalar(a.0).bits().into()))
            }
            (false, BinaryOp::Mul) => product_fits(scalar(a.0), &a.1, &b.1),
            (false, _) => sum_fits(op, scalar(a.0), a.1.clone(), b.1.clone()),
        };
        self.check(holds, &format!("attempt to {verb} with overflow"));
        self.arithmetic(op, a, b)
    }

    pub(super) fn check_negation(&mut self, operand: Value) -> Value {
        let Some((ty, expr)) = self.as_scalar(&operand).filter(|it| self.checks_operators_on(it.0))
        else {
            return operand;
        };
        let expr = self.folded(&expr).unwrap_or(expr);
        let operand = self.settle(Value { ty: Ty::Primitive(ty), expr });
        let least = Value::literal(ty, 1 << (scalar(ty).bits() - 1)).expr;
        if !matches!(operand.expr, Expr::Literal(..)) || operand.expr == least {
            let holds = equal(operand.expr.clone(), least).inverted();
            self.check(holds, "attempt to negate with overflow");
        }
        operand
    }

    fn checks_operators_on(&self, ty: Primitive) -> bool {
        self.source.syntax.checks_overflow == Some(true) && !scalar(ty).is_float()
    }
}

fn known_to_fit(op: BinaryOp, ty: Scalar, left: &Expr, right: &Expr) -> bool {
    let value = |expr: &Expr| match *expr {
        Expr::Literal(ty, bits) => Some(ty.value(bits)),
        _ => None,
    };
    let exact = match (op, value(left), value(right)) {
        (BinaryOp::Shl | BinaryOp::Shr, _, Some(amount)) => {
            return (0..ty.bits().into()).contains(&amount);
        }
        (BinaryOp::Add, Some(a), Some(b)) => a.checked_add(b),
        (BinaryOp::Sub, Some(a), Some(b)) => a.checked_sub(b),
        (BinaryOp::Mul, Some(a), Some(b)) => a.checked_mul(b),
        _ => None,
    };
    exact.is_some_and(|exact| ty.value(exact as u64 & ty.mask()) == exact)
}

/// A signed number keeps its sign.
fn widened(number: &Expr) -> Expr {
    Expr::Cast(Scalar::U64, Box::new(number.clone()))
}

/// For a sum or a difference: it lies on that side of `a` on which `b` should put it.
fn sum_fits(op: BinaryOp, ty: Scalar, a: Expr, b: Expr) -> Expr {
    let moved_as_by_a_positive = match op {
        BinaryOp::Add => at_most(a.clone(), add(a, b.clone())),
        _ if ty.is_signed() => at_most(subtract(a.clone(), b.clone()), a),
        _ => at_most(b.clone(), a),
    };
    if ty.is_signed() {
        equal(moved_as_by_a_positive, at_most(Expr::Literal(ty, 0), b))
    } else {
        moved_as_by_a_positive
    }
}

fn product_fits(ty: Scalar, a: &Expr, b: &Expr) -> Expr {
    let product = Expr::binary(Op::Multiply, a.clone(), b.clone());
    if ty.bits() < 64 {
        return equal(Expr::binary(Op::Multiply, widened(a), widened(b)), widened(&product));
    }
    let high = Expr::binary(Op::MultiplyHigh, widened(a), widened(b));
    if !ty.is_signed() {
        return equal(high, index(0));
    }
    // Read as unsigned, a negative factor is too large by 2⁶⁴. A product that fits has its sign in
    // all of its upper half.
    let if_negative = |number: &Expr, value: Expr| {
        Expr::select(less(number.clone(), Expr::Literal(ty, 0)), value, index(0))
    };
    let high = subtract(subtract(high, if_negative(a, widened(b))), if_negative(b, widened(a)));
    equal(high, if_negative(&product, index(u64::MAX)))
}
