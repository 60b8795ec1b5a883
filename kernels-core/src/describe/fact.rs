use super::{Builtin, Outline, Slot, Type};
use core::any::TypeId;
use core::panic::Location;

/// Receives descriptions, so that the describing side needs no allocator.
pub trait Sink {
    /// A type that the sink may want to know more of.
    fn mention(&mut self, ty: Type);
    fn outline(&mut self, outline: &Outline<'_>);
    /// A marked `impl` of one of `core`'s traits has this method.
    fn offer(&mut self, method: Method);
}

/// A method in a marked `impl` of one of `core`'s traits.
#[derive(Clone, Copy)]
pub struct Method {
    pub name: &'static str,
    /// How many of its first parameters tell the `impl` from every other, beside its result.
    pub operands: usize,
    /// It is described with stand-ins for its type parameters.
    pub is_generic: bool,
    pub function: Function,
}

/// One function, with all its generic arguments chosen.
#[derive(Clone, Copy)]
pub struct Function {
    pub id: TypeId,
    pub describe: fn() -> Description,
}

pub struct Description {
    /// An encoded `isokern_syntax::Function`.
    pub syntax: &'static [u8],
    pub file: &'static str,
    /// The line that those in `syntax` count from.
    pub first_line: u32,
    pub home: Home,
    /// The path of its module, or of something in that.
    pub module: &'static str,
    /// For a function that only passes its arguments on: the type name of the one that it calls.
    pub forwards_to: Option<&'static str>,
    /// Set if the code generator supplies the body.
    pub builtin: Option<Builtin>,
    /// Passes on one for each slot that the syntax tree refers to, in order.
    pub facts: fn(&mut dyn FnMut(Fact)),
}

/// Where a function is defined, which tells it from others of its name.
#[derive(Clone, Copy)]
pub enum Home {
    /// It stands for a function of `core`.
    Model,
    /// In a module, at this path.
    Module(&'static str),
    /// In an `impl` without a trait.
    Type,
    /// In a trait or an `impl` of one.
    Trait {
        /// It is the trait's default, and the `impl` may have another that is not described.
        is_overridden: bool,
        /// The types of `core` that have a method of this name of their own.
        hidden_on: CoreTypes,
    },
}

/// The types of `core` that have methods of their own, where those of one kind share their names.
#[derive(Clone, Copy)]
pub enum CoreType {
    Float,
    Byte,
    Unsigned,
    Signed,
    Bool,
    Slice,
    Array,
    Option,
    Result,
    Ordering,
    Range,
    RangeInclusive,
}

/// One bit for each [`CoreType`].
#[derive(Clone, Copy)]
pub struct CoreTypes(u32);

impl CoreTypes {
    pub fn contains(self, ty: CoreType) -> bool {
        self.0 >> ty as u32 & 1 == 1
    }
}

impl Description {
    /// For a free function, whose probe hangs on `Twin`.
    pub fn of<Twin>(self) -> Self {
        let path = core::any::type_name::<Twin>();
        Self { home: Home::Module(path), module: path, ..self }
    }

    pub fn within(self, module: &'static str) -> Self {
        Self { module, ..self }
    }

    pub fn inherent(self) -> Self {
        Self { home: Home::Type, ..self }
    }

    pub fn of_trait(self, is_overridden: bool, hidden_on: u32) -> Self {
        Self { home: Home::Trait { is_overridden, hidden_on: CoreTypes(hidden_on) }, ..self }
    }

    pub fn builtin(self, builtin: Builtin) -> Self {
        Self { builtin: Some(builtin), ..self }
    }
}

/// The last argument is `'copy: { break 'copy unfound(); /* the copy */ (/* the slots */) }`.
pub fn describe<F: Facts>(syntax: &'static [u8], file: &'static str, _: F) -> Description {
    Description {
        syntax,
        file,
        first_line: 0,
        home: Home::Model,
        module: "",
        forwards_to: None,
        builtin: None,
        facts: F::tell,
    }
}

/// For a tree that counts lines from this call, which then stays the same when an edit moves it.
#[track_caller]
pub fn describe_here<F: Facts>(syntax: &'static [u8], file: &'static str, facts: F) -> Description {
    Description { first_line: Location::caller().line(), ..describe(syntax, file, facts) }
}

pub fn found<T>(_: T) -> Slot<T> {
    Slot::NEW
}

pub fn unfound<F: Facts>() -> F {
    const { assert!(size_of::<F>() == 0) };
    // SAFETY: no other crate can name `Facts`. All that implement it are made of slots, so they are
    // inhabited, and have no bytes to get wrong.
    unsafe { core::mem::zeroed() }
}

/// A type that stands for facts.
pub trait Facts {
    fn tell(to: &mut dyn FnMut(Fact));
}

impl Facts for () {
    fn tell(_: &mut dyn FnMut(Fact)) {}
}

macro_rules! tuples {
    () => {};
    ($First:ident $($Rest:ident)*) => {
        impl<$First: Facts, $($Rest: Facts),*> Facts for ($First, $($Rest,)*) {
            fn tell(to: &mut dyn FnMut(Fact)) {
                $First::tell(to);
                $($Rest::tell(to);)*
            }
        }

        tuples!($($Rest)*);
    };
}

// The attribute nests more than 16.
tuples!(A B C D E F G H I J K L M N O P);

/// What rustc put in one slot.
#[derive(Clone, Copy)]
pub enum Fact {
    Type(Type),
    Call {
        callee: Function,
        result: Type,
        /// The type name of the function that native code calls here, if a path names it.
        native: &'static str,
    },
    Constant {
        ty: Type,
        /// Evaluates it, and lends its address.
        lend: fn(&mut dyn FnMut(*const ())),
    },
    /// A name that might have been a constant is a variable.
    Variable,
    Variant {
        ty: Type,
        /// Whether the live value at an address is of the variant that a path names.
        is_it: unsafe fn(*const ()) -> bool,
    },
    Answer(bool),
    /// Makes the offers of a marked `impl`, if one applies here.
    Offers(Option<fn(&mut dyn Sink)>),
}
