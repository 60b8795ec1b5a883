//! The parts of `core`, and of isokern, that depend on a type's structure or on the device.

mod clone;
mod compare;
mod convert;
mod default;
mod index;
mod iterator;
mod overrides;
mod parallel;
mod thread;

pub use iterator::{SharedCode, state_names};

use super::Flow;
use super::frame::Frame;
use super::types::{Ty, scalar};
use super::value::Value;
use crate::ir::{BinaryOp, Expr};
use isokern_core::__private::{Builtin, Numeric, Primitive, Way};
use iterator::End;

impl Frame<'_> {
    /// `result` is what is known of the result's type.
    pub fn builtin(&mut self, builtin: Builtin, arguments: Vec<Value>, result: &Ty) -> Flow<Value> {
        match builtin {
            Builtin::Zeroed => return Ok(self.zero(result)),
            Builtin::Default => return self.default_of(result),
            Builtin::ChecksOverflow => {
                return Ok(Value::literal(Primitive::Bool, self.checks_overflow.into()));
            }
            Builtin::ChecksIndices => {
                return Ok(Value::literal(Primitive::Bool, self.compiler.checks_indices.into()));
            }
            Builtin::Thread(op) => return self.thread(op, &arguments, result),
            _ => {}
        }
        let (first, second) =
            (arguments[0].clone(), arguments.get(1).unwrap_or(&arguments[0]).clone());
        // Most take a reference first, and work on what it refers to.
        let subject = first.ty.target().map(|_| self.follow(first.clone()));
        let mutable = first.ty.is_mutable_reference();
        let part = match (builtin, subject) {
            (Builtin::Reinterpret, _) => return Ok(first),
            (Builtin::Numeric(op), _) => return self.numeric(op, arguments, result),
            (Builtin::From, _) => return self.convert_from(first, result),
            (Builtin::TryFrom, _) => return self.try_from(first, result),
            (Builtin::IntoIter, _) => return self.nameable_iterator_over(first),
            (Builtin::Adapt(adaptor), _) => return self.adapt(adaptor, arguments),
            (Builtin::Consume(step), _) => return self.consume(step, arguments, result),
            (Builtin::Select, _) => {
                let expr = Expr::select(first.expr, second.expr, arguments[2].expr.clone());
                return Ok(Value { ty: second.ty, expr });
            }
            (Builtin::Phase, _) => return self.phase(&arguments),
            (Builtin::SharedSlice, _) => return self.shared_slice(&arguments),
            (Builtin::Lend, _) => return Ok(self.lend(first, result)),
            (Builtin::OwnSlot, _) => return Ok(self.own_slot(&first, result)),
            (Builtin::Zeroed | Builtin::Default | Builtin::ChecksOverflow, _)
            | (Builtin::ChecksIndices | Builtin::Thread(_), _)
            | (_, None) => {
                return self.internal(format!("{builtin:?} takes a reference"));
            }
            (Builtin::Atomic(op), Some(cells)) => {
                return self.atomic(op, &cells, &arguments[1..], result);
            }
            (Builtin::Scratch, Some(local)) => return Ok(self.scratch_area(&local.ty)),
            (Builtin::Len, Some(slice)) => return Ok(Value::count(slice.length())),
            (Builtin::Get, Some(slice)) => return self.get(&slice, second, mutable),
            (Builtin::Clone, Some(original)) => return self.clone_of(&original),
            (Builtin::CloneFrom, Some(target)) => {
                self.clone_into(&target, &self.follow(second))?;
                return Ok(self.unit());
            }
            (Builtin::IsInteger, Some(value)) => {
                use Primitive::{Bool, F32, F64};
                let is_integer = !matches!(value.ty.as_primitive(), None | Some(Bool | F32 | F64));
                return Ok(Value::literal(Primitive::Bool, is_integer.into()));
            }
            (Builtin::IsClonedByCopying, Some(value)) => {
                return Ok(Value::literal(
                    Primitive::Bool,
                    clone::is_cloned_by_copying(&value.ty).into(),
                ));
            }
            (Builtin::Provided(_), _) => return self.internal("a provided method has a body"),
            (Builtin::Cmp | Builtin::PartialCmp, Some(left)) => {
                let right = self.follow(second);
                return self.ordering(&left, &right, builtin == Builtin::Cmp);
            }
            (Builtin::RangeContains, Some(range)) => {
                let item = self.follow(second);
                return self.contains(&range, &item).map(Value::truth);
            }
            (Builtin::Next | Builtin::NextBack, Some(items)) => {
                let end = if builtin == Builtin::Next { End::Front } else { End::Back };
                return self.as_option(|frame, done| frame.advance(&items, end, Way::Next, done));
            }
            (Builtin::Nth | Builtin::NthBack, Some(_)) => {
                let end = if builtin == Builtin::Nth { End::Front } else { End::Back };
                return self.nth_option(first, end, second.expr);
            }
            (Builtin::RangeIsExhausted, Some(range)) => return Ok(range.field(2).read()),
            (Builtin::Peek, Some(items)) => return self.peek(&items),
            (Builtin::SizeHint, Some(items)) => return self.size_hint(&items),
            (Builtin::LengthsDiffer, Some(items)) => {
                return self.lengths_differ(&items, &self.follow(second)).map(Value::truth);
            }
            (Builtin::Remaining, Some(iterator)) => {
                return self.remaining(&iterator).map(Value::count);
            }
            (Builtin::Element, Some(slice)) => slice.element(second.expr),
            (Builtin::Subslice, Some(slice)) => {
                slice.subslice(second.expr, arguments[2].expr.clone())
            }
            (Builtin::GetUnchecked, Some(slice)) => self.select(&slice, second)?.0,
            (Builtin::Remainder, Some(chunks)) => self.remainder(&chunks),
            (Builtin::RangeStart, Some(range)) => range.field(0),
            (Builtin::RangeEnd, Some(range)) => range.field(1),
        };
        Ok(self.borrow(&part, mutable))
    }

    fn numeric(&mut self, op: Numeric, arguments: Vec<Value>, result: &Ty) -> Flow<Value> {
        let Some(primitive) = result.as_primitive() else {
            return self.internal("a number was expected");
        };
        let operand = |position: usize| arguments[position].expr.clone();
        let expr = match op {
            Numeric::Cast => return self.cast(arguments[0].clone(), primitive),
            Numeric::Bitcast => return self.bitcast(arguments[0].clone(), primitive),
            Numeric::MultiplyHigh => Expr::binary(BinaryOp::MultiplyHigh, operand(0), operand(1)),
            Numeric::MulAdd => Expr::MulAdd(Box::new([0, 1, 2].map(operand))),
            Numeric::Unary(op) => Expr::Unary(op, Box::new(operand(0))),
        };
        Ok(Value { ty: result.clone(), expr })
    }

    /// Between integers, the same bits are a cast.
    fn bitcast(&mut self, value: Value, to: Primitive) -> Flow<Value> {
        if value
            .ty
            .as_primitive()
            .is_some_and(|from| scalar(from).is_float() == scalar(to).is_float())
        {
            return self.cast(value, to);
        }
        Ok(Value { ty: Ty::Primitive(to), expr: Expr::Bitcast(scalar(to), Box::new(value.expr)) })
    }
}
