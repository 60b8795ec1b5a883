//! Follows views of atomics from where they are made to where they are used.
//!
//! It runs the kernel on sets of possible values, with one frame for each chain of calls, until no
//! set grows. An assignment only ever adds to a set, so the order of statements does not matter.

use super::Update;
use super::value::{Address, Cell, Fact, FrameId, Value};
use crate::ir::{self, Expr, FunctionId, Module, Place, Projection, Root, Sharers, Statement};
use crate::ir::{Scalar, ThreadOp, Type, TypeId, Types, Typing};
use std::collections::{BTreeSet, HashMap};
use std::ptr;

/// Chains of calls can be exponentially many.
const MAX_FRAMES: usize = 1 << 14;

/// Every integer type has the same bits for the numbers up to this.
const SMALL: u64 = 127;

/// `None` if there are too many chains of calls.
pub(super) fn updates(module: &Module) -> Option<Vec<Update<'_>>> {
    let (frames, calls, views, updates) = Default::default();
    let is_relevant = relevant_functions(module);
    let mut tracer = Tracer { module, is_relevant, frames, calls, views, updates, grew: true };
    let entry = tracer.new_frame(module.entry.function, None);
    for parameter in &module.functions[module.entry.function].parameters {
        tracer.frames[entry.0].locals[parameter.index()] = Value::anything();
    }
    while std::mem::take(&mut tracer.grew) {
        tracer.updates.clear();
        tracer.block(entry, &module.functions[module.entry.function].body);
    }
    (tracer.frames.len() < MAX_FRAMES).then_some(tracer.updates)
}

/// Whether each function can make, hold or use a view.
fn relevant_functions(module: &Module) -> Vec<bool> {
    let (mut relevant, mut known) = (Vec::new(), HashMap::new());
    for (_, function) in module.functions.iter() {
        let mut types = function.locals.iter().map(|(_, local)| local.ty).chain(function.result);
        let mut found = types.any(|ty| reaches_view(&module.types, ty, &mut known));
        ir::walk(&function.body, &mut |statement| match statement {
            Statement::Call { function: callee, .. } | Statement::Phase { body: callee, .. } => {
                found |= relevant[callee.index()];
            }
            other => found |= matches!(other, Statement::Atomic { .. }),
        });
        relevant.push(found);
    }
    relevant
}

fn reaches_view(types: &Types, ty: TypeId, known: &mut HashMap<TypeId, bool>) -> bool {
    if let Some(&answer) = known.get(&ty) {
        return answer;
    }
    let answer = match &types[ty] {
        Type::Scalar(_) => false,
        Type::Array { element: inner, .. } | Type::Pointer(inner) | Type::PointerInto(_, inner) => {
            reaches_view(types, *inner, known)
        }
        Type::Struct { fields, .. } => {
            types.atomic_views.contains_key(&ty)
                || fields.iter().any(|field| reaches_view(types, field.ty, known))
        }
    };
    known.insert(ty, answer);
    answer
}

struct Tracer<'a> {
    module: &'a Module,
    is_relevant: Vec<bool>,
    frames: Vec<Frame>,
    /// By the address of the node, as are `views`.
    calls: HashMap<(FrameId, *const Statement), FrameId>,
    views: HashMap<(FrameId, *const Expr), usize>,
    updates: Vec<Update<'a>>,
    grew: bool,
}

struct Frame {
    function: FunctionId,
    locals: Vec<Value>,
    result: Value,
    /// The frame of the phase that this one is in.
    phase: Option<FrameId>,
}

impl<'a> Tracer<'a> {
    fn new_frame(&mut self, function: FunctionId, phase: Option<FrameId>) -> FrameId {
        let locals = vec![Value::default(); self.module.functions[function].locals.len()];
        self.frames.push(Frame { function, locals, result: Value::default(), phase });
        FrameId(self.frames.len() - 1)
    }

    fn block(&mut self, frame: FrameId, block: &'a [Statement]) {
        block.iter().for_each(|statement| self.statement(frame, statement));
    }

