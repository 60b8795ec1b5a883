//! The functions that order their operands, and natively stay `core`'s own.

#[derive(Clone, Copy, PartialEq)]
pub enum Orders {
    Comparison,
    Membership,
    Emptiness,
    Choice,
    Clamp,
}

pub fn orders(name: &str) -> Option<Orders> {
    match name {
        "lt" | "le" | "gt" | "ge" | "partial_cmp" => Some(Orders::Comparison),
        "contains" => Some(Orders::Membership),
        "is_empty" => Some(Orders::Emptiness),
        "min" | "max" => Some(Orders::Choice),
        "clamp" => Some(Orders::Clamp),
        _ => None,
    }
}

impl Orders {
    /// With the receiver.
    pub fn parameters(self) -> usize {
        match self {
            Self::Emptiness => 1,
            Self::Comparison | Self::Membership | Self::Choice => 2,
            Self::Clamp => 3,
        }
    }
}
