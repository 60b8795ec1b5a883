use super::Spaces;
use super::classes::{Classes, Variable};
use super::flow::Flow;
use super::tagged::{self, Case};
use crate::ir::{
    Arena, Entry, Expr, Field, Function, FunctionId, Local, Module, Place, Projection, Root, Space,
    Statement, Type, TypeId, Types, Typing,
};
use crate::{Error, Location};
use std::collections::HashMap;
use std::ptr;

/// Each pointer parameter can multiply the copies.
const MAX_FUNCTIONS: usize = 20_000;

const WRITES_PRIVATE: &str = "this phase writes to a local variable of the block, of which each \
    thread has its own copy; keep that data in shared memory or in an output";
const ATOMIC_ON_PRIVATE: &str = "this atomic update is of a local variable, which no other \
    thread can see; keep that data in shared memory or in an output";

/// The copies made so far, which become the new module.
pub(super) struct Instances<'a> {
    module: &'a Module,
    flows: &'a [Flow],
    made: HashMap<(FunctionId, Vec<Spaces>), FunctionId>,
    types: Types,
    functions: Arena<Function>,
}

impl<'a> Instances<'a> {
    pub fn new(module: &'a Module, flows: &'a [Flow]) -> Self {
        let types = module.types.clone();
        Self { module, flows, made: HashMap::new(), types, functions: Arena::default() }
    }

    pub fn into_module(self, entry: FunctionId) -> Module {
        let Self { module, types, functions, .. } = self;
        Module {
            types,
            functions,
            constants: module.constants.clone(),
            checks: module.checks.clone(),
            entry: Entry { function: entry, ..module.entry.clone() },
        }
    }

    /// The copy of a function for the given spaces of its signature.
    pub fn get(&mut self, id: FunctionId, signature: Vec<Spaces>) -> Result<FunctionId, Error> {
        let key = (id, signature);
        if let Some(&copy) = self.made.get(&key) {
            return Ok(copy);
        }
        let (function, flow) = (&self.module.functions[id], &self.flows[id.index()]);
        if self.functions.len() >= MAX_FUNCTIONS {
            let what = "the count of functions, with a copy for each kind of memory they are given";
            return Err(Error::Limit { location: function.location, what, limit: MAX_FUNCTIONS });
        }

        let mut classes = flow.classes.clone();
        for (&variable, &spaces) in flow.signature.iter().zip(&key.1) {
            classes[variable].spaces |= spaces;
        }
        classes.settle();
        let mut copier = Copier { instances: self, flow, classes, locals: Arena::default() };
        for (id, local) in function.locals.iter() {
            let ty = copier.ty(local.ty, &mut &flow.locals[id.index()][..]);
            copier.locals.push(Local { name: local.name.clone(), ty });
        }
        let copy = Function {
            name: function.name.clone(),
            parameters: function.parameters.clone(),
            result: function.result.map(|ty| copier.ty(ty, &mut &flow.result[..])),
            body: copier.block(&function.body)?,
            locals: copier.locals,
            ..*function
        };
        let copy = self.functions.push(copy);
        self.made.insert(key, copy);
        Ok(copy)
    }
}

/// Makes one copy of one function.
struct Copier<'a, 'i> {
    instances: &'i mut Instances<'a>,
    flow: &'a Flow,
    /// With the caller's spaces added.
    classes: Classes,
    locals: Arena<Local>,
}

