//! Locals, references, and values put together from parts.

use super::Frame;
use crate::ir::{self, Expr, Root, Statement};
use crate::lower::types::{Data, Kind, Ty};
use crate::lower::value::{TypedPlace, Value, tag_of};
use std::rc::Rc;

/// A point in the statements of the innermost block.
#[derive(Clone, Copy)]
pub struct Mark {
    statements: usize,
    locals: usize,
}

impl Frame<'_> {
    pub fn local(&mut self, name: Option<&str>, ty: &Ty) -> TypedPlace {
        let local = ir::Local { name: name.map(String::from), ty: self.ir_type(ty) };
        TypedPlace::new(ty.clone(), ir::Place::local(self.locals.push(local)))
    }

    pub fn set(&mut self, place: &TypedPlace, value: Expr) {
        self.body.push(Statement::Assign(place.at.clone(), value));
    }

    pub fn temporary(&mut self, value: Value) -> TypedPlace {
        let place = self.local(None, &value.ty);
        self.set(&place, value.expr);
        place
    }

    /// Evaluates a value now, so that it can be used later, or many times.
    pub fn settle(&mut self, value: Value) -> Value {
        if is_fixed(&value.expr) { value } else { self.temporary(value).read() }
    }

    pub fn mark(&self) -> Mark {
        Mark { statements: self.body.len(), locals: self.locals.len() }
    }

    /// Keeps a value as it was at `mark`, whatever has been emitted since.
    pub fn hold(&mut self, value: &mut Value, mark: Mark) {
        let mut may_change = false;
        ir::walk(&self.body[mark.statements..], &mut |statement| {
            may_change |= match statement {
                Statement::Assign(place, _) => {
                    place.root_local().is_none_or(|it| it.index() < mark.locals)
                }
                other => matches!(
                    other,
                    Statement::Call { .. }
                        | Statement::Phase { .. }
                        | Statement::Atomic { .. }
                        | Statement::Barrier { .. }
                ),
            };
        });
        if may_change && !is_fixed(&value.expr) {
            let kept = self.local(None, &value.ty);
            let expr = std::mem::replace(&mut value.expr, kept.expr());
            self.body.insert(mark.statements, Statement::Assign(kept.at, expr));
        }
    }

    pub fn borrow(&mut self, place: &TypedPlace, mutable: bool) -> Value {
        let ty = place.ty.reference(mutable);
        let expr = match &place.len {
            Some(len) => Expr::Compose(self.ir_type(&ty), vec![place.address(), len.clone()]),
            None => place.address(),
        };
        Value { ty, expr }
    }

    /// What a reference refers to.
    pub fn follow(&self, reference: Value) -> TypedPlace {
        let ty = reference.ty.target().cloned().unwrap_or(Ty::Unknown);
        let part = |index| reference.expr.project(index, &self.compiler.types.table);
        let (pointer, len) = if matches!(ty, Ty::Slice(_)) {
            (part(0), Some(part(1)))
        } else {
            (reference.expr, None)
        };
        let at =
            if let Expr::Address(place) = pointer { place } else { ir::Place::pointee(pointer) };
        TypedPlace { ty, at, len }
    }

    /// Follows all layers of references.
    pub fn peel(&self, mut place: TypedPlace) -> TypedPlace {
        while place.ty.target().is_some() {
            place = self.follow(place.read());
        }
        place
    }

    /// The value itself, or what it refers to through any layers.
    pub fn peel_value(&mut self, value: Value) -> TypedPlace {
        if value.ty.target().is_some() {
            self.peel(self.follow(value))
        } else {
            self.temporary(value)
        }
    }

    pub fn zero(&mut self, ty: &Ty) -> Value {
        match ty {
            Ty::Primitive(primitive) => Value::literal(*primitive, 0),
            _ => Value { ty: ty.clone(), expr: Expr::Zero(self.ir_type(ty)) },
        }
    }

    pub fn unit(&mut self) -> Value {
        self.zero(&Ty::unit())
    }

    /// An array from its elements, or anything else without a tag from its fields.
    pub fn compose(&mut self, ty: Ty, parts: Vec<Value>) -> Value {
        let parts: Vec<_> = parts.into_iter().map(|part| part.expr).collect();
        if parts.iter().all(is_zero) {
            return self.zero(&ty);
        }
        Value { expr: Expr::Compose(self.ir_type(&ty), parts), ty }
    }

    pub fn tuple(&mut self, parts: Vec<Value>) -> Value {
        let types: Vec<_> = parts.iter().map(|part| part.ty.clone()).collect();
        self.compose(Ty::data(Kind::Tuple, types), parts)
    }

    /// One variant of a type, from its fields in order. Their own types count, not the type's.
    pub fn variant(&mut self, data: &Rc<Data>, variant: usize, fields: Vec<Value>) -> Value {
        let mut parts: Vec<_> = data.fields.iter().map(|ty| self.zero(ty)).collect();
        parts.splice(data.fields_of(variant), fields);
        let ty =
            Ty::data(data.kind.clone(), parts.iter().map(|it| it.ty.clone()).collect::<Vec<_>>());
        let tag = tag_of(data, variant).map(|expr| Value { ty: Ty::Unknown, expr });
        self.compose(ty, tag.into_iter().chain(parts).collect())
    }

    pub fn some(&mut self, value: Value) -> Value {
        self.variant(
            &Rc::new(Data { kind: Kind::Option, fields: vec![Ty::Unknown] }),
            1,
            vec![value],
        )
    }
}

pub fn is_zero(expr: &Expr) -> bool {
    matches!(expr, Expr::Zero(_) | Expr::Literal(_, 0))
}

/// Whether it is cheap, and the same wherever it is evaluated.
fn is_fixed(expr: &Expr) -> bool {
    match expr {
        Expr::Literal(..) | Expr::Zero(_) => true,
        Expr::Address(place) => place.path.is_empty() && !matches!(place.root, Root::Pointee(_)),
        Expr::Read(place) => place.path.is_empty() && matches!(place.root, Root::Constant(_)),
        _ => false,
    }
}
