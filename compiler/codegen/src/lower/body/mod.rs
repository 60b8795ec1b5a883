//! Lowers Rust's syntax.

mod build;
mod call;
mod callee;
mod capture;
mod chain;
mod control;
mod function;
mod operator;
mod overflow;
mod pattern;
mod place;
mod report;
mod variant;

use super::Flow;
use super::frame::Frame;
use super::types::Ty;
use super::value::Value;
use isokern_syntax::{Expr, ExprKind, TypeRef};

impl Frame<'_> {
    pub fn expr(&mut self, expr: &Expr) -> Flow<Value> {
        self.hinted(expr, None)
    }

    pub fn expr_as(&mut self, expr: &Expr, expected: &Ty) -> Flow<Value> {
        let value = self.hinted(expr, Some(expected))?;
        self.convert(value, expected)
    }

    /// The hint reaches branches and elements, which Rust coerces one by one.
    pub fn hinted(&mut self, expr: &Expr, hint: Option<&Ty>) -> Flow<Value> {
        let value = self.at_line(expr.line, |frame| frame.dispatch(expr, hint))?;
        if *value.ty.peeled() == Ty::Unknown { self.unreachable() } else { Ok(value) }
    }

    fn at_line<T>(&mut self, line: u32, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.line, line);
        let lowered = lower(self);
        self.line = outer;
        lowered
    }

    fn dispatch(&mut self, expr: &Expr, hint: Option<&Ty>) -> Flow<Value> {
        match &expr.kind {
            ExprKind::Literal(literal, ty) => self.literal(literal, ty, hint),
            ExprKind::Text(text) => Ok(self.zero(&Ty::Text(text.as_str().into()))),
            ExprKind::Constant(slot, name) => self.constant(*slot, name),
            ExprKind::Function(slot) => self.function_value(*slot),
            ExprKind::Closure(index) => self.closure(*index),
            ExprKind::Tuple(parts) => self.tuple_expr(parts, hint),
            ExprKind::Array(elements, ty) => self.array(expr, elements, ty, hint),
            ExprKind::Repeat(element, ty) => self.repeated(element, *ty),
            ExprKind::Build { ty, constructor, fields, rest } => {
                self.build(*ty, constructor, fields, rest.as_deref())
            }
            ExprKind::Range { start, end, inclusive } => {
                self.range(start.as_deref(), end.as_deref(), *inclusive)
            }
            ExprKind::Variable(_)
            | ExprKind::Field(..)
            | ExprKind::Index(..)
            | ExprKind::Deref(_) => self.read_place(expr),
            ExprKind::Borrow { mutable, place } => self.borrow_expr(place, *mutable, hint),
            ExprKind::Unary(op, operand) => self.unary_expr(*op, operand),
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right),
            ExprKind::And(left, right) => self.logical(left, right, true),
            ExprKind::Or(left, right) => self.logical(left, right, false),
            ExprKind::Cast(operand, ty) => self.cast_expr(operand, ty),
            ExprKind::Assign(target, value) => self.assign(target, value),
            ExprKind::Update(op, target, value, types) => self.update(*op, target, value, types),
            ExprKind::Call { callee, method, arguments } => {
                self.call(*callee, method.as_ref(), arguments)
            }
            ExprKind::CallValue(callee, arguments, is_fn_mut) => {
                self.call_value_expr(callee, arguments, *is_fn_mut)
            }
            ExprKind::Block { label: None, statements, tail } => {
                self.block(statements, tail.as_deref(), hint)
            }
            ExprKind::Block { label: Some(label), statements, tail } => {
                self.labelled(expr, *label, hint, |frame| {
                    frame.block(statements, tail.as_deref(), hint)
                })
            }
            ExprKind::If { .. } if chain::is_long(expr) => self.long_chain(expr, hint),
            ExprKind::If { condition, then, otherwise } => {
                self.conditional(expr, condition, then, otherwise.as_deref(), hint)
            }
            ExprKind::Let(..) => self.internal("`let` outside a condition"),
            ExprKind::Match(value, arms) => self.selection(expr, value, arms, hint),
            ExprKind::Loop { label, condition, body } => {
                self.looped(expr, *label, hint, |frame, done| {
                    condition.iter().try_for_each(|condition| frame.require(condition, done))?;
                    frame.expr(body).map(drop)
                })
            }
            ExprKind::For { label, pattern, items, body } => {
                self.iteration(expr, *label, pattern, items, body)
            }
            ExprKind::Break(label, value) => self.jump_out(*label, value.as_deref()),
            ExprKind::Continue(label) => self.jump_back(*label),
            ExprKind::Return(value) => self.return_expr(value.as_deref()),
            ExprKind::Try(operand) => self.attempt(operand),
            ExprKind::Assert { condition, values, pieces } => {
                self.assertion(condition.as_deref(), values, pieces)
            }
            ExprKind::Refused(reason) => self.refuse(reason),
            ExprKind::Print(values, pieces) => self.print(values, pieces),
        }
    }

    /// Like `in_order`, for operands of which one may be a number that has the other's type.
    fn peers(
        &mut self,
        operands: &[&Expr],
        lower: impl Fn(&mut Self, &Expr) -> Flow<Value>,
    ) -> Flow<Vec<Value>> {
        let is_typeless = |it: &&Expr| matches!(it.kind, ExprKind::Literal(_, TypeRef::Expected));
        let Some(at) = operands.iter().position(is_typeless) else {
            return self.in_order(operands.len(), |frame, i| lower(frame, operands[i]));
        };
        let mut values = vec![lower(self, operands[1 - at])?];
        values.insert(at, self.hinted(operands[at], Some(&values[0].ty))?);
        Ok(values)
    }

    /// Lowers operands from left to right, so that none sees the effects of a later one.
    fn in_order(
        &mut self,
        count: usize,
        mut lower: impl FnMut(&mut Self, usize) -> Flow<Value>,
    ) -> Flow<Vec<Value>> {
        let mut operands = Vec::new();
        for position in 0..count {
            operands.push((lower(self, position)?, self.mark()));
        }
        // From the back, since holding a value moves the statements after its mark.
        operands.iter_mut().rev().for_each(|(value, mark)| self.hold(value, *mark));
        Ok(operands.into_iter().map(|(value, _)| value).collect())
    }
}
