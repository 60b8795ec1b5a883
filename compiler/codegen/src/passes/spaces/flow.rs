use super::Spaces;
use super::classes::{Class, Classes, Variable};
use crate::ir::{
    Expr, Function, FunctionId, LocalId, Module, Place, Projection, Root, Space, Statement,
    ThreadOp, Type, TypeId, Typing, walk,
};
use std::collections::HashMap;
use std::mem;

/// How pointers flow in one function, whoever calls it.
///
/// A value has one variable for each pointer that it holds or reaches: fields in order, and a
/// pointer before those behind it.
#[derive(Default)]
pub(super) struct Flow {
    pub classes: Classes,
    pub locals: Vec<Vec<Variable>>,
    pub result: Vec<Variable>,
    /// Those of the parameters, and then those of the result.
    pub signature: Vec<Variable>,
    /// The [paths](Classes::paths) within the signature.
    paths: Vec<(usize, usize)>,
    /// For each expression that gives a pointer, the variable that its own is a copy of.
    pub sources: HashMap<*const Expr, Variable>,
    /// By the address of the node, since equal expressions may differ here.
    pub values: HashMap<*const Expr, Vec<Variable>>,
    /// The callee's signature as each call or phase sees it.
    pub calls: HashMap<*const Statement, Vec<Variable>>,
}

impl Flow {
    pub fn of(module: &Module, function: &Function, callees: &[Self]) -> Self {
        let typing = Typing::new(module, function);
        let mut tracer = Tracer { flow: Self::default(), typing, callees };
        tracer.flow.locals = function.locals.iter().map(|(_, l)| tracer.fresh(l.ty)).collect();
        tracer.flow.result = function.result.map(|ty| tracer.fresh(ty)).unwrap_or_default();
        walk(&function.body, &mut |statement| tracer.statement(statement));

        let mut flow = tracer.flow;
        let parameters = function.parameters.iter().flat_map(|local| &flow.locals[local.index()]);
        flow.signature = parameters.chain(&flow.result).copied().collect();
        flow.classes.settle();
        flow.paths = flow.classes.paths(&flow.signature);
        flow
    }
}

struct Tracer<'a> {
    flow: Flow,
    typing: Typing<'a>,
    callees: &'a [Flow],
}

impl Tracer<'_> {
    fn fresh(&mut self, ty: TypeId) -> Vec<Variable> {
        let count = self.typing.types.pointer_count(ty);
        (0..count).map(|_| self.flow.classes.add(Class::default())).collect()
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Assign(place, value) => {
                let (space, contents) = self.place(place);
                self.flow.classes[space].written = true;
                let value = self.value(value);
                self.flow.classes.unify(&contents, &value);
            }
            Statement::Call { result, function, .. } => self.call(statement, *function, *result),
            Statement::Phase { body, .. } => self.call(statement, *body, None),
            Statement::Return(Some(value)) => {
                let value = self.value(value);
                self.flow.classes.unify(&self.flow.result, &value);
            }
            Statement::Atomic { .. } => {
                let operands = self.operands(statement.operands());
                self.flow.classes[operands[0]].written = true;
            }
            // The slot is the step's own, so a store to it is no store to the block's locals.
            Statement::Thread {
                op: ThreadOp::OwnSlot(slots) | ThreadOp::OwnCopy(slots),
                result,
            } => {
                let mut slot = self.value(slots);
                slot[0] = self
                    .flow
                    .classes
                    .add(Class { spaces: Spaces::of(Space::Private), written: false });
                self.flow.classes.unify(&slot, &self.flow.locals[result.index()]);
            }
            other => drop(self.operands(other.operands())),
        }
    }

    fn call(&mut self, statement: &Statement, callee: FunctionId, result: Option<LocalId>) {
        let callee = &self.callees[callee.index()];
        let mut copies = HashMap::new();
        let instantiate = |&variable| {
            let copy = copies.entry(callee.classes.leader(variable));
            *copy.or_insert_with(|| self.flow.classes.add(callee.classes[variable]))
        };
        let signature: Vec<_> = callee.signature.iter().map(instantiate).collect();
        for &(from, to) in &callee.paths {
            self.flow.classes.copy(signature[from], signature[to]);
        }
        let (parameters, returned) = signature.split_at(signature.len() - callee.result.len());

        let arguments = self.operands(statement.operands());
        self.flow.classes.unify(parameters, &arguments);
        if let Some(result) = result {
            self.flow.classes.unify(returned, &self.flow.locals[result.index()]);
        }
        self.flow.calls.insert(statement, signature);
    }

    fn operands(&mut self, operands: Vec<&Expr>) -> Vec<Variable> {
        operands.into_iter().flat_map(|operand| self.value(operand)).collect()
    }

    fn value(&mut self, expr: &Expr) -> Vec<Variable> {
        let mut variables = match expr {
            Expr::Zero(ty) => self.fresh(*ty),
            Expr::Read(place) => self.place(place).1,
            Expr::Address(place) => {
                let (space, contents) = self.place(place);
                [vec![space], contents].concat()
            }
            Expr::Compose(ty, elements) if self.typing.types.fields(*ty).is_empty() => {
                let common = self.fresh(*ty);
                for element in elements {
                    let element = self.value(element);
                    self.flow.classes.unify(&common, &element);
                }
                common
            }
            Expr::Select(operands) => {
                let [_, then, otherwise] = operands.each_ref().map(|operand| self.value(operand));
                self.flow.classes.unify(&then, &otherwise);
                then
            }
            Expr::Compose(..)
            | Expr::Offset(..)
            | Expr::Literal(..)
            | Expr::Unary(..)
            | Expr::Binary(..)
            | Expr::MulAdd(_)
            | Expr::Cast(..)
            | Expr::Bitcast(..) => self.operands(expr.operands()),
        };
        let is_pointer = match expr {
            Expr::Read(place) => {
                matches!(self.typing.types[self.typing.place(place)], Type::Pointer(_))
            }
            other => matches!(other, Expr::Address(_) | Expr::Offset(..)),
        };
        if is_pointer {
            let source = mem::replace(&mut variables[0], self.flow.classes.add(Class::default()));
            self.flow.classes.copy(source, variables[0]);
            self.flow.sources.insert(expr, source);
        }
        if !variables.is_empty() {
            self.flow.values.insert(expr, variables.clone());
        }
        variables
    }

    /// The variable of the place's own space, and those of what it holds.
    fn place(&mut self, place: &Place) -> (Variable, Vec<Variable>) {
        let known = |space| Class { spaces: Spaces::of(space), written: false };
        let (space, mut contents) = match &place.root {
            Root::Local(local) => {
                let contents = self.flow.locals[local.index()].clone();
                (self.flow.classes.add(known(Space::Private)), contents)
            }
            Root::Constant(constant) => {
                let contents = self.fresh(self.typing.constants[*constant].ty);
                (self.flow.classes.add(known(Space::Constant)), contents)
            }
            Root::Pointee(pointer) => {
                let mut variables = self.value(pointer);
                (variables.remove(0), variables)
            }
        };

        let types = self.typing.types;
        let mut ty = self.typing.root(&place.root);
        for projection in &place.path {
            match projection {
                Projection::Field(index) => {
                    let earlier = &types.fields(ty)[..*index];
                    contents
                        .drain(..earlier.iter().map(|f| types.pointer_count(f.ty)).sum::<usize>());
                }
                Projection::Element(index) => drop(self.value(index)),
            }
            ty = self.typing.project(ty, projection);
        }
        contents.truncate(types.pointer_count(ty));
        (space, contents)
    }
}