    fn statement(&mut self, frame: FrameId, statement: &'a Statement) {
        let result = match statement {
            Statement::Assign(place, value) => {
                let (value, pointer) = (self.value(frame, value), self.address(frame, place));
                return self.store(&pointer, &value);
            }
            Statement::Return(Some(value)) => {
                let value = self.value(frame, value);
                self.grew |= self.frames[frame.0].result.join(&value);
                return;
            }
            Statement::If { condition, then, otherwise } => {
                let condition = self.value(frame, condition);
                for (arm, bits) in [(then, 1), (otherwise, 0)] {
                    if condition.numbers().any(|it| it.is_none_or(|it| it == bits)) {
                        self.block(frame, arm);
                    }
                }
                return;
            }
            Statement::Call { function, arguments, .. } => {
                let arguments = arguments.iter().map(|it| self.value(frame, it)).collect();
                self.call(frame, statement, *function, arguments)
            }
            Statement::Phase { body, environment, .. } => {
                let arguments = vec![self.value(frame, environment), Value::anything()];
                self.call(frame, statement, *body, arguments)
            }
            Statement::Atomic { op, pointer, previous, location, .. } => {
                let (pointer, phase) = (self.value(frame, pointer), self.frames[frame.0].phase);
                let (returns, location) = (previous.is_some(), *location);
                for fact in pointer.facts.iter().filter(|it| !matches!(it, Fact::Number(_))) {
                    let cell = if let Fact::Cell(cell) = fact { Some(*cell) } else { None };
                    self.updates.push(Update { op, returns, cell, phase, location });
                }
                Value::anything()
            }
            Statement::Thread { op: ThreadOp::OwnSlot(slots), .. } => {
                descend(self.value(frame, slots), &[0, 0])
            }
            Statement::Thread { op: ThreadOp::OwnCopy(pointer), .. } => self.value(frame, pointer),
            // No other statement moves a pointer.
            other => {
                other.blocks().into_iter().for_each(|inner| self.block(frame, inner));
                Value::anything()
            }
        };
        if let Some(local) = statement.target() {
            self.grew |= self.frames[frame.0].locals[local.index()].join(&result);
        }
    }

    fn call(
        &mut self,
        caller: FrameId,
        site: &Statement,
        callee: FunctionId,
        arguments: Vec<Value>,
    ) -> Value {
        if !self.is_relevant[callee.index()] || self.frames.len() >= MAX_FRAMES {
            self.forget(Value { parts: arguments, ..Value::default() });
            return Value::anything();
        }
        let key = (caller, ptr::from_ref(site));
        let frame = self.calls.get(&key).copied().unwrap_or_else(|| {
            let own = matches!(site, Statement::Phase { .. }).then_some(FrameId(self.frames.len()));
            self.new_frame(callee, self.frames[caller.0].phase.or(own))
        });
        self.calls.insert(key, frame);
        let function = &self.module.functions[callee];
        for (parameter, argument) in function.parameters.iter().zip(&arguments) {
            self.grew |= self.frames[frame.0].locals[parameter.index()].join(argument);
        }
        self.block(frame, &function.body);
        self.frames[frame.0].result.clone()
    }

    /// Lets all that a value reaches hold anything, since code that is not followed may write there.
    fn forget(&mut self, value: Value) {
        let (mut pending, mut seen) = (Vec::new(), BTreeSet::new());
        value.collect_addresses(&mut pending);
        while let Some(address) = pending.pop() {
            if seen.insert(address.clone()) {
                let pointer = Value::of([Fact::Local(address)]);
                self.load(&pointer).collect_addresses(&mut pending);
                self.store(&pointer, &Value::anything());
            }
        }
    }

