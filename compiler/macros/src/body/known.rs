use crate::core_names::{KEEP_NUMBERS, LIST_NUMBERS, PASS_ITEMS, PRIMITIVES};
use crate::names;
use isokern_syntax::{SlotId, TypeRef};
use syn::{Expr, ExprLit, Lit, Type};

/// What the syntax alone says of a type. Where it rules out an overloaded operator, rustc need not
/// be asked, and builds are faster.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Known {
    /// A primitive, or a reference to one.
    Scalar,
    /// An array, slice or range of those, or a reference to one.
    Scalars,
    /// The same, of anything.
    Sequence,
    /// One of `core`'s iterators, over primitives or references to them.
    ScalarItems,
    /// A closure that this function makes.
    Closure,
    Nothing,
}

impl Known {
    pub fn of(ty: &Type) -> Self {
        match names::bare_type(ty) {
            Type::Reference(reference) => Self::of(&reference.elem),
            Type::Array(syn::TypeArray { elem, .. }) | Type::Slice(syn::TypeSlice { elem, .. }) => {
                Self::of(elem).sequence()
            }
            ty if names::primitive(ty).is_some() => Self::Scalar,
            _ => Self::Nothing,
        }
    }

    pub fn sequence(self) -> Self {
        if self == Self::Scalar { Self::Scalars } else { Self::Sequence }
    }

    pub fn element(self) -> Self {
        if matches!(self, Self::Scalars | Self::ScalarItems) { Self::Scalar } else { Self::Nothing }
    }

    /// Of the result of a method, other than a number's.
    pub fn after(self, method: &str) -> Self {
        match (self, method) {
            (Self::Scalars | Self::Sequence, "len") => Self::Scalar,
            (Self::Scalars, _) if LIST_NUMBERS.contains(&method) => Self::ScalarItems,
            (Self::ScalarItems, _) if KEEP_NUMBERS.contains(&method) => Self::ScalarItems,
            _ => Self::Nothing,
        }
    }

    /// Of the parameters of a closure that is passed to a method.
    pub fn passed_by(self, method: &str) -> Self {
        if self == Self::ScalarItems && PASS_ITEMS.contains(&method) {
            Self::Scalar
        } else {
            Self::Nothing
        }
    }

    pub fn is_sequence(self) -> bool {
        matches!(self, Self::Scalars | Self::Sequence)
    }
}

/// A type that the syntax settles entirely, and that so needs no slot.
pub fn spelled(ty: &Type) -> Option<TypeRef> {
    Some(match names::bare_type(ty) {
        Type::Reference(reference) => TypeRef::Reference {
            mutable: reference.mutability.is_some(),
            target: spelled(&reference.elem)?.into(),
        },
        Type::Slice(slice) => TypeRef::Slice(spelled(&slice.elem)?.into()),
        Type::Array(syn::TypeArray {
            elem,
            len: Expr::Lit(ExprLit { lit: Lit::Int(len), .. }),
            ..
        }) => TypeRef::Array(spelled(elem)?.into(), len.base10_parse().ok()?),
        other => primitive(other)?,
    })
}

/// The slot that tells what the name of a primitive means in this function.
pub fn primitive(ty: &Type) -> Option<TypeRef> {
    let name = names::primitive(ty)?;
    PRIMITIVES.iter().position(|it| *it == name).map(|slot| TypeRef::SlotId(SlotId(slot)))
}
