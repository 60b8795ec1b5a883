use super::world::{SCALARS, interesting};
use super::{Generator, Root};
use crate::ir::{self, BinaryOp, Expr, Place, Projection, Scalar, Type, TypeId, UnaryOp};

const COMPARISONS: [BinaryOp; 7] = {
    use BinaryOp::*;
    [Equal, NotEqual, Less, Less, LessEqual, Greater, GreaterEqual]
};

impl Generator {
    pub fn any_type(&mut self) -> TypeId {
        self.world.all[self.rng.usize(..self.world.all.len())]
    }

    pub fn constant(&mut self, ty: TypeId) -> Expr {
        match self.world.types[ty].clone() {
            Type::Scalar(scalar) => Expr::Literal(scalar, interesting(&mut self.rng, scalar)),
            _ if self.one_in(5) => Expr::Zero(ty),
            _ => self.composed(ty, &mut Self::constant),
        }
    }

    pub fn composed(
        &mut self,
        ty: TypeId,
        part: &mut dyn FnMut(&mut Self, TypeId) -> Expr,
    ) -> Expr {
        let parts = match &self.world.types[ty] {
            Type::Array { element, len } => vec![*element; *len as usize],
            _ => self.world.types.fields(ty).iter().map(|field| field.ty).collect(),
        };
        Expr::Compose(ty, parts.into_iter().map(|ty| part(self, ty)).collect())
    }

    /// Whether a value of the type can be made here. A holder lies nowhere but in a local.
    pub fn can_make(&self, ty: TypeId) -> bool {
        let is_holder = |root: &Root| {
            root.ty == ty || (root.ty == self.world.holder && !self.draft.leaks_pointers)
        };
        ty != self.world.holder_pointer || self.draft.roots.iter().any(is_holder)
    }

    pub fn value(&mut self, ty: TypeId, depth: u32) -> Expr {
        if depth > 0 && self.one_in(8) {
            let test = self.condition(depth - 1);
            return Expr::select(test, self.value(ty, depth - 1), self.value(ty, depth - 1));
        }
        let reads = if depth == 0 { !self.one_in(4) } else { self.one_in(3) };
        if let Some(place) = reads.then(|| self.place(ty, false, false)).flatten() {
            return Expr::Read(place);
        }
        match self.world.types[ty] {
            Type::Scalar(_) if depth == 0 => self.constant(ty),
            Type::Scalar(scalar) => self.operation(scalar, depth - 1),
            Type::Pointer(to) => {
                let place = self.place(to, to != self.world.cell, true);
                Expr::Address(place.expect("every function can reach a record"))
            }
            _ => self.composed(ty, &mut |this, part| this.value(part, depth.saturating_sub(1))),
        }
    }

    pub fn number(&mut self, scalar: Scalar, depth: u32) -> Expr {
        let ty = self.world.scalar(scalar);
        self.value(ty, depth)
    }

    pub fn condition(&mut self, depth: u32) -> Expr {
        let earlier = self.rng.choice(&self.draft.conditions).cloned();
        let condition = match earlier.filter(|_| self.one_in(3)) {
            Some(Expr::Binary(op, a, b)) if op.is_comparison() && self.rng.bool() => {
                let (a, b) = if self.rng.bool() { (a, b) } else { (b, a) };
                Expr::Binary(self.pick(&COMPARISONS), a, b)
            }
            Some(earlier) => earlier,
            None => self.operation(Scalar::Bool, depth),
        };
        self.draft.conditions.push(condition.clone());
        condition
    }

