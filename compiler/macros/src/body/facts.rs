//! The slots of one function, and the tuple in which the copy hands them over.

use crate::core_names::PRIMITIVES;
use crate::names::{self, hidden};
use crate::origin::{self, format_ident, quote};
use crate::tokens::{Append, group};
use isokern_syntax::{Expr, ExprKind, SlotId, VariableId};
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Ident;

/// The longest tuple that can stand for facts.
const MAX_TUPLE: usize = 16;

/// An expression of type `SlotId`, in which rustc leaves a type.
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
            Self::Variable(index) => tokens.add(&variable(index)),
            Self::ResultOfCall(index) => tokens.add(&variable(index)).sign(".").word("result"),
            Self::Converted(index) => {
                let result = tokens.add(&Self::ResultOfCall(index));
                result.sign(".").word("converted").in_parentheses(|none| none)
            }
            Self::ValueOfConstant(index) => tokens.add(&variable(index)).sign(".").word("value"),
            Self::Unit => tokens.add(&quote!(__found(()))),
        };
    }
}

fn variable(index: usize) -> Ident {
    hidden(format_args!("slot{index}"))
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

/// An expression whose type stands for the fact of one slot.
enum Fact {
    /// A catcher, or the variable of a call. It tells only the identity of the type in it.
    Bare(Catcher),
    /// The same, with all that is known of that type.
    Known(Catcher),
    /// A trait's name, its operands, and the method that looks for its marked `impl`.
    Offer(Ident, Catcher, Catcher, Ident),
    Other(TokenStream),
}

impl ToTokens for Fact {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::Bare(catcher) => tokens.add(catcher),
            Self::Known(catcher) => {
                tokens.add(catcher).sign(".").word("__known").in_parentheses(|none| none)
            }
            Self::Offer(name, left, right, method) => {
                tokens.in_parentheses(|operands| {
                    let operator = operands.word("__op").sign("::").add(name);
                    operator.sign(",").add(left).sign(",").add(right)
                });
                tokens.sign(".").add(method).in_parentheses(|none| none)
            }
            Self::Other(fact) => tokens.add(fact),
        };
    }
}

/// A variable, and the fields that lead from it to a place.
pub type FieldPath = (VariableId, Vec<String>);

pub struct Facts {
    /// For each variable, its type if that is written. None ever gets a value.
    variables: Vec<Option<TokenStream>>,
    facts: Vec<Fact>,
    caught: Vec<(FieldPath, Catcher)>,
    /// Variables that are written to be primitives, and need no catching.
    primitives: Vec<(VariableId, syn::Type)>,
}

impl Facts {
    /// The first fact fills one slot for the name of each primitive.
    pub fn new() -> Self {
        let (variables, facts) = (vec![Some(primitives())], vec![Fact::Bare(Catcher::Variable(0))]);
        Self { variables, facts, caught: Vec::new(), primitives: Vec::new() }
    }

