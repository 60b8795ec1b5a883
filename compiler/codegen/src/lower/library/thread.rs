//! The thread-level layer, and the state that a step keeps between phases.

use crate::ir::{self, Expr, Scalar, Statement};
use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::{Ty, scalar};
use crate::lower::value::{Value, index};
use isokern_core::__private::ThreadOp;

impl Frame<'_> {
    pub(super) fn thread(&mut self, op: ThreadOp, arguments: &[Value], result: &Ty) -> Flow<Value> {
        let op = match (op, arguments) {
            (ThreadOp::Barrier, _) => {
                self.body.push(Statement::Barrier { heeds_failures: false });
                return Ok(self.unit());
            }
            (ThreadOp::Shuffle, [value, lane]) => return self.shuffle(value, lane),
            (ThreadOp::Ballot, [.., vote]) => ir::ThreadOp::Ballot(vote.expr.clone()),
            (ThreadOp::Index, _) => ir::ThreadOp::Index,
            (ThreadOp::Count, _) => ir::ThreadOp::Count,
            (ThreadOp::WarpSize, _) => ir::ThreadOp::WarpSize,
            (ThreadOp::IsAlone, _) => ir::ThreadOp::IsAlone,
            (ThreadOp::HasWarps, _) => ir::ThreadOp::HasWarps,
            (ThreadOp::OwnCopy, [span]) => {
                ir::ThreadOp::OwnCopy(span.expr.project(0, &self.compiler.types.table))
            }
            (ThreadOp::Shuffle | ThreadOp::Ballot | ThreadOp::OwnCopy, _) => {
                return self.internal(format!("{op:?} has the wrong arguments"));
            }
        };
        let ty = self.ir_type(result);
        Ok(Value { ty: result.clone(), expr: self.ask_thread(op, ty) })
    }

    /// Lanes exchange unsigned integers, which keeps every bit of a float.
    fn shuffle(&mut self, value: &Value, lane: &Value) -> Flow<Value> {
        let Some(own) = value.ty.as_primitive().map(scalar) else {
            return self.internal("a shuffle takes a number");
        };
        let word = if own.size() == 8 { Scalar::U64 } else { Scalar::U32 };
        let convert = if own.is_float() { Expr::Bitcast } else { Expr::Cast };
        let sent = convert(word, Box::new(value.expr.clone()));
        let ty = self.compiler.types.table.intern(ir::Type::Scalar(word));
        let received =
            self.ask_thread(ir::ThreadOp::Shuffle { value: sent, lane: lane.expr.clone() }, ty);
        Ok(Value { ty: value.ty.clone(), expr: convert(own, Box::new(received)) })
    }

    /// `(&mut value) -> span of one`
    pub(super) fn lend(&mut self, reference: Value, result: &Ty) -> Value {
        let expr = Expr::Compose(self.ir_type(result), vec![reference.expr, index(1)]);
        Value { ty: result.clone(), expr }
    }

    pub(super) fn own_slot(&mut self, span: &Value, result: &Ty) -> Value {
        let (slots, ty) = (span.expr.project(0, &self.compiler.types.table), self.ir_type(result));
        Value { ty: result.clone(), expr: self.ask_thread(ir::ThreadOp::OwnSlot(slots), ty) }
    }

    fn ask_thread(&mut self, op: ir::ThreadOp, ty: ir::TypeId) -> Expr {
        let result = self.locals.push(ir::Local { name: None, ty });
        self.body.push(Statement::Thread { op, result });
        Expr::local(result)
    }
}