    fn value(&mut self, frame: FrameId, expr: &Expr) -> Value {
        match expr {
            Expr::Literal(_, bits) => Value::of([Fact::Number(*bits)]),
            Expr::Zero(_) => Value::of([Fact::Number(0)]),
            Expr::Read(place) => {
                let pointer = self.address(frame, place);
                self.load(&pointer)
            }
            Expr::Address(place) => self.address(frame, place),
            Expr::Offset(pointer, count) => {
                let (pointer, count) = (self.value(frame, pointer), self.value(frame, count));
                Value::of(pointer.facts.into_iter().flat_map(|fact| match fact {
                    Fact::Cell(cell) => {
                        let index = |count: Option<u64>| count.filter(|_| cell.index == Some(0));
                        let moved = |count| Fact::Cell(Cell { index: index(count), ..cell });
                        count.numbers().map(moved).collect()
                    }
                    other => vec![other],
                }))
            }
            Expr::Compose(ty, parts) => {
                let is_array = matches!(self.module.types[*ty], Type::Array { .. });
                let mut whole = Value::default();
                for (index, part) in parts.iter().enumerate() {
                    whole.part_mut(if is_array { 0 } else { index }).join(&self.value(frame, part));
                }
                if let Some(&sharers) = self.module.types.atomic_views.get(ty) {
                    self.make_view((frame, expr), sharers, *ty, &mut whole);
                }
                whole
            }
            Expr::Select(operands) => {
                let mut either = self.value(frame, &operands[1]);
                either.join(&self.value(frame, &operands[2]));
                either
            }
            Expr::Cast(to, operand) if !to.is_float() && !self.is_float(frame, operand) => {
                let kept = |number: Option<u64>| match number {
                    Some(small @ ..=SMALL) => Fact::Number(small),
                    _ => Fact::Anything,
                };
                Value::of(self.value(frame, operand).numbers().map(kept))
            }
            Expr::Cast(..)
            | Expr::Unary(..)
            | Expr::Binary(..)
            | Expr::MulAdd(_)
            | Expr::Bitcast(..) => Value::anything(),
        }
    }

    fn is_float(&self, frame: FrameId, expr: &Expr) -> bool {
        let function = &self.module.functions[self.frames[frame.0].function];
        Typing::new(self.module, function).scalar(expr).is_none_or(Scalar::is_float)
    }

    /// Makes the pointer in a new view point into that view. A copy stays the view that it was.
    fn make_view(
        &mut self,
        site: (FrameId, *const Expr),
        sharers: Sharers,
        mut ty: TypeId,
        whole: &mut Value,
    ) {
        let count = self.views.len();
        let view = *self.views.entry(site).or_insert(count);
        // Each view starts with its pointer.
        let mut part = whole;
        while let [first, others @ ..] = self.module.types.fields(ty) {
            let mut parts = vec![part.at(&[0])];
            parts.resize(1 + others.len(), Value::anything());
            *part = Value { parts, ..Value::default() };
            (part, ty) = (part.part_mut(0), first.ty);
        }
        part.facts.retain(|fact| matches!(fact, Fact::Cell(_)));
        part.facts.insert(Fact::Cell(Cell { view, sharers, index: Some(0) }));
    }

    fn address(&mut self, frame: FrameId, place: &Place) -> Value {
        let root = match &place.root {
            Root::Local(local) => {
                Value::of([Fact::Local(Address { frame, local: local.index(), path: Vec::new() })])
            }
            Root::Constant(_) => Value::anything(),
            Root::Pointee(pointer) => self.value(frame, pointer),
        };
        let step = |projection: &Projection| match projection {
            Projection::Field(index) => *index,
            Projection::Element(_) => 0,
        };
        descend(root, &place.path.iter().map(step).collect::<Vec<_>>())
    }

    fn load(&self, pointer: &Value) -> Value {
        let mut loaded = Value::default();
        for fact in &pointer.facts {
            loaded.join(&match fact {
                Fact::Local(Address { frame, local, path }) => {
                    self.frames[frame.0].locals[*local].at(path)
                }
                Fact::Number(_) => continue,
                Fact::Anything | Fact::Cell(_) => Value::anything(),
            });
        }
        loaded
    }

    fn store(&mut self, pointer: &Value, value: &Value) {
        for fact in &pointer.facts {
            if let Fact::Local(Address { frame, local, path }) = fact {
                let whole = &mut self.frames[frame.0].locals[*local];
                self.grew |= path.iter().fold(whole, |it, &step| it.part_mut(step)).join(value);
            }
        }
    }
}

/// A pointer to a part of what `pointer` points to.
fn descend(pointer: Value, steps: &[usize]) -> Value {
    Value::of(pointer.facts.into_iter().map(|mut fact| {
        if let Fact::Local(address) = &mut fact {
            address.path.extend(steps);
        }
        fact
    }))
}
