use super::{CheckId, Expr, FunctionId, LocalId, Place};
use crate::Location;

/// Names a [`Statement::Loop`] or [`Statement::Scope`] within its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// The value is complete before any of the place is overwritten.
    Assign(Place, Expr),
    Call {
        result: Option<LocalId>,
        function: FunctionId,
        arguments: Vec<Expr>,
    },
    If {
        condition: Expr,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    /// Repeats until something leaves it.
    Loop(Label, Vec<Statement>),
    /// Runs once; a `Break` skips the rest of it.
    Scope(Label, Vec<Statement>),
    Break(Label),
    Continue(Label),
    Return(Option<Expr>),
    /// If the condition is false, the launch fails and this unit does nothing more: every
    /// function up to the entry returns, and so do the block's other threads once they reach the
    /// end of the phase. The list holds the bits, as `u64`, of the values in the check's message,
    /// which are evaluated only then.
    Check(Expr, CheckId, Vec<Expr>),
    /// Calls `body(environment, i)` for each `u64` i below `count`, spread over the block's
    /// threads, and then waits for them all. Phases do not nest.
    Phase {
        count: Expr,
        body: FunctionId,
        environment: Expr,
        /// Fails the compilation at this place if the body writes to private memory that it does
        /// not own, of which each thread has a copy.
        location: Location,
    },
    /// A relaxed atomic update of a 32-bit or 64-bit integer in global or shared memory.
    Atomic {
        op: AtomicOp,
        pointer: Expr,
        value: Expr,
        /// Receives what was there before.
        previous: Option<LocalId>,
        location: Location,
    },
    /// Writes to the program's standard output.
    Print(Vec<Piece>),
    /// Waits for the block's threads, and for what they wrote.
    Barrier {
        /// Whether the block then ends if a check has failed in a `Steps` or a `Once`. In a
        /// [thread's](super::Unit::Thread) kernel, any barrier ends it after any failure.
        heeds_failures: bool,
    },
    /// Learns something that differs from thread to thread.
    Thread {
        op: ThreadOp,
        result: LocalId,
    },

    // Only the passes make the rest, and only in the function that runs a block.
    /// A phase with its body in place, and without its wait. A failed check ends its thread's steps.
    Steps {
        index: LocalId,
        count: Expr,
        body: Vec<Statement>,
        /// The most steps that one thread has, if they should be unrolled.
        rounds: Option<u64>,
    },
    /// Runs on the block's first thread alone. A failed check ends it.
    Once(Vec<Statement>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum ThreadOp {
    /// A `u32`, as are `Count` and `WarpSize`.
    Index,
    Count,
    WarpSize,
    /// Whether the kernel is printed as serial. The first pass answers it.
    IsAlone,
    /// Whether the warp functions are the hardware's. The first pass answers it.
    HasWarps,
    /// The `u32` or `u64` that another lane of the warp passes. That lane, a `u32`, exists.
    Shuffle {
        value: Expr,
        lane: Expr,
    },
    /// A `u64` with one bit for each lane of the warp that passes `true`.
    Ballot(Expr),
    /// Given a pointer to a private struct of one array, a pointer to the element that belongs to
    /// the current step of a phase. The step may write to it.
    OwnSlot(Expr),
    /// The same pointer to private memory. A step may write to its thread's copy through it.
    OwnCopy(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub enum AtomicOp {
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
    Swap,
    /// Stores the value only if this one is there.
    CompareSwap(Expr),
}

impl AtomicOp {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Add => "add",
            Self::Min => "min",
            Self::Max => "max",
            Self::And => "and",
            Self::Or => "or",
            Self::Xor => "xor",
            Self::Swap => "swap",
            Self::CompareSwap(_) => "compare_swap",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    /// The user's text, with any characters in it.
    Text(String),
    /// `true` or `false`, or an integer in decimal.
    Value(Expr),
    /// An integer in decimal, or nothing for 0.
    Digits(Expr),
    /// The text that starts at this `u32` in `Spelling::texts`.
    Spelled(Expr),
}