    fn operation(&mut self, scalar: Scalar, depth: u32) -> Expr {
        use BinaryOp::*;
        use UnaryOp::*;
        let other = if self.rng.bool() { Scalar::U64 } else { self.pick(&SCALARS) };
        let (a, b) = (self.number(scalar, depth), self.number(scalar, depth));
        let unary = |op, operand| Expr::Unary(op, Box::new(operand));
        let literal = |bits| Expr::Literal(scalar, bits);
        let twin = if scalar.size() == 8 {
            [Scalar::U64, Scalar::F64]
        } else {
            [Scalar::U32, Scalar::F32]
        };
        match (self.rng.u32(..10), scalar) {
            (0, Scalar::Bool) => a.inverted(),
            (1, Scalar::Bool) => Expr::binary(self.pick(&[And, Or, Xor]), a, b),
            (2, Scalar::Bool) => Expr::select(a, b, Expr::Literal(scalar, self.rng.u64(..2))),
            (_, Scalar::Bool) => {
                let (a, b) = (self.number(other, depth), self.number(other, 0));
                Expr::binary(self.pick(&COMPARISONS), a, b)
            }
            (0 | 1, _) => Expr::Cast(scalar, Box::new(self.number(other, depth))),

            (2, Scalar::F32 | Scalar::F64) => {
                Expr::MulAdd(Box::new([a, b, self.number(scalar, 0)]))
            }
            (3, Scalar::F32 | Scalar::F64) => {
                Expr::Bitcast(scalar, Box::new(self.number(twin[0], depth)))
            }
            (4 | 5, Scalar::F32 | Scalar::F64) => {
                unary(self.pick(&[Negate, Abs, Sqrt, Floor, Ceil, Trunc, RoundTiesEven]), a)
            }
            (_, Scalar::F32 | Scalar::F64) => {
                Expr::binary(self.pick(&[Add, Subtract, Multiply, Divide, Remainder]), a, b)
            }

            (2, Scalar::U32) => {
                let width = self.pick(&[Scalar::U32, Scalar::U64]);
                unary(self.pick(&[CountOnes, LeadingZeros]), self.number(width, depth))
            }
            (2, Scalar::U64) => Expr::binary(MultiplyHigh, a, b),
            (3, Scalar::U32 | Scalar::U64) if self.rng.bool() => {
                let float = self.number(twin[1], 0);
                let is_number = Expr::binary(Equal, float.clone(), float.clone());
                Expr::select(is_number, Expr::Bitcast(scalar, Box::new(float)), a)
            }
            (2 | 3, _) => unary(self.pick(&[Negate, Not]), a),
            (4, _) => {
                let amount = self.pick(&[Scalar::U32, Scalar::I8, Scalar::U64]);
                Expr::binary(self.pick(&[ShiftLeft, ShiftRight]), a, self.number(amount, 0))
            }
            (5, _) => {
                let is_safe = Expr::binary(Greater, b.clone(), literal(0));
                Expr::select(
                    is_safe,
                    Expr::binary(self.pick(&[Divide, Remainder]), a, b),
                    literal(1),
                )
            }
            _ => Expr::binary(self.pick(&[Add, Add, Subtract, Multiply, And, Or, Xor]), a, b),
        }
    }

    /// A `u64` below `len`.
    pub fn index(&mut self, len: u64) -> Expr {
        let literal = |value| Expr::Literal(Scalar::U64, value);
        match self.rng.u32(..4) {
            0 => Expr::binary(BinaryOp::Remainder, self.number(Scalar::U64, 0), literal(len)),
            _ => literal(self.rng.u64(..len)),
        }
    }

    /// Some place of the type, by a random walk from a root, with the later roots preferred.
    pub fn place(&mut self, wanted: TypeId, to_write: bool, to_address: bool) -> Option<Place> {
        let mut roots = self.draft.roots.clone();
        let (id, _) = self.constants.iter().next()?;
        let table = Place { root: ir::Root::Constant(id), path: Vec::new() };
        roots.insert(0, Root { place: table, ty: self.world.table, is_writable: false });
        for _ in 0..roots.len() / 2 {
            let (a, b) = (self.rng.usize(..roots.len()), self.rng.usize(..roots.len()));
            roots.swap(a, b);
        }
        let rules =
            Rules { wanted, to_write, avoids_locals: to_address && self.draft.leaks_pointers };
        roots.into_iter().rev().find_map(|root| self.descend(root, rules))
    }

    fn descend(
        &mut self,
        Root { mut place, ty, is_writable }: Root,
        rules: Rules,
    ) -> Option<Place> {
        if ty == rules.wanted {
            let is_local = place.root_local().is_some();
            let fits = (is_writable || !rules.to_write) && !(is_local && rules.avoids_locals);
            return fits.then_some(place);
        }
        match self.world.types[ty].clone() {
            Type::Pointer(to) => {
                let (place, is_writable) =
                    (Place::pointee(Expr::Read(place)), to != self.world.cell);
                self.descend(Root { place, ty: to, is_writable }, rules)
            }
            Type::Array { element, len } => {
                // The index comes last, since making one may look for a place in turn.
                let array = place.clone();
                place.path.push(Projection::Element(Expr::Literal(Scalar::U64, 0)));
                let first = place.clone();
                let mut found = self.descend(Root { place, ty: element, is_writable }, rules)?;
                let index = self.index(len);
                if found == first && self.rng.bool() {
                    let start = Box::new(Expr::Address(first));
                    return Some(Place::pointee(Expr::Offset(start, Box::new(index))));
                }
                found.path[array.path.len()] = Projection::Element(index);
                Some(found)
            }
            Type::Struct { fields, .. } => {
                let mut fields: Vec<_> = fields.iter().map(|field| field.ty).enumerate().collect();
                self.rng.shuffle(&mut fields);
                fields.into_iter().find_map(|(index, ty)| {
                    self.descend(Root { place: place.clone().field(index), ty, is_writable }, rules)
                })
            }
            Type::Scalar(_) | Type::PointerInto(..) => None,
        }
    }
}

#[derive(Clone, Copy)]
struct Rules {
    wanted: TypeId,
    to_write: bool,
    avoids_locals: bool,
}
