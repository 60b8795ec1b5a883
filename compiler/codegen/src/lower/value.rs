//! Expressions and places of the IR, with their types in Rust.

use super::types::{Data, Ty, scalar};
use crate::ir::{self, BinaryOp, Expr, Projection, Root, Scalar};
use isokern_core::__private::Primitive;

/// It is evaluated where it is used, so it must be used before anything that it reads can change.
#[derive(Clone)]
pub struct Value {
    pub ty: Ty,
    pub expr: Expr,
}

#[derive(Clone)]
pub struct TypedPlace {
    pub ty: Ty,
    /// For a slice, its first element.
    pub at: ir::Place,
    /// Set for a slice alone.
    pub len: Option<Expr>,
}

impl Value {
    /// The low bits of `bits`, as a `primitive`.
    pub fn literal(primitive: Primitive, bits: u64) -> Self {
        let scalar = scalar(primitive);
        Self { ty: Ty::Primitive(primitive), expr: Expr::Literal(scalar, bits & scalar.mask()) }
    }

    pub fn truth(expr: Expr) -> Self {
        Self { ty: Ty::BOOL, expr }
    }

    pub fn count(expr: Expr) -> Self {
        Self { ty: Ty::USIZE, expr }
    }
}

impl TypedPlace {
    pub fn new(ty: Ty, at: ir::Place) -> Self {
        Self { ty, at, len: None }
    }

    pub fn read(&self) -> Value {
        Value { ty: self.ty.clone(), expr: self.expr() }
    }

    pub fn expr(&self) -> Expr {
        Expr::Read(self.at.clone())
    }

    /// Counts the fields of all variants, and not the tag.
    pub fn field(&self, index: usize) -> Self {
        let tagged = self.ty.as_data().is_some_and(|data| data.tag().is_some());
        Self::new(
            self.ty.fields().swap_remove(index),
            self.at.clone().field(index + usize::from(tagged)),
        )
    }

    pub fn tag(&self) -> Expr {
        Expr::Read(self.at.clone().field(0))
    }

    pub fn is_variant(&self, data: &Data, variant: usize) -> Expr {
        let test = |tag| Expr::binary(BinaryOp::Equal, self.tag(), tag);
        tag_of(data, variant).map_or(Expr::TRUE, test)
    }

    /// The length of an array or a slice.
    pub fn length(&self) -> Expr {
        match (&self.ty, &self.len) {
            (Ty::Array(_, len), _) => index(*len),
            (_, len) => len.clone().unwrap_or(index(0)),
        }
    }

    /// An element of an array or a slice, unchecked.
    pub fn element(&self, position: Expr) -> Self {
        let mut at = self.at.clone();
        if self.len.is_none() {
            at.path.push(Projection::Element(position));
        } else if position != index(0) {
            at = ir::Place::pointee(Expr::Offset(Box::new(self.address()), Box::new(position)));
        }
        Self::new(self.ty.element().cloned().unwrap_or(Ty::Unknown), at)
    }

    /// A part of an array or a slice, unchecked.
    pub fn subslice(&self, start: Expr, len: Expr) -> Self {
        let first = self.element(start);
        Self { ty: first.ty.slice(), at: first.at, len: Some(len) }
    }

    pub fn as_slice(&self) -> Self {
        self.subslice(index(0), self.length())
    }

    pub fn address(&self) -> Expr {
        match &self.at.root {
            Root::Pointee(pointer) if self.at.path.is_empty() => (**pointer).clone(),
            _ => Expr::Address(self.at.clone()),
        }
    }
}

pub fn tag_of(data: &Data, variant: usize) -> Option<Expr> {
    Some(Value::literal(data.tag()?, data.variants()[variant].discriminant as u64).expr)
}

pub fn index(value: u64) -> Expr {
    Expr::Literal(Scalar::U64, value)
}

pub fn add(left: Expr, right: Expr) -> Expr {
    Expr::binary(BinaryOp::Add, left, right)
}

pub fn subtract(left: Expr, right: Expr) -> Expr {
    if right == index(0) { left } else { Expr::binary(BinaryOp::Subtract, left, right) }
}

pub fn less(left: Expr, right: Expr) -> Expr {
    Expr::binary(BinaryOp::Less, left, right)
}

pub fn at_most(left: Expr, right: Expr) -> Expr {
    Expr::binary(BinaryOp::LessEqual, left, right)
}

pub fn equal(left: Expr, right: Expr) -> Expr {
    Expr::binary(BinaryOp::Equal, left, right)
}

pub fn lesser(left: Expr, right: Expr) -> Expr {
    Expr::select(less(left.clone(), right.clone()), left, right)
}

/// `left && right`
pub fn both(left: Expr, right: Expr) -> Expr {
    match (left, right) {
        (Expr::Literal(_, 1), other) | (other, Expr::Literal(_, 1)) => other,
        (left, right) => Expr::select(left, right, Expr::FALSE),
    }
}

/// `left || right`
pub fn either(left: Expr, right: Expr) -> Expr {
    if left == Expr::FALSE { right } else { Expr::select(left, Expr::TRUE, right) }
}
