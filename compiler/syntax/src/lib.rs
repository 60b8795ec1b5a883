//! The syntax tree that isokern's attributes write and its code generator reads.
//!
//! Names are resolved and macros expanded. The tree holds no types: where one cannot be worked out
//! from the operands, a [`SlotId`] refers to what rustc inferred.
//!
//! This crate is internal, and its encoding is never stored. Programs use the `isokern` crate.

#![allow(missing_docs, reason = "most nodes are named after the Rust syntax that they stand for")]

mod expr;
mod pattern;

pub use expr::{
    Arm, BinaryOp, Closure, Expr, ExprKind, Literal, Piece, Receiver, Statement, UnaryOp,
};
mod walk;

pub use pattern::{BindingMode, Fields, Pattern, Value};

use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub line: u32,
    pub author: Author,
    pub inline: bool,
    /// Its checks are reported at the line that calls it.
    pub track_caller: bool,
    /// Whether its crate is built with overflow checks. A model of one of `core`'s methods has
    /// `None`: its operators wrap, and it can ask what its caller does.
    pub checks_overflow: Option<bool>,
    /// Those of its closures too.
    pub variables: Vec<Variable>,
    pub closures: Vec<Closure>,
    pub parameters: Vec<Parameter>,
    pub result: TypeRef,
    pub body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Author {
    User,
    /// The function is part of `isokern-core`.
    Isokern,
    /// `#[kernel]` wrote it, to call the user's.
    Attribute,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Parameter {
    pub pattern: Pattern,
    pub ty: TypeRef,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub mutable: bool,
    /// In a pattern, the name may be that of a constant. This slot then holds the constant.
    pub constant: Option<SlotId>,
}

/// The path of a struct or a variant, or with an empty name a tuple.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Constructor {
    pub name: String,
    pub variant: VariantRef,
}

/// How to tell which variant a path names. An import can give one the name of another.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum VariantRef {
    /// The path cannot be an import.
    ByName,
    /// Otherwise this slot holds a test for it.
    Tested(SlotId),
}

/// An index into [`Function::variables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct VariableId(pub usize);

/// An index into the facts that come with a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SlotId(pub usize);

/// Names a loop or a labelled block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Label(pub usize);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TypeRef {
    SlotId(SlotId),
    /// A primitive that no name in scope can hide, such as the suffix of a literal.
    Primitive(String),
    /// These three are made only of each other and of the names of primitives.
    Reference {
        mutable: bool,
        target: Box<TypeRef>,
    },
    Slice(Box<TypeRef>),
    Array(Box<TypeRef>, u64),
    /// Whatever the value turns out to be.
    Inferred,
    /// For a number: that of the parameter which it is passed to, or of the other operand.
    Expected,
}

impl Function {
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("a tree of plain data can be written to memory")
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }
}
