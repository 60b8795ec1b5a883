//! The typed, monomorphic form of one kernel.
//!
//! Statements run in order. An [`Expr`] has no effects and cannot fail: it is evaluated, with
//! every read in it, at the moment its statement runs. Whatever could go wrong has been tested by
//! an earlier [`Statement::Check`].
//!
//! Enums, tuples, slices and closures are all structs here. Pointers carry no address space; a
//! pass infers it.

mod arena;
mod build;
mod display;
mod expr;
mod statement;
mod types;
mod typing;
mod verify;
mod visit;

pub use arena::{Arena, Id};
pub use expr::{BinaryOp, Expr, Place, Projection, Root, UnaryOp};
pub use statement::{AtomicOp, Label, Piece, Statement, ThreadOp};
pub use types::{Field, Layout, Scalar, Sharers, Space, Type, TypeId, Types};
pub use typing::Typing;
pub use verify::verify;
pub use visit::{diverges, size, walk, walk_mut};

use crate::{Check, Location};

pub type FunctionId = Id<Function>;
pub type LocalId = Id<Local>;
pub type ConstantId = Id<Constant>;
pub type CheckId = Id<Check>;

/// One kernel, and everything that it reaches.
#[derive(Clone, Debug)]
pub struct Module {
    pub types: Types,
    /// A constant comes after those that it points into.
    pub constants: Arena<Constant>,
    /// A function comes after those that it calls, so there is no recursion.
    pub functions: Arena<Function>,
    pub checks: Arena<Check>,
    pub entry: Entry,
}

/// What a launch runs.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The kernel's name in Rust, with its generic arguments.
    pub name: String,
    pub unit: Unit,
    /// Runs one unit: `fn(*arguments, *shared, index: u64, count: u64)`, with no result.
    pub function: FunctionId,
    /// What the host sends. Its pointers are to global memory, and none is inside an array.
    pub arguments: TypeId,
    /// What a block's threads share. It holds no pointer, and starts as zero bytes.
    pub shared: TypeId,
    /// The parts of the arguments that are `Specialized`, in the order of their positions.
    pub specialized: Vec<Vec<Projection>>,
    /// The parts of the arguments that are the length of a view.
    pub lengths: Vec<Vec<Projection>>,
    /// The part, if any, that has the length and the capacity of a slice of shared memory.
    pub shared_lengths: Vec<Vec<Projection>>,
    /// A struct of that slice's array, whose length the first pass sets.
    pub shared_room: Option<TypeId>,
}

impl Entry {
    /// With no part of the arguments marked.
    pub fn new(
        name: String,
        unit: Unit,
        function: FunctionId,
        arguments: TypeId,
        shared: TypeId,
    ) -> Self {
        let (specialized, lengths, shared_lengths, shared_room) = Default::default();
        Self {
            name,
            unit,
            function,
            arguments,
            shared,
            specialized,
            lengths,
            shared_lengths,
            shared_room,
        }
    }
}

/// What one run of the entry function describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// One thread runs it.
    Item,
    /// All threads of a block run it in step, and share out its [phases](Statement::Phase).
    /// Outside a phase, an effect that other threads could see happens once.
    Block,
    /// Each thread of a block runs it by itself, up to the barriers that it asks for.
    Thread,
}

/// An immutable value with an address.
#[derive(Clone, Debug)]
pub struct Constant {
    pub name: String,
    pub ty: TypeId,
    /// Made of literals, zeros and compositions alone, so it holds no pointer.
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// Its name in Rust. Names are neither unique nor valid in C.
    pub name: String,
    pub location: Location,
    pub inlining: Inlining,
    /// The locals that receive the arguments.
    pub parameters: Vec<LocalId>,
    /// `None` for a function that returns `()`.
    pub result: Option<TypeId>,
    /// All of them live as long as the call, and are assigned before they are read.
    pub locals: Arena<Local>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inlining {
    Always,
    Never,
}

#[derive(Clone, Debug)]
pub struct Local {
    /// Its name in Rust, or `None` for a temporary.
    pub name: Option<String>,
    pub ty: TypeId,
}
