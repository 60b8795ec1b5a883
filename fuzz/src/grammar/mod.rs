//! The programs that can be drawn, as Rust with holes.
//!
//! A hole is a sigil and a letter. These are the sigils:
//!
//! | Sigil | Stands for |
//! |---|---|
//! | `#` | any code of the letter's kind |
//! | `~` | such code that changes no variable, for where a borrow is alive |
//! | `@` | one of the program's variables, to assign to or to shadow; the same throughout a rule |
//! | `$` | the name of the type |
//! | `` ` `` | a literal |
//!
//! `T` is the scalar type for which the rule is used. `U`, `I` and `F` are some number, integer
//! and float; `B`, `N` and `W` are `bool`, `usize` and `u32`. `L`, `O`, `Q` and `E` are `[T; 3]`,
//! `Option<T>`, `Pair<T>` and `Shape<T>`, the last two from `library.rs`. `M` and `P` are `[U; 3]`
//! and `Option<U>`. `R` and `V` are iterators over `T` and `U`. `S` is a statement.
//!
//! Every loop ends. A few rules can panic, and then the launch must fail.

mod compounds;
mod iterators;
mod scalars;
mod statements;

use crate::scalar::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Scalar,
    List,
    Option,
    Pair,
    Shape,
    /// Any iterator that ends and borrows no variable.
    Items,
    Statement,
}

/// The type of an expression. The `scalar` of a statement only steers what is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    pub form: Form,
    pub scalar: Scalar,
}

impl Kind {
    pub fn fits(self, wanted: Self) -> bool {
        self.form == wanted.form && (self.form == Form::Statement || self.scalar == wanted.scalar)
    }
}

/// Rules, and how often their group is drawn.
pub struct Group {
    pub form: Form,
    pub applies: fn(Scalar) -> bool,
    pub weight: u32,
    pub rules: &'static [&'static str],
}

pub fn groups(kind: Kind) -> impl Iterator<Item = &'static Group> {
    let all = [scalars::GROUPS, compounds::GROUPS, iterators::GROUPS, statements::GROUPS]
        .into_iter()
        .flatten();
    all.filter(move |group| group.form == kind.form && (group.applies)(kind.scalar))
}

fn any(_: Scalar) -> bool {
    true
}

fn number(scalar: Scalar) -> bool {
    scalar != Scalar::Bool
}

fn integer(scalar: Scalar) -> bool {
    scalar.is_signed() || scalar.is_unsigned()
}
