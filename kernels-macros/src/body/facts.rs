//! The slots of one function, and the code that reads them.

use crate::names::{Root, hidden};
use isokern_syntax::Slot;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::Ident;

pub struct Facts {
    root: Root,
    catchers: usize,
    /// Declares the variables that catch what rustc infers.
    pub declarations: TokenStream,
    /// For each slot, an expression of type `Fact`.
    pub facts: Vec<TokenStream>,
}

impl Facts {
    pub fn new(root: Root) -> Self {
        Self { root, catchers: 0, declarations: TokenStream::new(), facts: Vec::new() }
    }

    /// A catcher for a type that the tree does not refer to.
    pub fn catcher(&mut self) -> Ident {
        self.declare("Slot")
    }

    pub fn type_in(&mut self, catcher: &Ident) -> Slot {
        let root = self.root;
        self.push(quote!(#root::Fact::Type((&&#catcher).type_in_slot())))
    }

    pub fn any_type(&mut self) -> (Slot, Ident) {
        let catcher = self.catcher();
        (self.type_in(&catcher), catcher)
    }

    pub fn primitive_type(&mut self) -> (Slot, Ident) {
        let catcher = self.catcher();
        (self.push(quote!(#catcher.primitive())), catcher)
    }

    /// With `by_name`, the fact also tells which function native code calls.
    pub fn callee(&mut self, by_name: bool) -> (Slot, Ident) {
        let catcher = self.declare("Call");
        let fact = if by_name { quote!(checked_fact) } else { quote!(fact) };
        (self.push(quote!(#catcher.#fact((&&#catcher.result).type_in_slot()))), catcher)
    }

    /// The slot of a constant expression, and the copy that stands for it.
    pub fn constant(&mut self, value: impl ToTokens) -> (Slot, TokenStream) {
        let (catcher, receiver) = (self.declare("Constant"), hidden("receiver"));
        let slot = self.push(quote!(#catcher.fact((&&#catcher.value).type_in_slot())));
        (slot, quote!(#catcher.is(|#receiver| #receiver.show(&(#value)))))
    }

    /// Offers the marked `impl` of a trait of `core` for the types in two catchers, if it has one.
    pub fn offer(&mut self, name: &str, left: impl ToTokens, right: impl ToTokens) {
        let (root, name) = (self.root, format_ident!("{name}"));
        self.push(quote!((&#root::Operands::<#root::op::#name, _, _>::of(#left, #right)).offers()));
    }

    /// The same, but rustc reports at `span` if it has none.
    pub fn require(
        &mut self,
        name: &str,
        left: &Ident,
        right: TokenStream,
        span: proc_macro2::Span,
    ) {
        let (root, name) = (self.root, format_ident!("{name}"));
        let call = quote!(#root::Operands::<#root::op::#name, _, _>::required(#left, #right));
        self.push(located_at(call, span));
    }

    /// The second catcher for a trait that has no parameter.
    pub fn no_operand(&self) -> TokenStream {
        let root = self.root;
        quote!(#root::Slot::<()>::NEW)
    }

    pub fn push(&mut self, fact: TokenStream) -> Slot {
        self.facts.push(fact);
        Slot(self.facts.len() - 1)
    }

    /// Replaces the catcher of a model's `self` by one for the type that it stands in for.
    pub fn declare_modelled(&mut self, catcher: &Ident, receiver: &syn::Receiver, ty: &syn::Type) {
        let (root, mutability) = (self.root, receiver.mutability);
        let borrow = receiver.reference.as_ref().map(|_| quote!(&#mutability));
        self.declarations.extend(quote!(let #catcher = #root::Slot::<#borrow #ty>::NEW;));
    }

    fn declare(&mut self, kind: &str) -> Ident {
        let (root, kind) = (self.root, format_ident!("{kind}"));
        let catcher = hidden(format_args!("slot{}", self.catchers));
        self.catchers += 1;
        self.declarations.extend(quote!(let #catcher = #root::#kind::NEW;));
        catcher
    }
}

/// Makes errors in generated code point at the user's.
pub fn located_at(tokens: TokenStream, span: proc_macro2::Span) -> TokenStream {
    let relocate = |mut token: proc_macro2::TokenTree| {
        if let proc_macro2::TokenTree::Group(group) = &token {
            let inner = located_at(group.stream(), span);
            token = proc_macro2::Group::new(group.delimiter(), inner).into();
        }
        token.set_span(token.span().located_at(span));
        token
    };
    tokens.into_iter().map(relocate).collect()
}
