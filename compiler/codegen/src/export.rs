//! What a header exports: as it is asked for, and as lowering finds it to be.

use crate::Location;
use crate::ir::{FunctionId, TypeId};
use isokern_core::__private::{Function, Type};

/// The contents of a header for C++, CUDA and HIP.
pub struct Exports<'a> {
    /// Such as `tpc::dedx`.
    pub namespace: &'a Name,
    /// Each under its name in C++.
    pub functions: &'a [(Name, Function)],
    /// Those that no function mentions, or that are to have another name than in Rust.
    pub types: &'a [(Name, Type)],
    /// What tells whether the including build keeps the bits.
    pub probe: Probe<'a>,
}

/// A name that the user chose.
#[derive(Clone, Debug)]
pub struct Name {
    /// It may be anything.
    pub text: String,
    /// Where it was chosen.
    pub location: Location,
}

impl Name {
    /// One that the caller chose.
    #[track_caller]
    pub fn new(text: &str) -> Self {
        let caller = std::panic::Location::caller();
        Self { text: text.into(), location: Location { file: caller.file(), line: caller.line() } }
    }
}

/// A function from a `u32` to an array of `u64`.
pub struct Probe<'a> {
    /// It is called with 1, which the C++ compiler cannot see.
    pub function: Function,
    /// What rustc makes of each element, and what is wrong with a build that gets another value.
    pub expected: &'a [(u64, &'a str)],
}

/// All that C++ code can name.
pub(crate) struct Interface {
    /// Each after those that it is made of.
    pub types: Vec<PublicType>,
    /// The last is the probe.
    pub functions: Vec<PublicFunction>,
}

pub(crate) struct PublicType {
    pub rust_name: String,
    pub chosen_name: Option<Name>,
    /// Where it was first needed.
    pub location: Location,
    pub ty: TypeId,
    /// One for each field of `ty`, or for the element of an array.
    pub parts: Vec<Shape>,
    /// The names and discriminants of an enum.
    pub variants: Vec<(&'static str, i128)>,
}

pub(crate) struct PublicFunction {
    pub name: Name,
    pub parameters: Vec<(String, Shape)>,
    pub result: Option<Shape>,
    /// Takes the parameters in pieces: values without references, and pointers to such values.
    pub function: FunctionId,
    /// For each of those pointers, whether it may be written through.
    pub mutable: Vec<bool>,
}

/// A type, with the mutability that the IR leaves out.
#[derive(Clone)]
pub(crate) enum Shape {
    Scalar(TypeId),
    /// An index into [`Interface::types`], of a type without references.
    Plain(usize),
    /// The same, of a type that holds some.
    Views(usize),
    Reference {
        mutable: bool,
        target: Box<Shape>,
    },
    Slice {
        mutable: bool,
        element: Box<Shape>,
    },
}

impl Shape {
    pub fn is_plain(&self) -> bool {
        matches!(self, Self::Scalar(_) | Self::Plain(_))
    }
}
