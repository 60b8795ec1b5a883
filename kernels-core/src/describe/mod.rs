//! How `#[gpu_hd]` asks rustc for types, constants and callees, on stable Rust.
//!
//! Beside each function the attribute writes a *probe*: a function with the same parameters that
//! is never called, and whose result type can [`Describe`] the original. The description holds a
//! dead copy of the body, in which [slots](Slot) catch the types that rustc infers and each call
//! goes to the callee's probe. The copy ends in a tuple of its slots, and the code generator reads
//! the [facts](Fact) from that tuple's type alone.
//!
//! rustc checks a copy again whenever an edit moves it, so what [`copy`] offers is chosen to be
//! quick to check: free functions without type annotations, and no value that outlives the copy.

#![allow(missing_docs, reason = "only the attributes and the code generator use these items")]

mod builtin;
mod call;
mod constant;
mod fact;
mod operator;
mod outline;
mod question;
mod rival;
mod slot;

pub use builtin::{Adaptor, Atomic, Builtin, FoldStep, Numeric, ThreadOp, UnaryOp, Way};
pub use call::{Closure, Describe, Forwarded, Mirrored, Named, Never, Opaque, Probe};
pub use fact::{CoreType, Description, Fact, Function, Home, Method, Sink};
pub use operator::{AnyType, Operator, op, same_function};
pub use outline::{
    Derived, Example, Examples, Outline, Primitive, RangeKind, Shape, Split, Type, Variant,
};
pub use outline::{PrivateField, example, example_in};
pub use question::Concrete;
pub use rival::{Before, NoRival, decoys};
pub use slot::Slot;
pub(crate) use slot::conjure;

/// The traits whose methods choose, by autoref, the most that is known of a slot.
pub mod lookup {
    pub use super::operator::{NoOffer as _, Offered as _, Unmarked as _};
    pub use super::question::{
        HasDeref as _, HasDestructor as _, IsConcrete as _, IsCopy as _, IsFnMut as _,
        Otherwise as _,
    };
    pub use super::question::{IndexesBorrowed as _, IndexesBorrowedMutably as _};
    pub use super::question::{IndexesOtherwise as _, IndexesReference as _, IndexesValue as _};
    pub use super::slot::{KnownByIdentity as _, KnownFully as _, KnownInOutline as _};
}

/// The macros that the code generator knows the meaning of, other than `panic!`.
pub mod macros {
    pub use crate::device_println;
    pub use core::{assert, assert_eq, assert_ne, debug_assert, debug_assert_eq, debug_assert_ne};
    pub use core::{cfg, line, matches, todo, unimplemented, unreachable};
}

/// The derives that the code generator knows the meaning of.
pub mod derives {
    pub use core::prelude::v1::{Clone, Copy, Default, Eq, Ord, PartialEq, PartialOrd};
}

/// What the dead copy of a function imports, by names that its author would not choose.
pub mod copy {
    pub use super::call::copy::*;
    pub use super::constant::{constant as __constant, like as __like};
    pub use super::constant::{show as __show, variant as __variant};
    pub use super::decoys::__Advice as _;
    pub use super::fact::{describe as __describe, describe_here as __describe_here};
    pub use super::fact::{found as __found, unfound as __unfound};
    pub use super::lookup::*;
    pub use super::operator::{op as __op, propagation as __propagation};
    pub use super::rival::{earlier as __earlier, no_rivals as __no_rivals};
    pub use super::same_function as __same_function;
    pub use super::slot::{Primitives as __Primitives, subject as __subject};
    pub use super::slot::{Slot as __Slot, any as __any, built as __built, is as __is};
    pub use super::slot::{note as __note, place as __place};
    pub use super::{Describe as __Describe, Description as __Description, Probe as __Probe};
    pub use crate::models::traits::*;

    pub type __Text = &'static str;
}
