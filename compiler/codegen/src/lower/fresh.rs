//! Gives shared memory the value that a new buffer has, where zero bytes are not that value.
//!
//! An enum with no variant 0 starts as its first variant, as it does on the host.

use super::Compiler;
use super::types::Ty;
use super::value::{TypedPlace, add, equal, index, less, tag_of};
use crate::ir::{self, Arena, Expr, FunctionId, Label, Scalar, Statement, ThreadOp};
use isokern_core::__private::{Primitive, UnitKind};

impl Compiler {
    /// The entry function, or one that first sets those tags.
    pub fn with_fresh_tags(
        &mut self,
        entry: FunctionId,
        shared: &Ty,
        unit: UnitKind,
    ) -> FunctionId {
        let inner = self.functions[entry].clone();
        let mut locals = Arena::default();
        let parameters: Vec<_> =
            inner.parameters.iter().map(|&it| locals.push(inner.locals[it].clone())).collect();
        let memory =
            TypedPlace::new(shared.clone(), ir::Place::pointee(Expr::local(parameters[1])));
        let mut body = self.set_tags(&memory, &mut locals);
        if body.is_empty() {
            return entry;
        }
        // In a block's kernel, the passes leave the stores to one thread and add the barrier.
        if unit == UnitKind::Thread {
            let ty = self.types.lower(&Ty::Primitive(Primitive::U32));
            let result = locals.push(ir::Local { name: None, ty });
            let condition = equal(Expr::local(result), Expr::Literal(Scalar::U32, 0));
            body = vec![
                Statement::Thread { op: ThreadOp::Index, result },
                Statement::If { condition, then: body, otherwise: Vec::new() },
                Statement::Barrier { heeds_failures: false },
            ];
        }
        let arguments = parameters.iter().copied().map(Expr::local).collect();
        body.push(Statement::Call { result: None, function: entry, arguments });
        self.functions.push(ir::Function { parameters, locals, body, ..inner })
    }

    fn set_tags(&mut self, place: &TypedPlace, locals: &mut Arena<ir::Local>) -> Vec<Statement> {
        match &place.ty {
            Ty::Array(_, len) => {
                let label = Label(locals.len() as u32);
                let counter =
                    locals.push(ir::Local { name: None, ty: self.types.lower(&Ty::USIZE) });
                let mut then = self.set_tags(&place.element(Expr::local(counter)), locals);
                if then.is_empty() {
                    return then;
                }
                then.push(Statement::set(counter, add(Expr::local(counter), index(1))));
                let condition = less(Expr::local(counter), index(*len));
                let round =
                    Statement::If { condition, then, otherwise: vec![Statement::Break(label)] };
                vec![Statement::set(counter, index(0)), Statement::Loop(label, vec![round])]
            }
            Ty::Data(data) if !data.variants().is_empty() => {
                let zero = data.variants().iter().position(|variant| variant.discriminant == 0);
                let tag = tag_of(data, 0).filter(|_| zero.is_none());
                let mut stores = Vec::from_iter(
                    tag.map(|tag| Statement::Assign(place.at.clone().field(0), tag)),
                );
                for field in data.fields_of(zero.unwrap_or(0)) {
                    stores.extend(self.set_tags(&place.field(field), locals));
                }
                stores
            }
            _ => Vec::new(),
        }
    }
}
