//! Structs, tuples and enums: `core`'s and users' alike.

use super::Ty;
use isokern_core::__private::{Derived, Primitive, PrivateField, RangeKind, Variant};
use std::any::TypeId;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::rc::Rc;

/// In the IR it is a struct of its tag, if it has one, and then its fields.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Data {
    pub kind: Kind,
    /// Those of every variant in turn.
    pub fields: Vec<Ty>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Tuple,
    Option,
    Result,
    Ordering,
    Range(RangeKind),
    User(User),
}

/// A type that derives `DeviceType`.
#[derive(Clone, Debug)]
pub struct User {
    pub id: TypeId,
    pub name: &'static str,
    pub is_specialized: bool,
    pub tag: Option<Primitive>,
    pub align: usize,
    pub variants: &'static [Variant],
    pub derived: Derived,
    /// The names of its own methods that are not marked.
    pub host_methods: Rc<[&'static str]>,
    /// If it may implement `Deref`, those of its fields that are not `pub`.
    pub private_fields: Rc<[PrivateField]>,
}

impl PartialEq for User {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for User {}

impl Hash for User {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

macro_rules! variants {
    ($($name:literal = $discriminant:literal $fields:tt),*) => {
        &[$(Variant { name: $name, discriminant: $discriminant, fields: &$fields }),*]
    };
}

impl Data {
    pub fn tag(&self) -> Option<Primitive> {
        match &self.kind {
            Kind::Tuple | Kind::Range(_) => None,
            Kind::Option | Kind::Result => Some(Primitive::U8),
            Kind::Ordering => Some(Primitive::I8),
            Kind::User(user) => user.tag,
        }
    }

    /// A struct has one. That of a tuple lists no fields.
    pub fn variants(&self) -> &'static [Variant] {
        match &self.kind {
            Kind::Option => variants!("None" = 0[], "Some" = 1["0"]),
            Kind::Result => variants!("Ok" = 0["0"], "Err" = 1["0"]),
            Kind::Ordering => variants!("Less" = -1[], "Equal" = 0[], "Greater" = 1[]),
            Kind::Range(RangeKind::HalfOpen) => variants!("" = 0["start", "end"]),
            Kind::Range(RangeKind::Inclusive) => variants!("" = 0["start", "end", "exhausted"]),
            Kind::Range(RangeKind::From) => variants!("" = 0["start"]),
            Kind::Range(RangeKind::To | RangeKind::ToInclusive) => variants!("" = 0["end"]),
            Kind::Range(RangeKind::Full) | Kind::Tuple => variants!("" = 0[]),
            Kind::User(user) => user.variants,
        }
    }

    /// Where a variant's fields lie in [`fields`](Self::fields).
    pub fn fields_of(&self, variant: usize) -> Range<usize> {
        if self.tag().is_none() {
            return 0..self.fields.len();
        }
        let start = self.variants()[..variant].iter().map(|earlier| earlier.fields.len()).sum();
        start..start + self.variants()[variant].fields.len()
    }

    pub fn field_named(&self, variant: usize, name: &str) -> Option<usize> {
        let position = match self.kind {
            Kind::Tuple => name.parse().ok()?,
            _ => self.variants()[variant].fields.iter().position(|field| *field == name)?,
        };
        self.fields_of(variant).nth(position)
    }

    pub fn derives(&self, which: fn(&Derived) -> bool) -> bool {
        if let Kind::User(user) = &self.kind { which(&user.derived) } else { true }
    }
}
