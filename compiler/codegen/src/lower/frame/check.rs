//! Builds checks, and what they say when they fail.

use super::Frame;
use crate::ir::{Expr, Scalar, Statement};
use crate::lower::{Flow, Stop};
use crate::message::Style;
use crate::{Message, Status};
use isokern_syntax::Author;

/// A message with the values for its gaps.
#[derive(Default)]
pub struct Complaint {
    message: Message,
    values: Vec<Expr>,
}

impl Complaint {
    /// Each placeholder in `template` shows the next of `counts`, which are `u64`.
    pub fn of(template: &str, counts: impl IntoIterator<Item = Expr>) -> Self {
        let (mut complaint, mut parts) = (Self::default(), template.split(['{', '}']));
        for count in counts {
            complaint.push_text(parts.next().unwrap_or_default());
            let written = parts.next().unwrap_or_default();
            complaint.push_value(written, Style::default(), Scalar::U64, count);
        }
        parts.for_each(|text| complaint.push_text(text));
        complaint
    }

    pub fn push_text(&mut self, text: &str) {
        self.message.push_text(text);
    }

    /// How many more values the status can hold.
    pub fn room(&self) -> usize {
        Status::MAX_VALUES - self.values.len()
    }

    pub fn push_value(&mut self, written: &str, style: Style, scalar: Scalar, value: Expr) {
        let widened = |value| Expr::Cast(Scalar::U64, Box::new(value));
        self.message.push_gap(written, scalar, style);
        self.values.push(match scalar {
            Scalar::U64 => value,
            Scalar::F64 => Expr::Bitcast(Scalar::U64, Box::new(value)),
            Scalar::F32 => widened(Expr::Bitcast(Scalar::U32, Box::new(value))),
            _ => widened(value),
        });
    }
}

impl Frame<'_> {
    pub fn check(&mut self, condition: Expr, message: &str) {
        self.check_with(condition, Complaint { message: message.into(), values: Vec::new() });
    }

    pub fn check_with(&mut self, condition: Expr, Complaint { message, values }: Complaint) {
        if condition != Expr::TRUE {
            let location = self.location();
            let check = self.compiler.check(message, location);
            if self.author == Author::Isokern {
                self.compiler.own_checks.insert(check);
            }
            self.body.push(Statement::Check(condition, check, values));
        }
    }

    /// Lowers what is built into the generator, whose checks are isokern's own.
    pub fn as_isokern<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.author, Author::Isokern);
        let lowered = lower(self);
        self.author = outer;
        lowered
    }

    pub fn fail<T>(&mut self, message: &str) -> Flow<T> {
        self.check(Expr::FALSE, message);
        Err(Stop::Diverged)
    }

    /// Where a value is used of which none can exist.
    pub fn unreachable<T>(&mut self) -> Flow<T> {
        self.fail("internal error: entered unreachable code")
    }
}
