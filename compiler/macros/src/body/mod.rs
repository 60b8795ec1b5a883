//! Describes a function: one walk over its body gives both the syntax tree, and a copy that never
//! runs, in which rustc fills the tree's slots.

mod assign;
mod block;
mod call;
mod closure;
mod confirm;
mod control;
mod expr;
mod facts;
mod format;
mod known;
mod literal;
mod macro_call;
mod macros;
mod opaque;
mod operator;
mod path;
mod pattern;
mod refuse;
mod scope;

pub use macro_call::MacroCall;
pub use refuse::refuse_types;

use crate::invocation::INVOCATION;
use crate::item::Context;
use crate::names::hidden;
use crate::origin::{self, format_ident, line, quote};
use crate::tokens::Fragment;
use confirm::Confirmations;
use facts::{Catcher, Facts};
use isokern_syntax::{self as syntax, ExprKind, Parameter, Pattern, TypeRef};
use known::Known;
use proc_macro2::TokenStream;
use scope::Scope;
use syn::ext::IdentExt;
use syn::visit::Visit;
use syn::{Block, FnArg, Ident, Result, Safety, Signature, Type};

/// A function to describe.
pub struct MarkedFunction<'a> {
    pub context: &'a Context,
    pub signature: &'a Signature,
    pub parameters: Vec<ParameterType>,
    /// The result type, as a body can write it.
    pub result: Type,
    /// That type had an `impl Trait`, which only the body can tell.
    pub has_opaque_result: bool,
    pub block: &'a Block,
    pub inline: bool,
    pub track_caller: bool,
    pub builtin: Option<&'a TokenStream>,
    /// Why devices must not run the body, if they must not.
    pub refusal: Option<&'a str>,
    /// A call that tells the description where the function is defined.
    pub home: TokenStream,
}

/// How the copy of a body gets the type of a parameter.
pub enum ParameterType {
    Written(Box<Type>),
    /// It cannot be written there, and this variable holds its `SlotId`.
    Held(Ident),
}

