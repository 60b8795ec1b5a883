//! Rust's types, as far as device code has them.

mod catalog;
mod data;
mod ir_types;
mod name;

pub use catalog::Catalog;
pub use data::{Data, Kind, User};
pub use ir_types::{IrTypes, scalar};
pub use name::primitive_named;

use isokern_core::__private::{Adaptor, Primitive};
use isokern_syntax::VariableId;
use std::any::TypeId;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    /// A type of which no value has been seen: `!`, or a generic argument that is still to be
    /// learnt, such as the `T` of a `None`. It is never a reference.
    Unknown,
    Primitive(Primitive),
    Array(Rc<Ty>, u64),
    /// Only a place has this type.
    Slice(Rc<Ty>),
    Reference {
        mutable: bool,
        target: Rc<Ty>,
    },
    Data(Rc<Data>),
    Closure(Rc<Closure>),
    /// A function as a value, by the identity of its description.
    Function(TypeId),
    /// One of `core`'s iterators, with the fields of its state.
    Iterator(Adaptor, Rc<[Ty]>),
    /// A string literal, which exists only in its type.
    Text(Rc<str>),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Closure {
    /// The function that it is written in, and its place among that function's closures.
    pub source: TypeId,
    pub index: usize,
    /// The variables from outside that it names.
    pub variables: Vec<(VariableId, Ty)>,
    pub captures: Vec<Capture>,
    /// Whether a call may change what it holds by value.
    pub has_state: bool,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Capture {
    pub name: String,
    /// The type of the field, which points to what is captured unless it holds its value.
    pub ty: Ty,
    /// The address of each expression in the closure's body that stands for the field, and whether
    /// it stands rather for what the field points to.
    pub expressions: Vec<(usize, bool)>,
}

impl Ty {
    pub const BOOL: Self = Self::Primitive(Primitive::Bool);
    pub const USIZE: Self = Self::Primitive(Primitive::Usize);

    pub fn data(kind: Kind, fields: impl Into<Vec<Self>>) -> Self {
        Self::Data(Rc::new(Data { kind, fields: fields.into() }))
    }

    pub fn unit() -> Self {
        Self::data(Kind::Tuple, [])
    }

    pub fn option(&self) -> Self {
        Self::data(Kind::Option, [self.clone()])
    }

    pub fn reference(&self, mutable: bool) -> Self {
        Self::Reference { mutable, target: Rc::new(self.clone()) }
    }

    pub fn slice(&self) -> Self {
        Self::Slice(Rc::new(self.clone()))
    }

    pub fn is_unit(&self) -> bool {
        self.as_data().is_some_and(|data| data.kind == Kind::Tuple && data.fields.is_empty())
    }

    pub fn is_user(&self) -> bool {
        self.as_data().is_some_and(|data| matches!(data.kind, Kind::User(_)))
    }

    pub fn is_mutable_reference(&self) -> bool {
        matches!(self, Self::Reference { mutable: true, .. })
    }

    pub fn as_data(&self) -> Option<&Rc<Data>> {
        if let Self::Data(data) = self { Some(data) } else { None }
    }

    pub fn as_primitive(&self) -> Option<Primitive> {
        if let Self::Primitive(primitive) = self { Some(*primitive) } else { None }
    }

    /// What a reference refers to.
    pub fn target(&self) -> Option<&Self> {
        if let Self::Reference { target, .. } = self { Some(target) } else { None }
    }

    pub fn element(&self) -> Option<&Self> {
        if let Self::Array(element, _) | Self::Slice(element) = self { Some(element) } else { None }
    }

    /// How many layers of references it has.
    pub fn depth(&self) -> usize {
        self.target().map_or(0, |target| 1 + target.depth())
    }

    /// The type behind all of those.
    pub fn peeled(&self) -> &Self {
        self.target().map_or(self, Self::peeled)
    }

    /// The types of the fields of its struct in the IR, after any tag.
    pub fn fields(&self) -> Vec<Self> {
        match self {
            Self::Data(data) => data.fields.clone(),
            Self::Iterator(_, fields) => fields.to_vec(),
            Self::Closure(closure) => closure.captures.iter().map(|it| it.ty.clone()).collect(),
            _ => Vec::new(),
        }
    }

    /// The one type that both are, given what each knows of it. Mutability is the lesser.
    pub fn merge(&self, other: &Self) -> Option<Self> {
        let each = |a: &[Self], b: &[Self]| -> Option<Vec<Self>> {
            (a.len() == b.len()).then(|| a.iter().zip(b).map(|(a, b)| a.merge(b)).collect())?
        };
        Some(match (self, other) {
            (Self::Unknown, known) | (known, Self::Unknown) => known.clone(),
            _ if self == other => self.clone(),
            (Self::Array(a, n), Self::Array(b, m)) if n == m => Self::Array(a.merge(b)?.into(), *n),
            (Self::Slice(a), Self::Slice(b)) => a.merge(b)?.slice(),
            (Self::Reference { mutable, target }, Self::Reference { target: b, .. }) => {
                target.merge(b)?.reference(*mutable && other.is_mutable_reference())
            }
            (Self::Data(a), Self::Data(b)) if a.kind == b.kind => {
                Self::data(a.kind.clone(), each(&a.fields, &b.fields)?)
            }
            (Self::Iterator(a, first), Self::Iterator(b, second)) if a == b => {
                Self::Iterator(*a, each(first, second)?.into())
            }
            _ => return None,
        })
    }

    /// The type that values of both are coerced to where branches meet.
    pub fn join(&self, other: &Self) -> Option<Self> {
        self.merge(other).or_else(|| {
            let (a, b) = (self.target()?.peeled(), other.target()?.peeled());
            let target = a.merge(b).or_else(|| Some(a.element()?.merge(b.element()?)?.slice()))?;
            Some(target.reference(self.is_mutable_reference() && other.is_mutable_reference()))
        })
    }
}
