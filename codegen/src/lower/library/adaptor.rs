//! Makes iterators. Each is a struct of the state that `core`'s own keeps.

use crate::ir::{BinaryOp, Expr};
use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::{Kind, Ty};
use crate::lower::value::{Place, Value, add, equal, index, less, subtract};
use isokern_core::__private::{Adaptor, RangeKind};

impl Frame<'_> {
    /// `IntoIterator`.
    pub fn iterator_over(&mut self, items: Value) -> Flow<Value> {
        if items.ty.peeled().is_user() {
            return Ok(self
                .try_overloaded("into_iter", std::slice::from_ref(&items))?
                .unwrap_or(items));
        }
        match (&items.ty, items.ty.target()) {
            (Ty::Array(..), _) => self.adapt(Adaptor::Values, vec![items]),
            (_, Some(Ty::Array(..) | Ty::Slice(_))) => self.adapt(Adaptor::Elements, vec![items]),
            (_, Some(Ty::Data(data))) if data.kind == Kind::Option => {
                let (data, mutable) = (data.clone(), items.ty.is_mutable_reference());
                let option = self.follow(items);
                let reference = self.borrow(&option.field(0), mutable);
                let Value { ty, expr } = self.some(reference);
                let expr = Expr::select(option.is_variant(&data, 1), expr, self.zero(&ty).expr);
                self.iterator_over(Value { ty, expr })
            }
            // Unwrapped, a reference to the iterator would be taken for one to the `Option`.
            (Ty::Data(data), _) if data.kind == Kind::Option => {
                self.adapt(Adaptor::Rev, vec![items])
            }
            _ => Ok(items),
        }
    }

    pub(super) fn adapt(&mut self, adaptor: Adaptor, arguments: Vec<Value>) -> Flow<Value> {
        let mut state: Vec<_> =
            arguments.into_iter().map(|argument| self.settle(argument)).collect();
        let no = || Value::truth(Expr::FALSE);
        match adaptor {
            Adaptor::Elements
            | Adaptor::Values
            | Adaptor::Chunks
            | Adaptor::ChunksExact
            | Adaptor::Windows => {
                let count = self.piece_count(adaptor, &state);
                state.insert(
                    1,
                    self.range_of(
                        RangeKind::HalfOpen,
                        vec![Value::count(index(0)), Value::count(count)],
                    ),
                );
            }
            Adaptor::StepBy => {
                self.check(
                    equal(state[1].expr.clone(), index(0)).inverted(),
                    "assertion failed: step != 0",
                );
                state[1].expr = subtract(state[1].expr.clone(), index(1));
                state.push(Value::truth(Expr::TRUE));
            }
            Adaptor::Enumerate => state.push(Value::count(index(0))),
            Adaptor::Zip | Adaptor::Chain => {
                state[1] = self.iterator_over(state[1].clone())?;
                if adaptor == Adaptor::Chain {
                    state.extend([no(), no()]);
                }
            }
            Adaptor::TakeWhile => state.push(no()),
            Adaptor::Rev | Adaptor::Copied | Adaptor::Cloned | Adaptor::Take | Adaptor::Skip => {}
            Adaptor::Map | Adaptor::Filter | Adaptor::FilterMap => {}
        }
        let ty = Ty::Iterator(adaptor, state.iter().map(|field| field.ty.clone()).collect());
        Ok(self.compose(ty, state))
    }

    /// The elements that `chunks_exact` leaves over.
    pub(super) fn remainder(&self, chunks: &Place) -> Place {
        let elements = self.follow(chunks.field(0).read());
        let over = Expr::binary(BinaryOp::Remainder, elements.length(), chunks.field(2).expr());
        elements.subslice(subtract(elements.length(), over.clone()), over)
    }

    /// How many items an iterator over an array or a slice has. It counts them off with a range.
    fn piece_count(&mut self, adaptor: Adaptor, arguments: &[Value]) -> Expr {
        let len = match &arguments[0].ty {
            Ty::Array(_, len) => index(*len),
            _ => self.follow(arguments[0].clone()).length(),
        };
        let Some(size) = arguments.get(1).map(|size| size.expr.clone()) else { return len };
        let message = if adaptor == Adaptor::Windows {
            "window size must be non-zero"
        } else {
            "chunk size must be non-zero"
        };
        self.check(equal(size.clone(), index(0)).inverted(), message);
        let divided = |len| Expr::binary(BinaryOp::Divide, len, size.clone());
        match adaptor {
            Adaptor::Windows => Expr::select(
                less(len.clone(), size.clone()),
                index(0),
                add(subtract(len, size), index(1)),
            ),
            Adaptor::Chunks => {
                let rounded_up = add(divided(subtract(len.clone(), index(1))), index(1));
                Expr::select(equal(len, index(0)), index(0), rounded_up)
            }
            _ => divided(len),
        }
    }
}
