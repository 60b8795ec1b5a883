use crate::names;
use syn::Type;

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
        if self == Self::Scalars { Self::Scalar } else { Self::Nothing }
    }

    pub fn is_sequence(self) -> bool {
        matches!(self, Self::Scalars | Self::Sequence)
    }
}