impl<'a> Copier<'a, '_> {
    fn spaces(&self, variable: Variable) -> Spaces {
        self.classes[variable].spaces
    }

    fn variables(&self, expr: &Expr) -> &'a [Variable] {
        self.flow.values.get(&ptr::from_ref(expr)).map_or(&[], Vec::as_slice)
    }

    /// The type with a space in each pointer. It takes its variables off the front of the list.
    fn ty(&mut self, ty: TypeId, variables: &mut &[Variable]) -> TypeId {
        if variables.is_empty() {
            return ty;
        }
        let placed = match self.instances.types[ty].clone() {
            Type::Scalar(_) | Type::PointerInto(..) => return ty,
            Type::Array { element, len } => {
                Type::Array { element: self.ty(element, variables), len }
            }
            Type::Struct { name, fields } => {
                let place = |field: Field| Field { ty: self.ty(field.ty, variables), ..field };
                Type::Struct { name, fields: fields.into_iter().map(place).collect() }
            }
            Type::Pointer(pointee) => {
                let spaces = self.spaces(variables[0]);
                *variables = &variables[1..];
                let pointee = self.ty(pointee, variables);
                return tagged::pointer_type(&mut self.instances.types, spaces, pointee);
            }
        };
        self.instances.types.intern(placed)
    }

    fn block(&mut self, block: &[Statement]) -> Result<Vec<Statement>, Error> {
        let mut copies = Vec::new();
        for statement in block {
            copies.extend(self.statement(statement)?);
        }
        Ok(copies)
    }

    fn statement(&mut self, statement: &Statement) -> Result<Vec<Statement>, Error> {
        if let Statement::Assign(place, value) = statement {
            let value = self.value(value);
            let cases = writable(self.place(place));
            let store = |case: Case<_>| case.map(|place| Statement::Assign(place, value.clone()));
            return Ok(tagged::dispatch(cases.map(store).collect()));
        }

        let mut copy = statement.clone();
        for (new, old) in copy.operands_mut().into_iter().zip(statement.operands()) {
            *new = self.value(old);
        }
        for (new, old) in copy.blocks_mut().into_iter().zip(statement.blocks()) {
            *new = self.block(old)?;
        }
        match &mut copy {
            Statement::Call { function, .. } => {
                *function = self.instances.get(*function, self.signature(statement))?;
            }
            Statement::Phase { body, location, .. } => {
                let (signature, step) =
                    (self.signature(statement), &self.instances.flows[body.index()]);
                let mut pointers = step.signature.iter().zip(&signature);
                let private = Spaces::of(Space::Private);
                if pointers.any(|(&p, spaces)| step.classes[p].written && spaces.meets(private)) {
                    return Err(unsupported(*location, WRITES_PRIVATE));
                }
                *body = self.instances.get(*body, signature)?;
            }
            &mut Statement::Atomic { location, .. } => {
                let cases: Vec<_> = writable(self.pointer(statement.operands()[0])).collect();
                if cases.iter().any(|case| case.space == Space::Private) {
                    return Err(unsupported(location, ATOMIC_ON_PRIVATE));
                }
                let update = |pointer| {
                    let mut update = copy.clone();
                    *update.operands_mut()[0] = pointer;
                    update
                };
                return Ok(tagged::dispatch(cases.into_iter().map(|c| c.map(update)).collect()));
            }
            _ => {}
        }
        Ok(vec![copy])
    }

    fn signature(&self, call: &Statement) -> Vec<Spaces> {
        self.flow.calls[&ptr::from_ref(call)]
            .iter()
            .map(|&variable| self.spaces(variable))
            .collect()
    }

    fn value(&mut self, expr: &Expr) -> Expr {
        let mut variables = self.variables(expr);
        match expr {
            Expr::Zero(ty) => Expr::Zero(self.ty(*ty, &mut variables)),
            Expr::Compose(ty, parts) => {
                let parts = parts.iter().map(|part| self.value(part)).collect();
                Expr::Compose(self.ty(*ty, &mut variables), parts)
            }
            Expr::Read(place) => {
                let cases = self.place(place).into_iter().map(|case| case.map(Expr::Read));
                let value = tagged::choose(cases.collect());
                match self.flow.sources.get(&ptr::from_ref(expr)).map(|&from| self.spaces(from)) {
                    Some(from) if from != self.spaces(variables[0]) => {
                        self.join(variables[0], tagged::split(&self.instances.types, from, value))
                    }
                    _ => value,
                }
            }
            Expr::Address(place) => {
                let cases = self.place(place).into_iter().map(|case| case.map(Expr::Address));
                self.join(variables[0], cases.collect())
            }
            Expr::Offset(pointer, count) => {
                let count = Box::new(self.value(count));
                let offset = |pointer| Expr::Offset(Box::new(pointer), count.clone());
                let cases = self.pointer(pointer).into_iter().map(|case| case.map(offset));
                self.join(variables[0], cases.collect())
            }
            Expr::Literal(..)
            | Expr::Unary(..)
            | Expr::Binary(..)
            | Expr::MulAdd(_)
            | Expr::Cast(..)
            | Expr::Bitcast(..)
            | Expr::Select(_) => {
                let mut copy = expr.clone();
                for (new, old) in copy.operands_mut().into_iter().zip(expr.operands()) {
                    *new = self.value(old);
                }
                copy
            }
        }
    }

    fn join(&mut self, variable: Variable, cases: Vec<Case<Expr>>) -> Expr {
        let (types, constants) = (&self.instances.types, &self.instances.module.constants);
        let pointee = Typing { types, constants, locals: &self.locals }.pointer(&cases[0].value).1;
        let spaces = self.spaces(variable);
        tagged::join(&mut self.instances.types, spaces, pointee, cases)
    }

    fn pointer(&mut self, pointer: &Expr) -> Vec<Case<Expr>> {
        let value = self.value(pointer);
        tagged::split(&self.instances.types, self.spaces(self.variables(pointer)[0]), value)
    }

    fn place(&mut self, place: &Place) -> Vec<Case<Place>> {
        let project = |projection: &Projection| match projection {
            Projection::Field(index) => Projection::Field(*index),
            Projection::Element(index) => Projection::Element(self.value(index)),
        };
        let path: Vec<_> = place.path.iter().map(project).collect();
        let roots = match &place.root {
            root @ Root::Local(_) => vec![Case::only(Space::Private, root.clone())],
            root @ Root::Constant(_) => vec![Case::only(Space::Constant, root.clone())],
            Root::Pointee(pointer) => {
                let follow = |case: Case<_>| case.map(|plain| Root::Pointee(Box::new(plain)));
                self.pointer(pointer).into_iter().map(follow).collect()
            }
        };
        roots.into_iter().map(|case| case.map(|root| Place { root, path: path.clone() })).collect()
    }
}

/// A `&mut` may share its class with a `&` made from it, and so list spaces it never points to.
fn writable<T>(cases: Vec<Case<T>>) -> impl Iterator<Item = Case<T>> {
    cases.into_iter().filter(|case| !matches!(case.space, Space::Constant | Space::Input))
}

fn unsupported(location: Location, reason: &str) -> Error {
    Error::Unsupported { location, reason: reason.to_owned() }
}
