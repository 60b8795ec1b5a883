//! The tables of what each pipeline reads and writes. Input is checked against them.

use std::fmt;

/// One array or setting of a pipeline.
#[derive(Debug)]
pub struct Field {
    pub(crate) name: &'static str,
    pub(crate) element: &'static str,
    pub(crate) axes: &'static [Axis],
    pub(crate) absent: Absent,
    pub(crate) meaning: &'static str,
}

/// A length, plus `extra`. It is a number, or a name that stands for the same in all arrays.
#[derive(Debug)]
pub(crate) struct Axis {
    pub len: &'static str,
    pub extra: usize,
}

/// What happens if the input lacks a field.
#[derive(Debug)]
pub(crate) enum Absent {
    Refused,
    /// It has these elements, over and over.
    Is(&'static [f64]),
    /// It is the first number, or the second if that switch is on.
    Switched(&'static str, [f32; 2]),
    /// The pipeline sees to it, as this says.
    Optional(&'static str),
}

/// A table of [`Field`]s: each has a name, a type, a shape unless it is one number, what it is if it
/// is [`Absent`], and its meaning.
macro_rules! fields {
    ($(
        $name:ident: $element:ident $([$($len:tt $(+ $extra:literal)?),*])? $(= $absent:expr)?,
        $meaning:literal;
    )*) => {{
        use $crate::field::{Absent::*, Field};
        &[$(Field {
            name: stringify!($name),
            element: stringify!($element),
            axes: &[$($($crate::field::Axis { len: stringify!($len), extra: 0 $(+ $extra)? }),*)?],
            absent: $crate::field::fields!(@first $($absent,)? Refused),
            meaning: $meaning,
        }),*]
    }};
    (@first $first:expr $(, $other:expr)?) => { $first };
}

pub(crate) use fields;

impl Field {
    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The type of its elements, as Rust spells it. A switch is a `bool`.
    pub fn type_name(&self) -> &'static str {
        self.element
    }

    /// Whether it is one number.
    pub fn is_scalar(&self) -> bool {
        self.axes.is_empty()
    }

    /// The length of each axis, such as `5` or `tracks + 1`.
    pub fn shape(&self) -> Vec<String> {
        self.axes.iter().map(Axis::to_string).collect()
    }

    /// What stands in for it, or when it is needed. `None` if it always is.
    pub fn default(&self) -> Option<String> {
        let number = |number: &f64| (*number as f32).to_string();
        Some(match self.absent {
            Absent::Refused => return None,
            Absent::Is(numbers) => numbers.iter().map(number).collect::<Vec<_>>().join(", "),
            Absent::Switched(_, [off, on]) if off == on => off.to_string(),
            Absent::Switched(switch, [off, on]) => format!("{off}; {on} with {switch}"),
            Absent::Optional(text) => text.to_owned(),
        })
    }

    /// What it holds, in a line.
    pub fn meaning(&self) -> &'static str {
        self.meaning
    }
}

impl Axis {
    pub fn fixed(&self) -> Option<usize> {
        self.len.parse().ok()
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.extra {
            0 => f.write_str(self.len),
            extra => write!(f, "{} + {extra}", self.len),
        }
    }
}
