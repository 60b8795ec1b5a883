//! Short ways to make and recognise common expressions.

use super::{BinaryOp, Expr, LocalId, Place, Projection, Root, Scalar, Statement, Types, UnaryOp};

impl Place {
    pub fn local(local: LocalId) -> Self {
        Self { root: Root::Local(local), path: Vec::new() }
    }

    pub fn pointee(pointer: Expr) -> Self {
        Self { root: Root::Pointee(Box::new(pointer)), path: Vec::new() }
    }

    pub fn field(mut self, index: usize) -> Self {
        self.path.push(Projection::Field(index));
        self
    }

    /// The local that this place is, or is a part of.
    pub fn root_local(&self) -> Option<LocalId> {
        if let Root::Local(local) = self.root { Some(local) } else { None }
    }

    /// The local that this place is the whole of.
    pub fn as_local(&self) -> Option<LocalId> {
        self.root_local().filter(|_| self.path.is_empty())
    }
}

impl Expr {
    pub const TRUE: Self = Self::Literal(Scalar::Bool, 1);
    pub const FALSE: Self = Self::Literal(Scalar::Bool, 0);

    pub fn local(local: LocalId) -> Self {
        Self::Read(Place::local(local))
    }

    pub fn binary(op: BinaryOp, left: Self, right: Self) -> Self {
        Self::Binary(op, Box::new(left), Box::new(right))
    }

    pub fn select(condition: Self, then: Self, otherwise: Self) -> Self {
        Self::Select(Box::new([condition, then, otherwise]))
    }

    pub fn inverted(self) -> Self {
        match self {
            Self::Unary(UnaryOp::Not, operand) => *operand,
            other => Self::Unary(UnaryOp::Not, Box::new(other)),
        }
    }

    /// One field of a struct.
    pub fn project(&self, index: usize, types: &Types) -> Self {
        match self {
            Self::Read(place) => Self::Read(place.clone().field(index)),
            Self::Compose(_, fields) => fields[index].clone(),
            Self::Zero(ty) => Self::Zero(types.fields(*ty)[index].ty),
            Self::Select(operands) => {
                let [condition, then, otherwise] = &**operands;
                let [then, otherwise] = [then, otherwise].map(|arm| arm.project(index, types));
                Self::select(condition.clone(), then, otherwise)
            }
            other => unreachable!("{other:?} is not a struct"),
        }
    }

    /// Moves the expression out, for the caller to put another in its place.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::FALSE)
    }

    /// The local that this node reads or addresses, not counting its operands.
    pub fn root_local(&self) -> Option<LocalId> {
        if let Self::Read(place) | Self::Address(place) = self { place.root_local() } else { None }
    }
}

impl Statement {
    pub fn set(local: LocalId, value: Expr) -> Self {
        Self::Assign(Place::local(local), value)
    }
}
