//! The traits of `core` that a marked `impl` may implement.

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
        iter::DoubleEndedIterator.next_back iter::ExactSizeIterator iter::IntoIterator.into_iter;
    Passive: marker::Copy cmp::Eq fmt::Debug.fmt fmt::Display.fmt iter::FusedIterator;
}

impl CoreTrait {
    pub fn named(name: &str) -> Option<Self> {
        TRAITS.iter().copied().find(|it| it.name == name)
    }
}

/// The traits of the prelude that have a model, named `CloneModel` and so on.
pub const MODELLED_TRAITS: [&str; 13] = [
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
