//! Describes the body of a function. For now only its signature is described.

mod macro_call;
mod refuse;

pub use macro_call::MacroCall;
pub use refuse::refuse_types;

use crate::item::Context;
use crate::names::hidden;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Block, Ident, Signature, Type};

/// A function to describe.
#[allow(dead_code)]
pub struct Source<'a> {
    pub context: &'a Context,
    pub signature: &'a Signature,
    /// The result type, as a body can write it.
    pub result: Type,
    pub block: &'a Block,
    pub inline: bool,
    pub track_caller: bool,
    pub builtin: Option<&'a TokenStream>,
    /// The type that shares a free function's name.
    pub twin: Option<&'a Ident>,
}

/// The variable that holds the slot of a parameter.
pub fn parameter_slot(index: usize) -> Ident {
    hidden(format_args!("parameter{index}"))
}

pub fn describe(source: &Source<'_>) -> TokenStream {
    let root = source.context.root;
    quote!(move |_: &mut dyn #root::Sink| {})
}
