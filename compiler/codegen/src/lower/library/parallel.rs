//! Phases, shared memory and atomics.

use crate::ir::{AtomicOp, Statement};
use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::Ty;
use crate::lower::value::{TypedPlace, Value, index};
use isokern_core::__private::Atomic;

impl Frame<'_> {
    pub(super) fn phase(&mut self, arguments: &[Value]) -> Flow<Value> {
        let [.., count, step] = arguments else {
            return self.internal("a phase takes a count and a step");
        };
        let step = self.peel_value(step.clone());
        let Ty::Closure(closure) = &step.ty else {
            return self.refuse("the step of a phase is a closure");
        };
        let (instance, _) = self.closure_instance(closure, &step, vec![Value::count(index(0))])?;
        let (count, location) = (count.expr.clone(), self.location());
        self.body.push(Statement::Phase {
            count,
            body: instance.function,
            environment: step.address(),
            location,
        });
        Ok(self.unit())
    }

    pub(super) fn shared_slice(&mut self, arguments: &[Value]) -> Flow<Value> {
        let room = arguments[0].ty.fields()[0].peeled().clone();
        self.compiler.shared_room = Some(room.clone());
        let area = self.scratch_area(&room);
        let elements = self.follow(area).field(0).as_slice();
        let slice = self.borrow(&elements.subslice(index(0), arguments[1].expr.clone()), true);
        let work = self.temporary(arguments[2].clone());
        self.call_value(&work, vec![slice])
    }

    pub(super) fn atomic(
        &mut self,
        op: Atomic,
        cells: &TypedPlace,
        arguments: &[Value],
        result: &Ty,
    ) -> Flow<Value> {
        let [position, .., value] = arguments else {
            return self.internal("an atomic takes an index and a value");
        };
        let op = match op {
            Atomic::Add => AtomicOp::Add,
            Atomic::Min => AtomicOp::Min,
            Atomic::Max => AtomicOp::Max,
            Atomic::And => AtomicOp::And,
            Atomic::Or => AtomicOp::Or,
            Atomic::Xor => AtomicOp::Xor,
            Atomic::Swap => AtomicOp::Swap,
            Atomic::CompareSwap => AtomicOp::CompareSwap(arguments[1].expr.clone()),
        };
        let previous = (!result.is_unit()).then(|| self.local(None, &value.ty));
        let location = self.location();
        self.body.push(Statement::Atomic {
            op,
            pointer: cells.element(position.expr.clone()).address(),
            value: value.expr.clone(),
            previous: previous.as_ref().and_then(|place| place.at.as_local()),
            location,
        });
        Ok(previous.map_or_else(|| self.unit(), |place| place.read()))
    }
}
