use super::Sink;
use crate::types::{DeviceType, Outlined};
use core::alloc::Layout;
use core::any::{TypeId, type_name};

/// A type, and as much of its structure as was visible where it was mentioned.
#[derive(Clone, Copy)]
pub struct Type {
    /// With lifetimes erased.
    pub id: TypeId,
    /// For people to read.
    pub name: &'static str,
    /// Gives the type's own [`Outline`].
    pub outline: Option<fn(&mut dyn Sink)>,
    /// Mentions, in full, the types that it is made of.
    pub parts: Option<fn(&mut dyn Sink)>,
}

impl Type {
    pub fn identity<T: ?Sized>() -> Self {
        Self { id: typeid::of::<T>(), name: type_name::<T>(), outline: None, parts: None }
    }

    pub fn outlined<T: Outlined>() -> Self {
        Self { outline: Some(T::outline), ..Self::identity::<T>() }
    }

    pub fn full<T: DeviceType>() -> Self {
        Self { parts: Some(T::mention_parts), ..Self::outlined::<T>() }
    }
}

/// The outermost layer of a type.
pub struct Outline<'a> {
    pub ty: Type,
    pub shape: Shape<'a>,
    /// The fields, of every variant in turn; or the element, target or bound type.
    pub parts: &'a [Type],
    pub split: Split,
    pub example: Example,
    /// On the host.
    pub layout: Layout,
    /// The names of the type's own methods that are not marked.
    pub host_methods: &'a [&'static str],
    /// If the type implements `Deref`, those of its fields that are not `pub`.
    pub private_fields: &'a [PrivateField],
}

#[derive(Clone, Copy, Debug)]
pub struct PrivateField {
    pub name: &'static str,
    /// Where the type is defined.
    pub module: &'static str,
    /// How far up from there the field can be seen.
    pub levels_up: usize,
}

/// Makes some valid value of a variant, at an address that has room for one. It fails if there is no
/// such variant, or no example of one of its parts.
pub type Example = unsafe fn(usize, &mut Examples<'_>, *mut ()) -> bool;

/// Gives the address of a new value of a type. The caller owns the value, and
/// its memory outlives the example that it becomes a part of.
pub type Examples<'a> = dyn FnMut(TypeId) -> Option<*mut ()> + 'a;

/// The [`Example`] of a type.
pub fn example<T: Outlined>() -> Example {
    |variant, examples, address| {
        // SAFETY: an `Example` is given room for a value of its type.
        T::example(variant, examples).map(|it| unsafe { address.cast::<T>().write(it) }).is_some()
    }
}

/// Some value of any type, as a part of an example. It is never dropped.
pub fn example_in<'a, T>(examples: &mut Examples<'_>) -> Option<(T, &'a mut T)> {
    let address = examples(typeid::of::<T>())?.cast::<T>();
    // SAFETY: it is a value of this type that nothing else uses. Callers keep only one of the two,
    // and no device type has a destructor.
    Some(unsafe { (address.read(), &mut *address) })
}

/// Passes on the address of each part of the value at an address, and returns its variant.
///
/// # Safety
/// The address is that of a live value of the outlined type.
pub type Split = unsafe fn(*const (), &mut dyn FnMut(*const ())) -> usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape<'a> {
    Primitive(Primitive),
    Array(usize),
    Reference {
        mutable: bool,
    },
    /// A reference to a slice.
    Slice {
        mutable: bool,
    },
    Tuple,
    Option,
    Result,
    Ordering,
    Range(RangeKind),
    /// A derived struct, which has one variant and no tag, or enum.
    Data {
        /// It is [`Specialized`](crate::Specialized).
        is_specialized: bool,
        tag: Option<Primitive>,
        /// What `repr(align)` asks for, or 1.
        align: usize,
        variants: &'static [Variant],
        derived: &'a Derived,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    pub name: &'static str,
    pub discriminant: i128,
    pub fields: &'static [&'static str],
}

/// The standard traits that a type is known to derive, so that they work field by field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Derived {
    pub clone: bool,
    /// rustc has made the derived `clone` a plain copy, which calls that of no field.
    pub clone_is_copy: bool,
    /// It is `Copy`, derived or not, whatever its generic arguments are.
    pub copy: bool,
    /// The variant that a derived `Default` makes.
    pub default: Option<usize>,
    pub partial_eq: bool,
    pub partial_ord: bool,
    pub ord: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Bool,
    U8,
    U16,
    U32,
    U64,
    Usize,
    I8,
    I16,
    I32,
    I64,
    Isize,
    F32,
    F64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RangeKind {
    HalfOpen,
    Inclusive,
    From,
    To,
    ToInclusive,
    Full,
}
