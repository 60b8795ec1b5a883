use super::{
    Arena, Constant, Expr, Function, Local, Module, Place, Projection, Root, Scalar, Space, Type,
    TypeId, Types, UnaryOp,
};

/// Finds the types of the expressions of one well-typed function.
#[derive(Clone, Copy)]
pub struct Typing<'a> {
    pub types: &'a Types,
    pub constants: &'a Arena<Constant>,
    pub locals: &'a Arena<Local>,
}

impl<'a> Typing<'a> {
    pub fn new(module: &'a Module, function: &'a Function) -> Self {
        Self { types: &module.types, constants: &module.constants, locals: &function.locals }
    }

    pub fn root(self, root: &Root) -> TypeId {
        match root {
            Root::Local(local) => self.locals[*local].ty,
            Root::Constant(constant) => self.constants[*constant].ty,
            Root::Pointee(pointer) => self.pointer(pointer).1,
        }
    }

    pub fn project(self, ty: TypeId, projection: &Projection) -> TypeId {
        match (&self.types[ty], projection) {
            (Type::Struct { fields, .. }, Projection::Field(index)) => fields[*index].ty,
            (Type::Array { element, .. }, Projection::Element(_)) => *element,
            (ty, _) => unreachable!("{ty:?} has no {projection:?}"),
        }
    }

    pub fn place(self, place: &Place) -> TypeId {
        place.path.iter().fold(self.root(&place.root), |ty, step| self.project(ty, step))
    }

    /// Where a place lies, if that is known yet.
    pub fn space(self, place: &Place) -> Option<Space> {
        match &place.root {
            Root::Local(_) => Some(Space::Private),
            Root::Constant(_) => Some(Space::Constant),
            Root::Pointee(pointer) => self.pointer(pointer).0,
        }
    }

    /// The space and the type that a pointer points to.
    pub fn pointer(self, pointer: &Expr) -> (Option<Space>, TypeId) {
        let ty = match pointer {
            Expr::Address(place) => return (self.space(place), self.place(place)),
            Expr::Offset(base, _) => return self.pointer(base),
            Expr::Select(operands) => return self.pointer(&operands[1]),
            Expr::Read(place) => self.place(place),
            Expr::Zero(ty) => *ty,
            other => unreachable!("{other:?} is not a pointer"),
        };
        match self.types[ty] {
            Type::Pointer(to) => (None, to),
            Type::PointerInto(space, to) => (Some(space), to),
            ref other => unreachable!("{other:?} is not a pointer"),
        }
    }

    /// The type of an expression, if it is a scalar.
    pub fn scalar(self, expr: &Expr) -> Option<Scalar> {
        let of = |ty| if let Type::Scalar(scalar) = self.types[ty] { Some(scalar) } else { None };
        match expr {
            Expr::Literal(scalar, _) | Expr::Cast(scalar, _) | Expr::Bitcast(scalar, _) => {
                Some(*scalar)
            }
            Expr::Zero(ty) => of(*ty),
            Expr::Read(place) => of(self.place(place)),
            Expr::Address(_) | Expr::Offset(..) | Expr::Compose(..) => None,
            Expr::Unary(UnaryOp::CountOnes | UnaryOp::LeadingZeros, _) => Some(Scalar::U32),
            Expr::Binary(op, ..) if op.is_comparison() => Some(Scalar::Bool),
            Expr::Unary(_, operand) | Expr::Binary(_, operand, _) => self.scalar(operand),
            Expr::MulAdd(operands) | Expr::Select(operands) => self.scalar(&operands[1]),
        }
    }
}
