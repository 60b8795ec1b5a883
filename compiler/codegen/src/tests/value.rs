use super::arithmetic::{Number, canonical};
use crate::ir::{Scalar, Type, TypeId, Types};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(Number),
    Parts(Vec<Value>),
    /// The way to it from the root of the interpreter's memory.
    Pointer(Vec<usize>),
    /// Not assigned yet.
    Undefined,
}

impl Value {
    /// Builds a value from its scalars, given the type and the byte offset of each.
    pub fn build(
        types: &Types,
        ty: TypeId,
        at: usize,
        bits: &mut impl FnMut(Scalar, usize) -> u64,
    ) -> Self {
        let parts: Vec<_> = match &types[ty] {
            Type::Scalar(scalar) => return Self::Number((*scalar, bits(*scalar, at))),
            Type::Pointer(_) | Type::PointerInto(..) => return Self::Pointer(Vec::new()),
            Type::Array { element, len } => {
                (0..*len as usize).map(|i| (*element, i * types.layout(*element).size)).collect()
            }
            Type::Struct { fields, .. } => {
                fields.iter().map(|field| field.ty).zip(types.struct_layout(fields).1).collect()
            }
        };
        let parts = parts.into_iter().map(|(ty, offset)| Self::build(types, ty, at + offset, bits));
        Self::Parts(parts.collect())
    }

    pub fn zero(types: &Types, ty: TypeId) -> Self {
        Self::build(types, ty, 0, &mut |_, _| 0)
    }

    pub fn decode(types: &Types, ty: TypeId, bytes: &[u8]) -> Self {
        Self::build(types, ty, 0, &mut |scalar, at| {
            bytes[at..][..scalar.size()].iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
        })
    }

    pub fn number(&self) -> Number {
        let Self::Number(number) = self else { panic!("{self:?} is not a number") };
        *number
    }

    /// Its scalars in order, in a form that two right results share.
    pub fn numbers(&self) -> Vec<Number> {
        match self {
            Self::Parts(parts) => parts.iter().flat_map(Self::numbers).collect(),
            other => vec![canonical(other.number())],
        }
    }

    pub fn at(&mut self, path: &[usize]) -> &mut Self {
        path.iter().fold(self, |value, &index| match value {
            Self::Parts(parts) => &mut parts[index],
            other => panic!("{other:?} has no parts"),
        })
    }
}
