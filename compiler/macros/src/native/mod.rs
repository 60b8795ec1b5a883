//! The changes to what rustc compiles: inlining, hidden comparisons, and exact versions of methods.

mod hide;
mod route;
mod slices;

pub use route::is_unspecified;
pub use slices::twin;

use crate::body::MacroCall;
use crate::invocation::INVOCATION;
use crate::item::{Context, Marks};
use crate::names::Root;
use crate::origin;
use isokern_syntax::Author;
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{AttrStyle, Attribute, Block, Expr, Ident, MacroDelimiter, Meta, MetaList, Signature};

/// Adjusts a function, and gives any errors.
pub fn adjust(
    context: &Context,
    marks: &Marks,
    attributes: &mut Vec<Attribute>,
    signature: &Signature,
    body: &mut Block,
) -> TokenStream {
    if context.model {
        return TokenStream::new();
    }
    force_inlining(attributes);
    InlineClosures(context.root).visit_block_mut(body);
    if marks.builtin.is_some() {
        return TokenStream::new();
    }
    // isokern's own functions hide what they must by hand, so that they simplify for a constant argument.
    let is_users = context.author != Author::Isokern && !marks.host_only;
    if is_users && (INVOCATION.optimises || is_compiled_by_callers(context, attributes, signature))
    {
        hide::hide(context.root, signature, body);
    }
    route::route(context, signature, body)
}

/// A generic or an inlined function gets the settings of the crate that uses it.
fn is_compiled_by_callers(
    context: &Context,
    attributes: &[Attribute],
    signature: &Signature,
) -> bool {
    struct HasImplTrait(bool);

    impl Visit<'_> for HasImplTrait {
        fn visit_type_impl_trait(&mut self, _: &syn::TypeImplTrait) {
            self.0 = true;
        }
    }

    let (mut has_impl_trait, generics) = (HasImplTrait(false), &signature.generics);
    has_impl_trait.visit_signature(signature);
    let is_generic = context.generic
        || !context.bounds.is_empty()
        || generics.params.len() > generics.lifetimes().count()
        || has_impl_trait.0;
    is_generic
        || !INVOCATION.has_debug_assertions
        || attributes.iter().any(|it| it.path().is_ident("inline"))
}

/// Changes the arguments of a macro that device code may use.
fn adjust_macro(call: &mut syn::Macro, adjust: impl FnOnce(&mut MacroCall)) {
    let Ok(mut parsed) = MacroCall::parse(call) else { return };
    let written = parsed.to_token_stream().to_string();
    adjust(&mut parsed);
    let adjusted = parsed.with_message_of(call).into_token_stream();
    if adjusted.to_string() != written {
        call.tokens = adjusted;
        // Another `assert!` is refused, and should not first fail to take the message.
        if call.path.is_ident("assert") {
            let name = &call.path;
            call.path = syn::parse_quote_spanned!(name.span()=> ::core::#name);
        }
    }
}

/// Code that is not inlined into a kernel is compiled for the oldest processors, and runs many
/// times slower.
fn force_inlining(attributes: &mut Vec<Attribute>) {
    attributes.retain(|it| !matches!(&it.meta, Meta::Path(path) if path.is_ident("inline")));
    if !attributes.iter().any(|attribute| attribute.path().is_ident("inline")) {
        let meta = Meta::List(MetaList {
            path: Ident::new("cfg_attr", Span::call_site()).into(),
            delimiter: MacroDelimiter::Paren(Default::default()),
            tokens: origin::lex("not(debug_assertions), inline(always)"),
        });
        let (pound_token, bracket_token) = Default::default();
        attributes.push(Attribute { pound_token, style: AttrStyle::Outer, bracket_token, meta });
    }
}

/// Reaches nested functions and closures. Only a closure that is an argument may have an attribute, so
/// one that `let` binds is made an argument.
struct InlineClosures(Root);

impl InlineClosures {
    fn arguments<'a>(arguments: impl IntoIterator<Item = &'a mut Expr>) {
        for argument in arguments {
            if let Expr::Closure(closure) = argument {
                force_inlining(&mut closure.attrs);
            }
        }
    }
}

impl VisitMut for InlineClosures {
    fn visit_expr_call_mut(&mut self, call: &mut syn::ExprCall) {
        Self::arguments(&mut call.args);
        visit_mut::visit_expr_call_mut(self, call);
    }

    fn visit_expr_method_call_mut(&mut self, call: &mut syn::ExprMethodCall) {
        Self::arguments(&mut call.args);
        visit_mut::visit_expr_method_call_mut(self, call);
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        if let (syn::Pat::Ident(_), Some(init)) = (&local.pat, &mut local.init)
            && let closure @ Expr::Closure(_) = &mut *init.expr
        {
            let root = self.0;
            *closure = syn::parse_quote!(#root::exact::same(#closure));
        }
        visit_mut::visit_local_mut(self, local);
    }

    fn visit_item_mut(&mut self, item: &mut syn::Item) {
        if let syn::Item::Fn(function) = item {
            force_inlining(&mut function.attrs);
            self.visit_block_mut(&mut function.block);
        }
    }
}