/// An expression that gives the function's `Description`. What `copy` exports must be in scope.
pub fn describe(source: &MarkedFunction<'_>) -> TokenStream {
    origin::counting_lines(|from_here| try_describe(source, from_here)).unwrap_or_else(|error| {
        let errors = error.into_compile_error();
        quote!({ #errors })
    })
}

fn try_describe(source: &MarkedFunction<'_>, counts_from_here: bool) -> Result<TokenStream> {
    let MarkedFunction { context, signature, result, block, .. } = source;
    let root = context.root;
    let mut walker = Walker::new(source);
    let (parameters, bindings) = walker.parameters(source)?;
    let result_type = walker.result(result);
    // A model with both is a provided method, which the code generator may replace.
    let is_built_in = source.builtin.is_some() && (!context.model || block.stmts.is_empty());
    let body = if is_built_in {
        Part::unit(line(signature.ident.span()))
    } else if let Some(reason) = source.refusal {
        Part::new(line(signature.ident.span()), ExprKind::Refused(reason.into()), quote!(loop {}))
    } else {
        refuse::refuse_in_function(signature, block)?;
        walker.block_of(block, known::primitive(result).as_ref())?
    };

    let (first, last) = walker.last_confirmations();
    let function = syntax::Function {
        name: signature.ident.unraw().to_string(),
        line: line(signature.ident.span()),
        author: context.author,
        inline: source.inline,
        track_caller: source.track_caller,
        checks_overflow: (!context.model).then(|| INVOCATION.checks_overflow),
        variables: walker.scope.into_variables(),
        closures: walker.closures,
        parameters,
        result: result_type,
        body: body.node,
    };
    let encoded = syn::LitByteStr::new(&function.encode(), origin::span());
    let file = syn::LitStr::new(&block.brace_token.span.open().file(), origin::span());
    let home = &source.home;
    let builtin = source.builtin.map(|builtin| {
        quote!(.builtin({ use #root::{Adaptor, Atomic, Numeric, UnaryOp}; #root::Builtin::#builtin }))
    });
    let copy = match (is_built_in, &signature.safety) {
        (true, _) => quote!(loop {}).into(),
        (false, Safety::Unsafe(unsafety)) => {
            let block = body.copy;
            quote!(#unsafety { #block }).into()
        }
        (false, _) => body.copy,
    };
    // A closure is slower to check, so only what needs a function's result gets one.
    let copy = if walker.leaves_early || source.has_opaque_result {
        let catcher = walker.result_slot.iter();
        let bounds = walker.result_slot.and_then(|it| opaque::constrain(&signature.output, it));
        quote!(let _ = || -> #result { loop {} #(return __any(#catcher);)* #bounds #bindings #copy };)
    } else {
        quote!(#bindings let _: #result = #copy;)
    };
    let (facts, declarations) = (walker.facts.tuple(), walker.facts.declarations());
    let describe = format_ident!("__describe{}", if counts_from_here { "_here" } else { "" });
    // What follows the `break` has its types checked, but not its moves and borrows.
    Ok(quote! {
        #describe(#encoded, #file, '__copy: {
            break '__copy __unfound();
            #declarations
            #first
            { #copy }
            #last
            #facts
        }) #home #builtin
    })
}

/// Whether a macro wrote the body or a parameter.
fn is_expanded(source: &MarkedFunction<'_>) -> bool {
    struct Search(bool);

    impl Visit<'_> for Search {
        fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
            self.0 |= origin::is_expanded(pattern.ident.span());
        }
    }

    let mut search = Search(origin::is_expanded(source.block.brace_token.span.open()));
    source.signature.inputs.iter().for_each(|input| search.visit_fn_arg(input));
    search.0
}

/// One expression, described.
struct Part {
    node: syntax::Expr,
    copy: Fragment,
    known: Known,
    /// Holds its type, if one does already.
    catcher: Option<Catcher>,
    /// Whether the copy can stand beside any operator as it is.
    is_atom: bool,
}

impl Part {
    fn new(line: u32, kind: ExprKind, copy: impl Into<Fragment>) -> Self {
        use ExprKind::{Build, Call, Constant, Field, Literal, Tuple, Variable};
        let is_atom = matches!(
            kind,
            Variable(_)
                | Literal(..)
                | Constant(..)
                | Field(..)
                | Tuple(_)
                | Build { .. }
                | Call { .. }
        );
        let node = syntax::Expr { line, kind };
        Self { node, copy: copy.into(), known: Known::Nothing, catcher: None, is_atom }
    }

    fn caught_by(self, catcher: Catcher) -> Self {
        Self { catcher: Some(catcher), ..self }
    }

    fn unit(line: u32) -> Self {
        Self::new(line, ExprKind::Tuple(Vec::new()), quote!(()))
    }

    fn known(self, known: Known) -> Self {
        Self { known, ..self }
    }

    /// The node, and a copy that can stand beside any operator.
    fn split(self) -> (Box<syntax::Expr>, Fragment) {
        let copy = self.copy;
        (Box::new(self.node), if self.is_atom { copy } else { copy.in_parentheses() })
    }

    /// The node, and a copy that is to stand alone.
    fn alone(self) -> (Box<syntax::Expr>, Fragment) {
        (Box::new(self.node), self.copy)
    }
}

struct Walker<'a> {
    context: &'a Context,
    signature: &'a Signature,
    /// Whether a type parameter may hide an operator's `impl`.
    generic: bool,
    /// Whether a callee may be an `unsafe fn`, which implements no `Fn` trait.
    in_unsafe: bool,
    in_const_fn: bool,
    /// How many variables the parameters declare, which come first.
    parameter_variables: usize,
    facts: Facts,
    scope: Scope,
    closures: Vec<syntax::Closure>,
    /// Catches the result of the innermost function or closure.
    result_slot: Option<Catcher>,
    /// Whether that has a `return` or a `?`.
    leaves_early: bool,
    /// Statements for the start of the block being copied.
    preamble: TokenStream,
    /// Statements about the latest pattern, which need the value that it is matched against.
    proofs: TokenStream,
    /// How many of the blocks around hold items, which may change what a name means.
    blocks_with_items: usize,
    confirmations: Confirmations,
    /// The places that the closures being walked may move.
    copies: Vec<(facts::FieldPath, syntax::SlotId)>,
}

impl<'a> Walker<'a> {
    fn new(source: &MarkedFunction<'a>) -> Self {
        let anonymous = source.parameters.iter().any(|it| matches!(it, ParameterType::Held(_)));
        let named = source.signature.generics.type_params().next().is_some();
        Self {
            context: source.context,
            signature: source.signature,
            generic: source.context.generic || named || anonymous,
            in_unsafe: matches!(source.signature.safety, Safety::Unsafe(_)),
            in_const_fn: source.signature.constness.is_some(),
            parameter_variables: 0,
            facts: Facts::new(),
            scope: Scope::new(is_expanded(source)),
            closures: Vec::new(),
            result_slot: None,
            leaves_early: false,
            preamble: TokenStream::new(),
            proofs: TokenStream::new(),
            blocks_with_items: 0,
            confirmations: Confirmations::default(),
            copies: Vec::new(),
        }
    }

    /// Whether the signature, or the item around it, mentions a trait of this name.
    fn is_bound(&self, name: &str) -> bool {
        let (signature, outer) = (self.signature, &self.context.bounds);
        let text = quote!(#signature #outer).to_string();
        text.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == name)
    }

    fn parameters(&mut self, source: &MarkedFunction<'_>) -> Result<(Vec<Parameter>, TokenStream)> {
        let (mut parameters, mut bindings) = (Vec::new(), TokenStream::new());
        for (input, ty) in source.signature.inputs.iter().zip(&source.parameters) {
            let (pattern, written) = match input {
                FnArg::Receiver(receiver) => {
                    let mutable = receiver.mutability.is_some();
                    let own = self.context.self_type.as_ref().map_or(Known::Nothing, Known::of);
                    let name = hidden("self");
                    let variable = self.scope.declare(&name, mutable, own);
                    (Pattern::Bind(variable, syntax::BindingMode::Default, None), quote!(mut #name))
                }
                FnArg::Typed(syn::PatType { pat, ty, .. }) => {
                    (self.irrefutable(pat, Known::of(ty))?, quote!(#pat))
                }
            };
            let ty = match ty {
                ParameterType::Written(ty) => {
                    if self.proofs.is_empty() {
                        bindings.extend(quote!(let #written: #ty;));
                    } else {
                        let value = self.subject(quote!(__any(__Slot::<#ty>::NEW)).into());
                        bindings.extend(quote!(let #written = #value;));
                    }
                    if let Pattern::Bind(variable, syntax::BindingMode::Default, None) = pattern {
                        self.facts.note_type(variable, ty);
                    }
                    self.written_type(ty).0
                }
                ParameterType::Held(slot) => {
                    let value = self.subject(quote!(__any(#slot)).into());
                    bindings.extend(quote!(let #written = #value;));
                    TypeRef::SlotId(self.facts.push(quote!(#slot.__known())))
                }
            };
            parameters.push(Parameter { pattern, ty });
        }
        self.parameter_variables = self.scope.count();
        Ok((parameters, bindings))
    }

    fn written_type(&mut self, ty: &Type) -> (TypeRef, Option<Catcher>) {
        if let Some(spelled) = known::spelled(ty) {
            return (spelled, None);
        }
        let catcher = self.facts.catcher_of(ty);
        (TypeRef::SlotId(self.facts.type_in(catcher)), Some(catcher))
    }

    fn result(&mut self, ty: &Type) -> TypeRef {
        if matches!(ty, Type::Tuple(tuple) if tuple.elems.is_empty()) {
            return TypeRef::Inferred;
        }
        let (result, catcher) = self.written_type(ty);
        self.result_slot = catcher;
        result
    }
}
