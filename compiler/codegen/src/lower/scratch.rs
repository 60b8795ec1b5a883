//! Shared memory that collectives use behind a kernel's back.
//!
//! There is one area for each type. A function that needs one takes its address as a further
//! parameter, as do its callers, up to an entry that holds them beside the kernel's own memory.

use super::Compiler;
use super::frame::Frame;
use super::instance::Instance;
use super::types::{Kind, Ty};
use super::value::{TypedPlace, Value};
use crate::ir::{self, Expr, Statement};

impl Frame<'_> {
    /// A reference to the area for a type.
    pub fn scratch_area(&mut self, ty: &Ty) -> Value {
        if let Some(parameter) = self.scratch.iter().find(|it| it.ty.target() == Some(ty)) {
            return parameter.read();
        }
        let parameter = self.local(Some("scratch"), &ty.reference(true));
        self.scratch.push(parameter.clone());
        parameter.read()
    }
}

impl Compiler {
    /// The entry function and the type of its shared memory, with the areas that it needs added.
    pub fn with_scratch(&mut self, entry: &Instance, shared: Ty) -> (ir::FunctionId, Ty) {
        if entry.scratch.is_empty() {
            return (entry.function, shared);
        }
        let whole = Ty::data(Kind::Tuple, [&[shared], &entry.scratch[..]].concat());
        let inner = &self.functions[entry.function];
        let mut locals = ir::Arena::default();
        let own = &inner.parameters[..inner.parameters.len() - entry.scratch.len()];
        let parameters: Vec<_> =
            own.iter().map(|&it| locals.push(inner.locals[it].clone())).collect();
        locals[parameters[1]].ty = self.types.lower(&whole.reference(true));

        let memory = TypedPlace::new(whole.clone(), ir::Place::pointee(Expr::local(parameters[1])));
        let mut arguments: Vec<_> = parameters.iter().copied().map(Expr::local).collect();
        arguments[1] = memory.field(0).address();
        arguments.extend((1..=entry.scratch.len()).map(|area| memory.field(area).address()));
        let body = vec![Statement::Call { result: None, function: entry.function, arguments }];
        let outer = ir::Function { parameters, locals, body, ..inner.clone() };
        (self.functions.push(outer), whole)
    }
}