    /// A statement that does not compile where one of those names has another meaning.
    pub fn confirm_primitives() -> TokenStream {
        let (ty, variable) = (primitives(), variable(0));
        quote!(let _: #ty = #variable;)
    }

    /// A catcher for a type that the tree does not refer to.
    pub fn catcher(&mut self) -> Catcher {
        Catcher::Variable(self.declare(None))
    }

    /// A catcher that holds a type from the start.
    pub fn catcher_of(&mut self, ty: impl ToTokens) -> Catcher {
        Catcher::Variable(self.declare(Some(quote!(__Slot<#ty>))))
    }

    /// The catcher for an expression, and whether it is new. A place needs catching only once.
    pub fn catcher_for(&mut self, expr: &Expr) -> (Catcher, bool) {
        let Some(place) = place(expr) else { return (self.catcher(), true) };
        if let Some(&(_, catcher)) = self.caught.iter().find(|(known, _)| *known == place) {
            return (catcher, false);
        }
        let written = self.primitives.iter().find(|it| it.0 == place.0 && place.1.is_empty());
        let written = written.map(|(_, ty)| quote!(__Slot<#ty>));
        let (is_new, catcher) = (written.is_none(), Catcher::Variable(self.declare(written)));
        self.caught.push((place, catcher));
        (catcher, is_new)
    }

    pub fn note_type(&mut self, variable: VariableId, ty: &syn::Type) {
        if names::primitive(ty).is_some() {
            self.primitives.push((variable, ty.clone()));
        }
    }

    pub fn type_in(&mut self, catcher: Catcher) -> SlotId {
        self.add(Fact::Known(catcher))
    }

    pub fn any_type(&mut self) -> (SlotId, Catcher) {
        let catcher = self.catcher();
        (self.type_in(catcher), catcher)
    }

    pub fn primitive_type(&mut self) -> (SlotId, Catcher) {
        let catcher = self.catcher();
        (self.add(Fact::Bare(catcher)), catcher)
    }

    /// The fact also tells which function native code calls, if the copy ties it to the probe.
    pub fn callee(&mut self) -> (SlotId, Call) {
        let call = Call(self.declare(None));
        (self.add(Fact::Known(Catcher::Variable(call.0))), call)
    }

    /// Spares rustc looking up a callee's result type, where the generator knows it anyway.
    pub fn leave_unknown(&mut self, callee: SlotId, call: Call) {
        self.facts[callee.0 + 1 - PRIMITIVES.len()] = Fact::Bare(Catcher::Variable(call.0));
    }

    /// The slot of a test for a variant, and the copy that stands for a value of its type.
    pub fn variant_test(&mut self, pattern: &TokenStream) -> (SlotId, TokenStream) {
        let (index, value) = (self.declare(None), hidden("value"));
        let (slot, name) = (self.add(Fact::Known(Catcher::Variable(index))), variable(index));
        (slot, quote!(__variant(#name, |#value| match *#value { #pattern => true, _ => false })))
    }

    /// The slot of rustc's answer to a question about a type.
    pub fn ask(&mut self, catcher: Catcher, question: &str) -> SlotId {
        let question = format_ident!("{question}");
        self.push(quote!(#catcher.#question()))
    }

    /// The slot of a constant expression, its type, and the copy that stands for it.
    pub fn constant(&mut self, value: impl ToTokens) -> (SlotId, Catcher, TokenStream) {
        let (index, receiver) = (self.declare(None), hidden("receiver"));
        let (name, ty) = (variable(index), Catcher::ValueOfConstant(index));
        let slot = self.add(Fact::Known(Catcher::Variable(index)));
        (slot, ty, quote!(__constant(#name, |#receiver| __show(#receiver, &(#value)))))
    }

    /// Offers the marked `impl` of a trait of `core` for the types in two catchers, if it has one.
    pub fn offer(&mut self, name: &str, left: Catcher, right: Catcher) {
        self.offer_once(name, left, right, || format_ident!("__offer"));
    }

    /// The derive cannot see an `impl` of an iterator's traits that has bounds, as an adaptor's has.
    pub fn offer_iterator(&mut self, ty: Catcher) {
        for name in ["Iterator", "DoubleEndedIterator", "ExactSizeIterator", "FusedIterator"] {
            self.offer(name, ty, Catcher::Unit);
        }
    }

    /// Like `offer`, but rustc reports at `span` if it has none.
    pub fn require(&mut self, name: &str, left: Catcher, right: Catcher, span: Span) {
        let method = || Ident::new("__require", origin::span().located_at(span));
        self.offer_once(name, left, right, method);
    }

    fn offer_once(
        &mut self,
        name: &str,
        left: Catcher,
        right: Catcher,
        method: impl FnOnce() -> Ident,
    ) {
        let is_same = |fact: &Fact| matches!(fact, Fact::Offer(other, a, b, _) if (*a, *b) == (left, right) && other == name);
        if !self.facts.iter().any(is_same) {
            self.add(Fact::Offer(format_ident!("{name}"), left, right, method()));
        }
    }

    pub fn push(&mut self, fact: TokenStream) -> SlotId {
        self.add(Fact::Other(fact))
    }

    fn add(&mut self, fact: Fact) -> SlotId {
        self.facts.push(fact);
        SlotId(self.facts.len() + PRIMITIVES.len() - 2)
    }

    /// All facts in order, as nested tuples.
    pub fn tuple(&self) -> Group {
        nest(&self.facts)
    }

    /// Declares all variables. One `let` is quicker to check than many.
    pub fn declarations(&self) -> TokenStream {
        let (mut typed, mut untyped) = (TokenStream::new(), TokenStream::new());
        for (index, ty) in self.variables.iter().enumerate() {
            match ty {
                Some(ty) => typed.word("let").add(&variable(index)).sign(":").add(ty).sign(";"),
                None => untyped.add(&variable(index)).sign(","),
            };
        }
        typed.word("let").add(&group(Delimiter::Parenthesis, untyped)).sign(";");
        typed
    }

    fn declare(&mut self, ty: Option<TokenStream>) -> usize {
        self.variables.push(ty);
        self.variables.len() - 1
    }
}

fn primitives() -> TokenStream {
    let mut names = TokenStream::new();
    PRIMITIVES.iter().fold(&mut names, |names, name| names.word(name).sign(","));
    quote!(__Primitives<(#names)>)
}

fn nest(parts: &[impl ToTokens]) -> Group {
    if parts.len() > MAX_TUPLE {
        return nest(&parts.chunks(MAX_TUPLE).map(nest).collect::<Vec<_>>());
    }
    group(Delimiter::Parenthesis, quote!(#(#parts,)*))
}

pub fn place(expr: &Expr) -> Option<FieldPath> {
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
