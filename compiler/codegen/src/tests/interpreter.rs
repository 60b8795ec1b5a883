//! Runs the IR as its documentation defines it, on one thread.

use super::arithmetic::{self, Number};
use super::value::Value;
use crate::ir::{
    AtomicOp, BinaryOp, Expr, FunctionId, Label, Module, Place, Projection, Root, Statement,
};
use std::ops::ControlFlow::{self, Break, Continue};

pub struct Interpreter<'a> {
    module: &'a Module,
    /// The constants, then what the test put there, then the locals of each call.
    pub memory: Value,
    /// Where the locals of the current call start.
    frame: usize,
    /// The lines of the checks that failed.
    /// The line of each check that has failed, and its values.
    pub failures: Vec<(u32, Vec<u64>)>,
}

pub enum Exit {
    Break(Label),
    Continue(Label),
    Return(Value),
    Fail,
}

impl<'a> Interpreter<'a> {
    pub fn new(module: &'a Module) -> Self {
        let memory = Value::Parts(Vec::new());
        let mut this = Self { module, memory, frame: 0, failures: Vec::new() };
        for (_, constant) in module.constants.iter() {
            let value = this.value(&constant.value);
            this.allocate(value);
        }
        this
    }

    pub fn allocate(&mut self, value: Value) -> usize {
        self.cells().push(value);
        self.cells().len() - 1
    }

    fn cells(&mut self) -> &mut Vec<Value> {
        let Value::Parts(cells) = &mut self.memory else { unreachable!() };
        cells
    }

    pub fn call(&mut self, id: FunctionId, arguments: Vec<Value>) -> ControlFlow<Exit, Value> {
        let function = &self.module.functions[id];
        let (caller, frame) = (self.frame, self.cells().len());
        self.cells().resize(frame + function.locals.len(), Value::Undefined);
        for (parameter, argument) in function.parameters.iter().zip(arguments) {
            self.cells()[frame + parameter.index()] = argument;
        }
        self.frame = frame;
        let exit = self.block(&function.body);
        self.frame = caller;
        self.cells().truncate(frame);
        match exit {
            Break(Exit::Return(value)) => Continue(value),
            other => other.map_continue(|()| Value::Undefined),
        }
    }

