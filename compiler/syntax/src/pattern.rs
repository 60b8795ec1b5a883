use crate::{Constructor, Literal, SlotId, VariableId};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub enum Pattern {
    Wild,
    /// `name`, `ref name` or `name @ pattern`.
    Bind(VariableId, BindingMode, Option<Box<Pattern>>),
    Value(Value),
    Range {
        start: Option<Value>,
        end: Option<Value>,
        inclusive: bool,
    },
    /// `&pattern` or `&mut pattern`.
    Reference(Box<Pattern>),
    Data(Constructor, Fields),
    /// `middle` is there if the pattern has `..`, and is what that part is bound to.
    Slice {
        front: Vec<Pattern>,
        middle: Option<Box<Pattern>>,
        back: Vec<Pattern>,
    },
    Or(Vec<Pattern>),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Fields {
    Named(Vec<(String, Pattern)>),
    /// The fields before and after a `..`.
    Ordered {
        front: Vec<Pattern>,
        back: Vec<Pattern>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Value {
    Literal { negative: bool, literal: Literal },
    Constant(SlotId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BindingMode {
    /// By value, unless the pattern has looked through a reference.
    Default,
    Reference {
        mutable: bool,
    },
}
