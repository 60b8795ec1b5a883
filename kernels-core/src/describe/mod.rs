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
mod slot;

pub use builtin::{Adaptor, Atomic, Builtin, Numeric, ThreadOp};
pub use call::{Closure, Describe, Mirrored, Never, Opaque, Probe};
pub use fact::{Description, Fact, Function, Home, Method, Sink};
pub use operator::{AnyType, Operator, op, same_function};
pub use outline::{Derived, Outline, Primitive, RangeKind, Shape, Split, Type, Variant};
pub use slot::Slot;
pub(crate) use slot::conjure;

/// The traits whose methods choose, by autoref, the most that is known of a slot.
pub mod lookup {
    pub use super::operator::{NoOffer as _, Offered as _, Unmarked as _};
    pub use super::question::{HasDestructor as _, IsCopy as _, Otherwise as _};
    pub use super::slot::{KnownByIdentity as _, KnownFully as _, KnownInOutline as _};
}

/// The derives that the code generator knows the meaning of.
pub mod derives {
    pub use core::prelude::v1::{Clone, Copy, Default, Eq, Ord, PartialEq, PartialOrd};
}

/// What the dead copy of a function imports, by names that its author would not choose.
pub mod copy {
    pub use super::call::copy::*;
    pub use super::constant::{constant as __constant, show as __show};
    pub use super::fact::{describe as __describe, describe_here as __describe_here};
    pub use super::fact::{found as __found, unfound as __unfound};
    pub use super::lookup::*;
    pub use super::operator::{op as __op, propagation as __propagation};
    pub use super::slot::{Slot as __Slot, any as __any, built as __built, is as __is};
    pub use super::slot::{note as __note, place as __place};
    pub use super::{Describe as __Describe, Description as __Description, Probe as __Probe};
    pub use crate::models::traits::*;
}
