//! Describes a function: one walk over its body gives both the syntax tree, and a copy that never
//! runs, in which rustc fills the tree's slots.

mod assign;
mod block;
mod call;
mod closure;
mod control;
mod core_functions;
mod expr;
mod facts;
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
mod source_file;

pub use macro_call::MacroCall;
pub use refuse::refuse_types;

use crate::item::Context;
use crate::names::{self, hidden};
use facts::Facts;
use isokern_syntax::{self as syntax, ExprKind, Parameter, Pattern, TypeRef};
use known::Known;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use scope::Scope;
use syn::ext::IdentExt;
use syn::visit::Visit;
use syn::{Block, FnArg, Ident, Result, Signature, Type};

/// A function to describe.
pub struct Source<'a> {
    pub context: &'a Context,
    pub signature: &'a Signature,
    /// The result type, as a body can write it.
    pub result: Type,
    pub block: &'a Block,
    pub inline: bool,
    pub track_caller: bool,
    pub builtin: Option<&'a TokenStream>,
    /// It stands alone, and its probe hangs on a type of the same name.
    pub free: bool,
}

/// The variable that holds the slot of a parameter.
pub fn parameter_slot(index: usize) -> Ident {
    hidden(format_args!("parameter{index}"))
}

/// A closure that hands the function's description to a sink.
pub fn describe(source: &Source<'_>) -> TokenStream {
    let (root, sink) = (source.context.root, hidden("sink"));
    let body = try_describe(source, &sink).unwrap_or_else(syn::Error::into_compile_error);
    quote!(move |#sink: &mut dyn #root::Sink| { #body })
}

fn try_describe(source: &Source<'_>, sink: &Ident) -> Result<TokenStream> {
    let Source { context, signature, result, block, .. } = source;
    let root = context.root;
    let mut walker = Walker::new(source);
    let (parameters, bindings) = walker.parameters(signature)?;
    let result_type = walker.result(result);
    let bounds =
        walker.result_slot.as_ref().and_then(|it| opaque::constrain(&signature.output, it));
    let catch_result = walker.result_slot.clone().into_iter();
    let body = if source.builtin.is_some() {
        Part::unit(line(signature.ident.span()))
    } else {
        refuse::refuse_in_function(signature, block)?;
        walker.block(block, None)?
    };

    let function = syntax::Function {
        name: signature.ident.unraw().to_string(),
        line: line(signature.ident.span()),
        inline: source.inline,
        track_caller: source.track_caller,
        variables: walker.scope.into_variables(),
        closures: walker.closures,
        parameters,
        result: result_type,
        body: body.node,
    };
    let encoded = proc_macro2::Literal::byte_string(&function.encode());
    let file = block.brace_token.span.open().file();
    let path = some_if(source.free.then(|| quote!(::core::any::type_name::<Self>())));
    let builtin = some_if(source.builtin.map(
        |builtin| quote!({ use #root::{Adaptor, Atomic, Numeric}; #root::Builtin::#builtin }),
    ));
    let (unsafety, Facts { declarations, facts, .. }) = (signature.unsafety, walker.facts);
    let copy = if source.builtin.is_some() { quote!(loop {}) } else { body.copy };
    Ok(quote! {
        use #root::{lookup::*, models::traits::*};
        const __SYNTAX: &[u8] = #encoded;
        #declarations
        // What follows `loop {}` has its types checked, but not its moves and borrows.
        let _ = || -> #result {
            loop {}
            #(return #catch_result.any();)*
            #bounds
            #bindings
            #unsafety { #copy }
        };
        #sink.function(&#root::Description {
            syntax: __SYNTAX,
            file: #file,
            path: #path,
            builtin: #builtin,
            facts: &[#(#facts),*],
        });
    })
}

fn some_if(value: Option<TokenStream>) -> TokenStream {
    let option = quote!(::core::option::Option);
    value.map_or_else(|| quote!(#option::None), |value| quote!(#option::Some(#value)))
}

fn line(span: Span) -> u32 {
    u32::try_from(span.start().line).unwrap_or(u32::MAX)
}

/// One expression, described.
struct Part {
    node: syntax::Expr,
    copy: TokenStream,
    known: Known,
}

impl Part {
    fn new(line: u32, kind: ExprKind, copy: TokenStream) -> Self {
        Self { node: syntax::Expr { line, kind }, copy, known: Known::Nothing }
    }

    fn unit(line: u32) -> Self {
        Self::new(line, ExprKind::Tuple(Vec::new()), quote!(()))
    }

    fn known(self, known: Known) -> Self {
        Self { known, ..self }
    }

    /// The node, and a copy that can stand beside any operator.
    fn split(self) -> (Box<syntax::Expr>, TokenStream) {
        let copy = self.copy;
        (Box::new(self.node), quote!((#copy)))
    }
}

struct Walker<'a> {
    context: &'a Context,
    /// Whether a type parameter may hide an operator's `impl`.
    generic: bool,
    /// Whether a callee may be an `unsafe fn`, which implements no `Fn` trait.
    in_unsafe: bool,
    in_const_fn: bool,
    facts: Facts,
    scope: Scope,
    closures: Vec<syntax::Closure>,
    /// Catches the result of the innermost function or closure.
    result_slot: Option<Ident>,
    /// Statements for the start of the block being copied.
    preamble: TokenStream,
}

impl<'a> Walker<'a> {
    fn new(source: &Source<'a>) -> Self {
        let mut anonymous = HasImplTrait(false);
        source.signature.inputs.iter().for_each(|input| anonymous.visit_fn_arg(input));
        let named = source.signature.generics.type_params().next().is_some();
        Self {
            context: source.context,
            generic: source.context.generic || named || anonymous.0,
            in_unsafe: source.signature.unsafety.is_some(),
            in_const_fn: source.signature.constness.is_some(),
            facts: Facts::new(source.context.root),
            scope: Scope::default(),
            closures: Vec::new(),
            result_slot: None,
            preamble: TokenStream::new(),
        }
    }

    fn parameters(&mut self, signature: &Signature) -> Result<(Vec<Parameter>, TokenStream)> {
        let (mut parameters, mut bindings) = (Vec::new(), TokenStream::new());
        for (index, input) in signature.inputs.iter().enumerate() {
            let slot = parameter_slot(index);
            let (pattern, written, ty) = match input {
                FnArg::Receiver(receiver) => {
                    if let Some(modelled) = &self.context.modelled {
                        self.facts.declare_modelled(&slot, receiver, modelled);
                    }
                    let mutable = receiver.mutability.is_some() && receiver.reference.is_none();
                    let own = self.context.self_type.as_ref().map_or(Known::Nothing, Known::of);
                    let variable = self.scope.declare(&hidden("self"), mutable, own);
                    let (pattern, name) = (
                        Pattern::Bind(variable, syntax::BindingMode::Default, None),
                        hidden("self"),
                    );
                    (pattern, quote!(mut #name), &receiver.ty)
                }
                FnArg::Typed(syn::PatType { pat, ty, .. }) => {
                    (self.irrefutable(pat, Known::of(ty))?, quote!(#pat), ty)
                }
            };
            let ty = names::primitive(ty)
                .map_or_else(|| TypeRef::Slot(self.facts.type_in(&slot)), TypeRef::Primitive);
            parameters.push(Parameter { pattern, ty });
            bindings.extend(quote!(let #written = #slot.any();));
        }
        Ok((parameters, bindings))
    }

    fn result(&mut self, ty: &Type) -> TypeRef {
        if matches!(ty, Type::Tuple(tuple) if tuple.elems.is_empty()) {
            return TypeRef::Inferred;
        }
        names::primitive(ty).map(TypeRef::Primitive).unwrap_or_else(|| {
            let (slot, catcher) = self.facts.any_type();
            self.result_slot = Some(catcher);
            TypeRef::Slot(slot)
        })
    }
}

struct HasImplTrait(bool);

impl Visit<'_> for HasImplTrait {
    fn visit_type_impl_trait(&mut self, _: &syn::TypeImplTrait) {
        self.0 = true;
    }
}