    fn block(&mut self, block: &[Statement]) -> ControlFlow<Exit> {
        block.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> ControlFlow<Exit> {
        match statement {
            Statement::Assign(place, value) => {
                let value = self.value(value);
                *self.cell(place) = value;
            }
            Statement::Call { result, function, arguments } => {
                let arguments = arguments.iter().map(|argument| self.value(argument)).collect();
                let value = self.call(*function, arguments)?;
                result.iter().for_each(|&local| *self.cell(&Place::local(local)) = value.clone());
            }
            Statement::If { condition, then, otherwise } => {
                let holds = self.number(condition).1 == 1;
                self.block(if holds { then } else { otherwise })?;
            }
            Statement::Loop(label, body) => loop {
                match self.block(body) {
                    Break(Exit::Break(left)) if left == *label => break,
                    Break(Exit::Continue(again)) if again == *label => {}
                    other => other?,
                }
            },
            Statement::Scope(label, body) => match self.block(body) {
                Break(Exit::Break(left)) if left == *label => {}
                other => other?,
            },
            Statement::Break(label) => return Break(Exit::Break(*label)),
            Statement::Continue(label) => return Break(Exit::Continue(*label)),
            Statement::Return(value) => {
                let value = value.as_ref().map_or(Value::Undefined, |value| self.value(value));
                return Break(Exit::Return(value));
            }
            Statement::Check(condition, check, values) if self.number(condition).1 == 0 => {
                let values = values.iter().map(|value| self.number(value).1).collect();
                self.failures.push((self.module.checks[*check].location.line, values));
                return Break(Exit::Fail);
            }
            Statement::Phase { count, body, environment, .. } => {
                let environment = self.value(environment);
                self.steps(count, |this, i| {
                    this.call(*body, vec![environment.clone(), i]).is_break()
                })?;
            }
            Statement::Steps { index, count, body, .. } => self.steps(count, |this, i| {
                *this.cell(&Place::local(*index)) = i;
                this.block(body).is_break()
            })?,
            Statement::Thread { .. } => unreachable!("random kernels have no such statement"),
            Statement::Once(body) => self.block(body)?,
            Statement::Atomic { op, pointer, value, previous, .. } => {
                let (place, value) = (Place::pointee(pointer.clone()), self.number(value));
                let old = self.cell(&place).number();
                *self.cell(&place) = Value::Number(self.update(op, old, value));
                previous
                    .iter()
                    .for_each(|&local| *self.cell(&Place::local(local)) = Value::Number(old));
            }
            Statement::Check(..) | Statement::Print(_) | Statement::Barrier { .. } => {}
        }
        Continue(())
    }

    /// Runs the steps in order, up to one that fails.
    fn steps(
        &mut self,
        count: &Expr,
        fails: impl Fn(&mut Self, Value) -> bool,
    ) -> ControlFlow<Exit> {
        let (scalar, count) = self.number(count);
        if (0..count).any(|i| fails(self, Value::Number((scalar, i)))) {
            Break(Exit::Fail)
        } else {
            Continue(())
        }
    }

    fn update(&mut self, op: &AtomicOp, old: Number, value: Number) -> Number {
        let apply = |op| arithmetic::binary(op, old, value);
        let replaces = match op {
            AtomicOp::Add => return apply(BinaryOp::Add),
            AtomicOp::And => return apply(BinaryOp::And),
            AtomicOp::Or => return apply(BinaryOp::Or),
            AtomicOp::Xor => return apply(BinaryOp::Xor),
            AtomicOp::Min => apply(BinaryOp::Greater).1 == 1,
            AtomicOp::Max => apply(BinaryOp::Less).1 == 1,
            AtomicOp::Swap => true,
            AtomicOp::CompareSwap(expected) => self.number(expected) == old,
        };
        if replaces { value } else { old }
    }

    fn number(&mut self, expr: &Expr) -> Number {
        self.value(expr).number()
    }

    fn value(&mut self, expr: &Expr) -> Value {
        Value::Number(match expr {
            Expr::Literal(scalar, bits) => (*scalar, *bits),
            Expr::Zero(ty) => return Value::zero(&self.module.types, *ty),
            Expr::Read(place) => return self.cell(place).clone(),
            Expr::Address(place) => return Value::Pointer(self.path(place)),
            Expr::Offset(pointer, count) => {
                let mut path = self.pointer(pointer);
                *path.last_mut().unwrap() += self.number(count).1 as usize;
                return Value::Pointer(path);
            }
            Expr::Compose(_, parts) => {
                return Value::Parts(parts.iter().map(|part| self.value(part)).collect());
            }
            Expr::Select(operands) => {
                let chosen = 2 - self.number(&operands[0]).1 as usize;
                return self.value(&operands[chosen]);
            }
            Expr::Unary(op, operand) => arithmetic::unary(*op, self.number(operand)),
            Expr::Binary(op, a, b) => arithmetic::binary(*op, self.number(a), self.number(b)),
            Expr::MulAdd(operands) => {
                arithmetic::mul_add(operands.each_ref().map(|x| self.number(x)))
            }
            Expr::Cast(to, operand) => arithmetic::cast(*to, self.number(operand)),
            Expr::Bitcast(to, operand) => (*to, self.number(operand).1),
        })
    }

    fn pointer(&mut self, pointer: &Expr) -> Vec<usize> {
        match self.value(pointer) {
            Value::Pointer(path) if !path.is_empty() => path,
            other => panic!("{other:?} cannot be followed"),
        }
    }

    fn path(&mut self, place: &Place) -> Vec<usize> {
        let mut path = match &place.root {
            Root::Local(local) => vec![self.frame + local.index()],
            Root::Constant(constant) => vec![constant.index()],
            Root::Pointee(pointer) => self.pointer(pointer),
        };
        path.extend(place.path.iter().map(|projection| match projection {
            Projection::Field(index) => *index,
            Projection::Element(index) => self.number(index).1 as usize,
        }));
        path
    }

    fn cell(&mut self, place: &Place) -> &mut Value {
        let path = self.path(place);
        self.memory.at(&path)
    }
}
