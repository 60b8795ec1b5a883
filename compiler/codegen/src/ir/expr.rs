use super::{ConstantId, LocalId, Scalar, TypeId};
pub use isokern_core::__private::UnaryOp;

/// A value computed without effects. Every operation means what it does in a Rust release build.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// The bits of a scalar, zero-extended.
    Literal(Scalar, u64),
    /// All zero bytes. Its pointers are null, in any address space, and are never followed.
    Zero(TypeId),
    Read(Place),
    Address(Place),
    /// A pointer moved on by a `u64` count of elements.
    Offset(Box<Expr>, Box<Expr>),
    /// A struct from its fields, or an array from its elements.
    Compose(TypeId, Vec<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `a * b + c` on floats, rounded once.
    MulAdd(Box<[Expr; 3]>),
    /// Rust's `as`, from any scalar to a number. From a float it saturates, and NaN gives 0.
    Cast(Scalar, Box<Expr>),
    /// The same bits, between a float and the unsigned integer of its size.
    Bitcast(Scalar, Box<Expr>),
    /// Condition, value if true, value if false. Only the chosen value is evaluated.
    Select(Box<[Expr; 3]>),
}

/// Both operands have one scalar type, except that a shift's amount is any integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    /// Wraps on integers, as do `Subtract` and `Multiply`.
    Add,
    Subtract,
    Multiply,
    /// The upper 64 bits of the product of two `u64`.
    MultiplyHigh,
    /// On integers, a check has ruled out a zero divisor and overflow, as it has for `Remainder`.
    Divide,
    /// On floats this is C's `fmod`.
    Remainder,
    /// On `bool` and integers, as are `Or` and `Xor`. Both operands are evaluated.
    And,
    Or,
    Xor,
    /// The amount is taken modulo the width, as it is for `ShiftRight`.
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        self.opposite().is_some()
    }

    /// The comparison that holds between two integers exactly when this one does not.
    pub fn opposite(self) -> Option<Self> {
        let pairs = [
            (Self::Equal, Self::NotEqual),
            (Self::Less, Self::GreaterEqual),
            (Self::Greater, Self::LessEqual),
        ];
        pairs.into_iter().find_map(|(a, b)| (self == a).then_some(b).or((self == b).then_some(a)))
    }
}

/// Somewhere that holds a value.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub root: Root,
    pub path: Vec<Projection>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Root {
    Local(LocalId),
    Constant(ConstantId),
    /// What a pointer points to.
    Pointee(Box<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Projection {
    Field(usize),
    /// An element of an array, by a `u64` that is in range. The place one past the end may have
    /// its address taken.
    Element(Expr),
}
