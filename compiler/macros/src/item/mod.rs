//! Takes a marked item apart into its functions.

mod deref;
mod function;
mod implementation;
mod mirror;
mod module;
mod operator;
mod options;
mod probe;
mod stand_ins;
mod traits;

pub use function::{expand as free_function, expand_with_twin as kernel_function};
pub use options::{Context, Marks};
pub use probe::{erase, silence};

use crate::grouping::ShowParentheses;
use crate::names::Root;
use proc_macro2::TokenStream;
use syn::visit_mut::VisitMut;
use syn::{Error, Item, Result};

pub fn host_and_device(root: Root, options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    expand(&Context::parse(root, options, &["unsized_self"])?, item)
}

pub fn device(root: Root, options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    expand(&Context::parse(root, options, &["unsized_self", "inline"])?, item)
}

/// For the `impl` that `#[kernel]` writes.
pub fn kernel_impl(root: Root, item: TokenStream) -> Result<TokenStream> {
    expand(&Context { author: isokern_syntax::Author::Attribute, ..Context::new(root) }, item)
}

pub fn model(options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let context = Context::parse(Root::Core, options, &["of"])?;
    expand(&Context { model: true, unsized_self: true, ..context }, item)
}

fn expand(context: &Context, item: TokenStream) -> Result<TokenStream> {
    let mut item = match syn::parse2(item)? {
        Item::Mod(inline) if context.inline.is_some() || context.unsized_self => {
            let remedy = "a module's mark takes no options; mark the items that need them";
            return Err(Error::new_spanned(inline.ident, remedy));
        }
        Item::Mod(inline) => return Ok(module::expand(context.root, inline)),
        item => item,
    };
    ShowParentheses.visit_item_mut(&mut item);
    match item {
        Item::Fn(function) => Ok(function::expand(context, function)),
        Item::Impl(block) => Ok(implementation::expand(context, block)),
        Item::Trait(definition) => Ok(traits::expand(context, definition)),
        item @ (Item::Struct(_) | Item::Enum(_)) => Err(Error::new_spanned(
            item,
            "a struct or an enum takes `#[derive(DeviceType)]` in place of this attribute",
        )),
        item => Err(Error::new_spanned(
            item,
            "this attribute goes on a function, an `impl`, a trait or a module; constants need none",
        )),
    }
}
