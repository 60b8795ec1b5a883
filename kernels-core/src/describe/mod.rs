//! How `#[gpu_hd]` asks rustc for types, constants and callees, on stable Rust.
//!
//! Beside each function the attribute writes a *probe*: a function with the same parameters that
//! is never called. Its body holds a dead copy of the original in which [slots](Slot) catch the
//! types that rustc infers, and each call goes to the callee's probe. The probe's result type
//! carries a closure without data, which hands the syntax tree and those facts to a [`Sink`].

#![allow(missing_docs, reason = "only the attributes and the code generator use these items")]

mod builtin;
mod call;
mod fact;
mod operator;
mod outline;
mod slot;

pub use builtin::{Adaptor, Atomic, Builtin, Numeric, ThreadOp};
pub use call::{Call, Describe, Mirrored, Never, Opaque, Probe};
pub use fact::{Description, Fact, Function, Sink};
pub use operator::{Operands, Operator, Propagation, op};
pub use outline::{Derived, Outline, Primitive, RangeKind, Shape, Split, Type, Variant};
pub(crate) use slot::conjure;
pub use slot::{Constant, Receiver, Slot};

/// The traits whose methods choose, by autoref, the most that is known of a slot.
pub mod lookup {
    pub use super::operator::{NoOffer, Offered};
    pub use super::slot::{KnownByIdentity, KnownFully, KnownInOutline};
}
