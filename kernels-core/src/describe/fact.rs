use super::{Builtin, Outline, Type};
use core::any::TypeId;

/// Receives descriptions, so that the describing side needs no allocator.
pub trait Sink {
    /// A type that the sink may want to know more of.
    fn mention(&mut self, ty: Type);
    fn outline(&mut self, outline: &Outline<'_>);
    fn function(&mut self, description: &Description<'_>);
    /// A marked `impl` of one of `core`'s traits has this method.
    fn offer(&mut self, method: &'static str, function: Function);
}

/// One function, with all its generic arguments chosen.
#[derive(Clone, Copy)]
pub struct Function {
    pub id: TypeId,
    pub describe: fn(&mut dyn Sink),
}

pub struct Description<'a> {
    /// An encoded `isokern_syntax::Function`.
    pub syntax: &'static [u8],
    pub file: &'static str,
    /// The path of a free function, to tell it from an unmarked one that shadows it.
    pub path: Option<&'static str>,
    /// Set if the code generator supplies the body.
    pub builtin: Option<Builtin>,
    /// One for each slot that the syntax tree refers to.
    pub facts: &'a [Fact],
}

/// What rustc put in one slot.
#[derive(Clone, Copy)]
pub enum Fact {
    Type(Type),
    Call {
        callee: Function,
        result: Type,
        /// The type name of the function that native code calls here, where it can be had.
        native: Option<&'static str>,
    },
    Constant {
        ty: Type,
        /// Evaluates it, and lends its address.
        lend: fn(&mut dyn FnMut(*const ())),
    },
    /// Makes the offers of a marked `impl`, if one applies here.
    Offers(Option<fn(&mut dyn Sink)>),
}
