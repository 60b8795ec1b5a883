//! The slots of one function, and the tuple in which the copy hands them over.

use crate::names::hidden;
use crate::origin::{self, format_ident, quote};
use isokern_syntax::{Expr, ExprKind, Slot, VariableId};
use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Ident;

/// The longest tuple that can stand for facts.
const MAX_TUPLE: usize = 16;

/// An expression of type `Slot`, in which rustc leaves a type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Catcher {
    Variable(usize),
    ResultOfCall(usize),
    /// What a call of `try_from` makes.
    Converted(usize),
    ValueOfConstant(usize),
    /// The second operand of a trait that has only one.
    Unit,
}

impl ToTokens for Catcher {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match *self {
            Self::Variable(index) => variable(index).to_tokens(tokens),
            Self::ResultOfCall(index) => tokens.extend(member(index, quote!(result))),
            Self::Converted(index) => tokens.extend(member(index, quote!(result.converted()))),
            Self::ValueOfConstant(index) => tokens.extend(member(index, quote!(value))),
            Self::Unit => tokens.extend(quote!(__found(()))),
        }
    }
}

fn variable(index: usize) -> Ident {
    hidden(format_args!("slot{index}"))
}

fn member(index: usize, name: TokenStream) -> TokenStream {
    let variable = variable(index);
    quote!(#variable.#name)
}

/// Catches a callee.
#[derive(Clone, Copy)]
pub struct Call(usize);

impl Call {
    pub fn result(self) -> Catcher {
        Catcher::ResultOfCall(self.0)
    }

    pub fn converted(self) -> Catcher {
        Catcher::Converted(self.0)
    }
}

impl ToTokens for Call {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        variable(self.0).to_tokens(tokens);
    }
}

/// A variable, and the fields that lead from it to a place.
type Place = (VariableId, Vec<String>);

#[derive(Default)]
pub struct Facts {
    variables: usize,
    /// Declares the variables, which never get a value.
    pub declarations: TokenStream,
    /// For each slot, an expression whose type stands for its fact.
    facts: Vec<TokenStream>,
    caught: Vec<(Place, Catcher)>,
    offered: Vec<(String, Catcher, Catcher)>,
}

impl Facts {
    /// A catcher for a type that the tree does not refer to.
    pub fn catcher(&mut self) -> Catcher {
        Catcher::Variable(self.declare(None))
    }

    /// A catcher that holds a type from the start.
    pub fn catcher_of(&mut self, ty: impl ToTokens) -> Catcher {
        Catcher::Variable(self.declare(Some(quote!(: __Slot<#ty>))))
    }

    /// The catcher for an expression, and whether it is new. A place needs catching only once.
    pub fn catcher_for(&mut self, expr: &Expr) -> (Catcher, bool) {
        let Some(place) = place(expr) else { return (self.catcher(), true) };
        if let Some(&(_, catcher)) = self.caught.iter().find(|(known, _)| *known == place) {
            return (catcher, false);
        }
        let catcher = self.catcher();
        self.caught.push((place, catcher));
        (catcher, true)
    }

    pub fn type_in(&mut self, catcher: Catcher) -> Slot {
        self.push(quote!((&&#catcher).__known()))
    }

    pub fn any_type(&mut self) -> (Slot, Catcher) {
        let catcher = self.catcher();
        (self.type_in(catcher), catcher)
    }

    pub fn primitive_type(&mut self) -> (Slot, Catcher) {
        let catcher = self.catcher();
        (self.push(catcher.into_token_stream()), catcher)
    }

    /// The fact also tells which function native code calls, if the copy ties it to the probe.
    pub fn callee(&mut self) -> (Slot, Call) {
        let call = Call(self.declare(None));
        (self.push(call.into_token_stream()), call)
    }

    /// For a tie that only settles generic arguments.
    pub fn unchecked_callee(&mut self) -> (Slot, Call) {
        let call = Call(self.declare(None));
        (self.push(quote!(#call.unchecked())), call)
    }

    /// The slot of a constant expression, its type, and the copy that stands for it.
    pub fn constant(&mut self, value: impl ToTokens) -> (Slot, Catcher, TokenStream) {
        let (index, receiver) = (self.declare(None), hidden("receiver"));
        let (name, ty) = (variable(index), Catcher::ValueOfConstant(index));
        self.type_in(ty);
        let slot = self.push(name.to_token_stream());
        (slot, ty, quote!(__constant(#name, |#receiver| __show(#receiver, &(#value)))))
    }

    /// Offers the marked `impl` of a trait of `core` for the types in two catchers, if it has one.
    pub fn offer(&mut self, name: &str, left: Catcher, right: Catcher) {
        if let Some(name) = self.first_offer(name, left, right) {
            self.push(quote!(__operands(__op::#name, #left, #right).__offer()));
        }
    }

    /// The same, but rustc reports at `span` if it has none.
    pub fn require(&mut self, name: &str, left: Catcher, right: Catcher, span: Span) {
        if let Some(name) = self.first_offer(name, left, right) {
            let require = Ident::new("__require", origin::span().located_at(span));
            self.push(quote!(__operands(__op::#name, #left, #right).#require()));
        }
    }

    fn first_offer(&mut self, name: &str, left: Catcher, right: Catcher) -> Option<Ident> {
        let offer = (name.to_owned(), left, right);
        (!self.offered.contains(&offer)).then(|| {
            self.offered.push(offer);
            format_ident!("{name}")
        })
    }

    pub fn push(&mut self, fact: TokenStream) -> Slot {
        self.facts.push(fact);
        Slot(self.facts.len() - 1)
    }

    /// All facts in order, as nested tuples.
    pub fn tuple(&mut self) -> TokenStream {
        let mut parts = std::mem::take(&mut self.facts);
        while parts.len() > MAX_TUPLE {
            parts = parts.chunks(MAX_TUPLE).map(|chunk| quote!((#(#chunk,)*))).collect();
        }
        quote!((#(#parts,)*))
    }

    fn declare(&mut self, annotation: Option<TokenStream>) -> usize {
        let name = variable(self.variables);
        self.declarations.extend(quote!(let #name #annotation;));
        self.variables += 1;
        self.variables - 1
    }
}

fn place(expr: &Expr) -> Option<Place> {
    match &expr.kind {
        ExprKind::Variable(variable) => Some((*variable, Vec::new())),
        ExprKind::Field(base, name) => place(base).map(|(variable, mut fields)| {
            fields.push(name.clone());
            (variable, fields)
        }),
        _ => None,
    }
}

/// Makes errors in generated code point at the user's.
pub fn located_at(tokens: TokenStream, span: Span) -> TokenStream {
    let relocate = |mut token: TokenTree| {
        let located = token.span().located_at(span);
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), located_at(group.stream(), span)).into();
        }
        token.set_span(located);
        token
    };
    tokens.into_iter().map(relocate).collect()
}
