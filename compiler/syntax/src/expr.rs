use crate::{Constructor, Label, Parameter, Pattern, SlotId, TypeRef, VariableId};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Expr {
    pub line: u32,
    pub kind: ExprKind,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum ExprKind {
    /// A number whose type is `Inferred` is the operand of a cast, which decides it.
    Literal(Literal, TypeRef),
    /// A string, which can only become the message of a panic.
    Text(String),
    Variable(VariableId),
    /// Anything that the host evaluates when the kernel is compiled, with a name for it.
    Constant(SlotId, String),
    /// A function used as a value.
    Function(SlotId),
    /// An index into [`Function::closures`](crate::Function::closures).
    Closure(usize),

    Tuple(Vec<Expr>),
    Array(Vec<Expr>, TypeRef),
    /// `[value; N]`, with the type of the array.
    Repeat(Box<Expr>, SlotId),
    /// A struct or a variant. Tuple fields are named `0`, `1`, …
    Build {
        ty: SlotId,
        constructor: Constructor,
        fields: Vec<(String, Expr)>,
        rest: Option<Box<Expr>>,
    },
    Range {
        start: Option<Box<Expr>>,
        end: Option<Box<Expr>>,
        inclusive: bool,
    },

    Field(Box<Expr>, String),
    /// The slot tells whether the base, behind at most one reference, implements `Index` itself.
    Index(Box<Expr>, Box<Expr>, Option<SlotId>),
    Deref(Box<Expr>),
    Borrow {
        mutable: bool,
        place: Box<Expr>,
    },

    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Cast(Box<Expr>, TypeRef),
    Assign(Box<Expr>, Box<Expr>),
    /// `place op= value`, with the types of operands that may be type parameters.
    Update(BinaryOp, Box<Expr>, Box<Expr>, Vec<SlotId>),

    /// The first argument of a method is its receiver, still to be borrowed or dereferenced.
    Call {
        callee: SlotId,
        method: Option<Receiver>,
        arguments: Vec<Expr>,
    },
    /// Calls a closure, or a function held in a value. A slot may tell whether it is `FnMut`.
    CallValue(Box<Expr>, Vec<Expr>, Option<SlotId>),

    Block {
        label: Option<Label>,
        statements: Vec<Statement>,
        tail: Option<Box<Expr>>,
    },
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Option<Box<Expr>>,
    },
    /// `let` in a condition.
    Let(Pattern, Box<Expr>),
    Match(Box<Expr>, Vec<Arm>),
    /// `loop`, or `while` if it has a condition.
    Loop {
        label: Label,
        condition: Option<Box<Expr>>,
        body: Box<Expr>,
    },
    For {
        label: Label,
        pattern: Pattern,
        items: Box<Expr>,
        body: Box<Expr>,
    },
    Break(Label, Option<Box<Expr>>),
    Continue(Label),
    Return(Option<Box<Expr>>),
    Try(Box<Expr>),

    /// Fails the launch unless the condition is there and holds. Only then are the values of the
    /// message evaluated.
    Assert {
        condition: Option<Box<Expr>>,
        values: Vec<Expr>,
        pieces: Vec<Piece>,
    },
    /// A body that devices must not run, with the reason.
    Refused(String),
    /// Evaluates the values in order, and then prints the pieces.
    Print(Vec<Expr>, Vec<Piece>),
}

/// Whether rustc saw the type of a receiver, and so its own methods, or only a type parameter.
#[derive(Debug, Serialize, Deserialize)]
pub enum Receiver {
    Concrete,
    Asked {
        is_concrete: SlotId,
        /// The name of a bound that may be an unmarked trait with a method of this name.
        doubted_bound: Option<String>,
    },
    /// The call is in a model, and has no native form.
    Modelled,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Literal {
    Bool(bool),
    Integer(u64),
    /// In decimal, since rounding depends on the type.
    Float(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Statement {
    Let {
        pattern: Pattern,
        ty: TypeRef,
        value: Option<Box<Expr>>,
        otherwise: Option<Box<Expr>>,
        line: u32,
    },
    Expr(Expr),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Expr,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Closure {
    pub moves: bool,
    /// The variables from outside that it names.
    pub captures: Vec<VariableId>,
    /// Places in those, by their fields, each with a slot that tells whether its type is `Copy`.
    pub copies: Vec<(VariableId, Vec<String>, SlotId)>,
    pub parameters: Vec<Parameter>,
    pub result: TypeRef,
    pub body: Expr,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Piece {
    Text(String),
    Value {
        /// An index into the values.
        position: usize,
        /// The placeholder, without its braces.
        written: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnaryOp {
    Neg,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }

    /// The trait of `core` that overloads it.
    pub fn trait_name(self) -> String {
        match self {
            Self::Eq | Self::Ne => "PartialEq".into(),
            Self::Lt | Self::Le | Self::Gt | Self::Ge => "PartialOrd".into(),
            arithmetic => format!("{arithmetic:?}"),
        }
    }

    /// The method of that trait.
    pub fn method_name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
