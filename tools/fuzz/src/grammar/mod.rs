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
//! | `^` | a name from `names.rs`; the same throughout a rule or a scene |
//!
//! `T` is the scalar type for which the rule is used. `U`, `I` and `F` are some number, integer
//! and float; `B`, `N` and `W` are `bool`, `usize` and `u32`. `L`, `O`, `Q` and `E` are `[T; 3]`,
//! `Option<T>`, `Pair<T>` and `Shape<T>`, the last two from `library.rs`. `M` and `P` are `[U; 3]`
//! and `Option<U>`. `R` and `V` are iterators over `T` and `U`. `S` is a statement, and `H` one
//! of a block's own code, which may hold phases. `«a¦b»` is a choice between `a` and `b`. A
//! choice or a name that starts with `?` is drawn only for programs that may be refused.
//!
//! Every loop ends. A few rules can panic, and then the launch must fail.

mod blocks;
mod captures;
mod compounds;
mod doubtful;
mod idioms;
mod iterators;
mod loops;
mod methods;
mod names;
mod overrides;
mod scalars;
mod statements;

use crate::program::Genre;
use crate::scalar::Scalar;
pub use blocks::BLOCK;
pub use doubtful::DOUBTFUL;
pub use names::pool;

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
    /// A statement that may start phases.
    Phase,
}

/// The type of an expression. The `scalar` of a statement only steers what is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    pub form: Form,
    pub scalar: Scalar,
}

impl Kind {
    pub fn fits(self, wanted: Self) -> bool {
        match (self.form, wanted.form) {
            (Form::Statement, Form::Statement | Form::Phase) | (Form::Phase, Form::Phase) => true,
            (form, other) => form == other && self.scalar == wanted.scalar,
        }
    }
}

/// Rules, and how often their group is drawn.
pub struct Group {
    pub form: Form,
    pub applies: fn(Scalar) -> bool,
    pub weight: u32,
    pub rules: &'static [&'static str],
}

pub fn groups(genre: Genre, kind: Kind) -> impl Iterator<Item = &'static Group> {
    let general = [
        scalars::GROUPS,
        compounds::GROUPS,
        iterators::GROUPS,
        statements::GROUPS,
        loops::GROUPS,
        captures::GROUPS,
        names::GROUPS,
        blocks::GROUPS,
    ];
    let all = if genre == Genre::Idiom { vec![idioms::IDIOMS] } else { general.into() };
    all.into_iter()
        .flatten()
        .filter(move |group| group.form == kind.form && (group.applies)(kind.scalar))
}

/// Items that a program declares for itself, and statements that use them.
///
/// An item that hides another function comes last.
pub struct Scene {
    /// It must hold for some integer or float.
    pub applies: fn(Scalar) -> bool,
    pub items: &'static [&'static str],
    pub uses: &'static [&'static str],
}

impl Scene {
    pub fn has_doubtful_choices(&self) -> bool {
        self.items.iter().chain(self.uses).any(|rule| rule.contains("¦?"))
    }
}

/// The scenes that must be accepted.
pub fn scenes() -> impl Iterator<Item = &'static Scene> {
    [names::SCENES, methods::SCENES, overrides::SCENES].into_iter().flatten()
}

/// Whether plain Rust fixes the result of a rule, so that a mark may not change it.
pub fn is_settled(rule: &str, scalar: Scalar) -> bool {
    let has = |words: &[&str]| words.iter().any(|word| rule.contains(word));
    let shows_a_nan = has(&["to_bits", "_le_bytes", "copysign", "total_cmp", "is_sign_"]);
    let orders_zeros = scalar.is_float() && has(&[".min(", ".max(", "::min", "::max"]);
    !(shows_a_nan || orders_zeros || has(&[".zip(", ".sort"]))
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
