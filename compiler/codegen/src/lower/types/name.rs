//! Types from their names, and names for types.

use super::{Kind, Ty};
use isokern_core::__private::{Primitive, RangeKind};
use std::fmt;

pub fn primitive_named(name: &str) -> Option<Primitive> {
    use Primitive::{Bool, F32, F64, I8, I16, I32, I64, Isize, U8, U16, U32, U64, Usize};
    [Bool, U8, U16, U32, U64, Usize, I8, I16, I32, I64, Isize, F32, F64]
        .into_iter()
        .find(|primitive| format!("{primitive:?}").eq_ignore_ascii_case(name))
}

/// The outer layers of a type that is known only by name: all that coercion needs.
pub fn guess(name: &str) -> Ty {
    if name == "&str" {
        Ty::Unknown
    } else if let Some(target) = name.strip_prefix("&mut ") {
        guess(target).reference(true)
    } else if let Some(target) = name.strip_prefix('&') {
        guess(target).reference(false)
    } else if let Some(inner) = name.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        match inner.rsplit_once("; ").and_then(|(element, len)| Some((element, len.parse().ok()?)))
        {
            Some((element, len)) => Ty::Array(guess(element).into(), len),
            None => guess(inner).slice(),
        }
    } else {
        Ty::Unknown
    }
}

/// Leaves out mutability, which the IR does not have either.
impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields: Vec<_> = self.fields().iter().map(Self::to_string).collect();
        match self {
            Self::Unknown => f.write_str("_"),
            Self::Primitive(primitive) => f.write_str(&format!("{primitive:?}").to_lowercase()),
            Self::Array(element, len) => write!(f, "[{element}; {len}]"),
            Self::Slice(element) => write!(f, "[{element}]"),
            Self::Reference { target, .. } => write!(f, "&{target}"),
            Self::Closure(_) => f.write_str("Closure"),
            Self::Function(_) => f.write_str("Function"),
            Self::Iterator(adaptor, _) => write!(f, "{adaptor:?}"),
            Self::Text(_) => f.write_str("&str"),
            Self::Data(data) => match &data.kind {
                Kind::Tuple => write!(f, "({})", fields.join(", ")),
                Kind::Ordering => f.write_str("Ordering"),
                Kind::Range(RangeKind::Full) => f.write_str("RangeFull"),
                Kind::Range(RangeKind::HalfOpen) => write!(f, "Range<{}>", fields[0]),
                Kind::Range(kind) => write!(f, "Range{kind:?}<{}>", fields[0]),
                Kind::User(user) => disqualified::ShortName(user.name).fmt(f),
                kind @ (Kind::Option | Kind::Result) => {
                    write!(f, "{kind:?}<{}>", fields.join(", "))
                }
            },
        }
    }
}
