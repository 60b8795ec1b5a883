//! The traits of `core` that a marked `impl` may implement.

use crate::crate_index;
use syn::{Ident, PathSegment};

/// Which types tell the `impl`s of a trait apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operands {
    Binary,
    Unary,
    /// It has a parameter, but bounds are not mirrored: most `impl`s are derived.
    Related,
    /// It has no parameter.
    Alone,
    /// Device code never calls its methods.
    Passive,
}

#[derive(Clone, Copy)]
pub struct CoreTrait {
    pub module: &'static str,
    pub name: &'static str,
    /// The method that every `impl` has, if there is one.
    pub method: &'static str,
    pub operands: Operands,
}

macro_rules! traits {
    ($($operands:ident: $($module:ident::$name:ident $(. $method:ident)?)*;)*) => {
        const TRAITS: &[CoreTrait] = &[$($(CoreTrait {
            module: stringify!($module),
            name: stringify!($name),
            method: concat!("" $(, stringify!($method))?),
            operands: Operands::$operands,
        },)*)*];
    };
}

traits! {
    Binary: ops::Add.add ops::Sub.sub ops::Mul.mul ops::Div.div ops::Rem.rem
        ops::BitAnd.bitand ops::BitOr.bitor ops::BitXor.bitxor ops::Shl.shl ops::Shr.shr
        ops::AddAssign.add_assign ops::SubAssign.sub_assign ops::MulAssign.mul_assign
        ops::DivAssign.div_assign ops::RemAssign.rem_assign ops::BitAndAssign.bitand_assign
        ops::BitOrAssign.bitor_assign ops::BitXorAssign.bitxor_assign
        ops::ShlAssign.shl_assign ops::ShrAssign.shr_assign;
    Unary: ops::Neg.neg ops::Not.not;
    Related: ops::Index.index ops::IndexMut.index_mut cmp::PartialEq.eq cmp::PartialOrd.partial_cmp
        convert::From.from convert::TryFrom.try_from;
    Alone: cmp::Ord.cmp clone::Clone.clone default::Default.default iter::Iterator.next
        iter::DoubleEndedIterator.next_back iter::ExactSizeIterator iter::IntoIterator.into_iter
        ops::Deref.deref ops::DerefMut.deref_mut;
    Passive: marker::Copy cmp::Eq fmt::Debug.fmt fmt::Display.fmt iter::FusedIterator;
}

impl CoreTrait {
    /// The one that the segments of a path seem to name.
    pub fn at<'a>(path: impl IntoIterator<Item = &'a PathSegment>) -> Option<Self> {
        let name = unless_own(path)?;
        TRAITS.iter().copied().find(|it| name == it.name)
    }
}

/// Whether the segments of a path seem to name a trait of the prelude that has a model.
pub fn has_model<'a>(path: impl IntoIterator<Item = &'a PathSegment>) -> bool {
    unless_own(path).is_some_and(|name| MODELLED_TRAITS.iter().any(|it| name == it))
}

/// Whether one of those has a type parameter.
pub fn has_parameter(name: &str) -> bool {
    name.starts_with("Partial") || name.ends_with("From") || name.ends_with("Into")
}

/// The last name, unless it stands alone in a file that defines such a trait.
fn unless_own<'a>(path: impl IntoIterator<Item = &'a PathSegment>) -> Option<&'a Ident> {
    let (position, last) = path.into_iter().enumerate().last()?;
    (position > 0 || !crate_index::get().is_defined_beside(&last.ident)).then_some(&last.ident)
}

/// The traits of the prelude that have a model, named `CloneModel` and so on.
const MODELLED_TRAITS: [&str; 13] = [
    "Clone",
    "Default",
    "PartialEq",
    "PartialOrd",
    "Ord",
    "From",
    "Into",
    "TryFrom",
    "TryInto",
    "Iterator",
    "IntoIterator",
    "DoubleEndedIterator",
    "ExactSizeIterator",
];

/// Those that steer inference in an `impl Trait` result. Their arguments can be any types,
/// so a function can be generic over those without more bounds.
pub const STEERING_TRAITS: [&str; 7] = [
    "Fn",
    "FnMut",
    "FnOnce",
    "Iterator",
    "IntoIterator",
    "DoubleEndedIterator",
    "ExactSizeIterator",
];
