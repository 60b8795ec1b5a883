//! Calls, which the copy makes to probes.

use super::facts::{self, Call, Catcher};
use super::literal::Typing;
use super::path::last_ident;
use super::pattern::Form;
use super::{Known, Part, Walker, line, refuse_types};
use crate::core_names::TAKE_A_FUNCTION_LAST;
use crate::core_names::{gives_scalar, parameter_count};
use crate::crate_index;
use crate::names::{self, hidden};
use crate::origin::{format_ident, parse_quote, quote};
use crate::tokens::Fragment;
use isokern_syntax::{self as syntax, ExprKind, Receiver};
use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::visit::Visit;
use syn::{Expr, ExprPath, Ident, Result};

/// The most parameters for which there is a function that ties a callee to its probe.
const MAX_TIED_PARAMETERS: usize = 8;

impl Walker<'_> {
    pub fn call(&mut self, call: &syn::ExprCall) -> Result<Part> {
        let path = match names::bare(&call.func) {
            Expr::Path(path) if self.variable(path, true).is_none() => path,
            callee => {
                let mut callee = self.expr(callee)?;
                // rustc has not yet settled that for a closure which this function makes.
                let is_foreign = facts::place(behind_references(&callee.node))
                    .is_some_and(|it| it.0.0 < self.parameter_variables);
                let is_fn_mut = (is_foreign && !self.context.model).then(|| {
                    let catcher = self.catch(&mut callee);
                    self.facts.ask(catcher, "__is_fn_mut")
                });
                let Part { node: callee, copy, .. } = callee;
                let (line, (arguments, copies)) = (callee.line, self.values(&call.args)?);
                let kind = ExprKind::CallValue(Box::new(callee), arguments, is_fn_mut);
                return Ok(Part::new(line, kind, quote!((#copy)(#(#copies),*))));
            }
        };
        refuse_types(|refuser| refuser.visit_expr_path(path))?;
        let name = names::last(&path.path);
        if names::seems_a_constant(&name) {
            let (nodes, copies) = self.list(&call.args)?;
            let fields = (0..).map(|index: usize| index.to_string()).zip(nodes).collect();
            self.build(&path.path, Form::Parentheses, fields, None, &quote!(#path(#(#copies),*)))
        } else if let Some(own) = evaluated_by_host(path, &name).filter(|_| call.args.is_empty()) {
            self.preamble.extend(quote!(__same_function(&#path, &#own);));
            Ok(self.constant(call, &name, last_ident(path).span()))
        } else if let Some(method_call) = self.as_method_call(path, call) {
            self.expr(&method_call)
        } else {
            self.function_call(path, call)
        }
    }

    fn function_call(&mut self, path: &ExprPath, call: &syn::ExprCall) -> Result<Part> {
        let (arguments, mut copies) = self.arguments(&call.args, Known::Nothing)?;
        let (probe, is_free) = (self.probe(path), !names::is_associated(path));
        let (callee, catcher) = self.facts.callee();
        if let [copy] = copies.as_mut_slice()
            && !is_free
            && let Some((conversion, target)) = conversion(&names::last(&path.path), catcher)
        {
            let source = self.facts.catcher();
            self.facts.offer(conversion, target, source);
            *copy = quote!(__is(#source, #copy)).into();
        }
        if copies.is_empty() && !is_free && names::last(&path.path) == "default" {
            self.facts.offer("Default", catcher.result(), Catcher::Unit);
        }
        // A constructor often has fewer bounds than the `impl`s of its type.
        if !is_free && !self.context.model && names::last(&path.path) == "new" && !copies.is_empty()
        {
            self.facts.offer_iterator(catcher.result());
        }
        let kind = ExprKind::Call { callee, method: None, arguments };
        let line = line(last_ident(path).span());
        if self.context.model {
            let copy = quote!(#probe(#(#copies),*).called(#catcher));
            return Ok(Part::new(line, kind, copy).caught_by(catcher.result()));
        }
        let native = if copies.len() <= MAX_TIED_PARAMETERS && !self.in_unsafe {
            let tie = format_ident!("__tie{}", copies.len());
            quote!(#tie(#catcher, #path, #probe))
        } else {
            let names: Vec<_> =
                (0..copies.len()).map(|i| hidden(format_args!("tied{i}"))).collect();
            let native = hidden("native");
            quote!(({
                let (#(#names,)*);
                let #native = #path;
                __tie_results(#catcher, #native, #native(#(#names),*), (#probe)(#(#names),*))
            }))
        };
        Ok(Part::new(line, kind, quote!(#native(#(#copies),*))))
    }

    /// The arguments of a closure.
    fn values<'e>(
        &mut self,
        arguments: impl IntoIterator<Item = &'e Expr>,
    ) -> Result<(Vec<syntax::Expr>, Vec<Fragment>)> {
        let spelled =
            arguments.into_iter().map(|it| prelude_constructor(it).unwrap_or_else(|| it.clone()));
        self.list(&spelled.collect::<Vec<_>>())
    }

    /// `passed` is what the callee hands to a closure among them.
    fn arguments<'e>(
        &mut self,
        arguments: impl IntoIterator<Item = &'e Expr>,
        passed: Known,
    ) -> Result<(Vec<syntax::Expr>, Vec<Fragment>)> {
        let parts = arguments.into_iter().map(|argument| match argument {
            Expr::Closure(closure) => self.closure(closure, passed),
            other => match (prelude_constructor(other), names::bare(other)) {
                (Some(closure), _) => self.expr(&closure),
                (None, Expr::Path(_)) => self.expr(other),
                (None, _) => self.typed(other, Typing::Expected),
            },
        });
        parts.map(|part| part.map(|part| (part.node, part.copy))).collect()
    }

    /// A receiver that does not compile if it is a float.
    fn unless_float(&self, receiver: &Fragment, span: proc_macro2::Span) -> TokenStream {
        let (root, name) = (self.context.root, names::hidden("receiver"));
        let check = super::facts::located_at(quote!(unrouted((&*#name).float_operands())), span);
        quote!((*{ let #name = &#receiver; { use #root::exact::routing::*; #check; } #name }))
    }

    pub fn method_call(&mut self, call: &syn::ExprMethodCall) -> Result<Part> {
        let syn::ExprMethodCall { method, turbofish, .. } = call;
        if let Some(turbofish) = turbofish {
            refuse_types(|refuser| refuser.visit_angle_bracketed_generic_arguments(turbofish))?;
        }
        let mut receiver = self.operand(&call.receiver)?;
        let name = method.to_string();
        let constructor = call.args.last().and_then(|last| spelled_out_constructor(&name, last));
        let written = call.args.iter().take(call.args.len() - constructor.iter().len());
        let passed = receiver.known.passed_by(&name);
        let (mut arguments, copies) = self.arguments(written.chain(&constructor), passed)?;
        let (callee, catcher) = self.facts.callee();
        if let Some((conversion, target)) = conversion(&name, catcher).filter(|_| copies.is_empty())
        {
            let source = self.catch(&mut receiver);
            self.facts.offer(conversion, target, source);
        }

        let of_numbers = parameter_count(&name) == Some(copies.len() + 1);
        let is_scalar = of_numbers && receiver.known == Known::Scalar && gives_scalar(&name);
        let known = if is_scalar { Known::Scalar } else { receiver.known.after(&name) };
        if known != Known::Nothing {
            self.facts.leave_unknown(callee, catcher);
        }
        let (mut method_kind, mut confirmation) = (Receiver::Modelled, None);
        if !self.context.model {
            self.doubt(method);
            let caught = self.catch(&mut receiver);
            confirmation = self.confirm_method(method, copies.len(), caught, catcher);
            method_kind = match self.generic {
                true => Receiver::Asked {
                    is_concrete: self.facts.ask(caught, "__is_concrete"),
                    doubted_bound: crate_index::get()
                        .unmarked_traits_with(&name)
                        .find(|it| self.is_bound(it))
                        .map(String::from),
                },
                false => Receiver::Concrete,
            };
        }
        let (receiver, mut copy) = receiver.split();
        if self.in_const_fn && crate::native::is_unspecified(call) {
            copy = self.unless_float(&copy, method.span()).into();
        }
        // A number's own method wins over a trait's, so its probe must too.
        if of_numbers {
            let of_floats = matches!(name.as_str(), "min" | "max" | "clamp");
            // rustc blames the receiver for a method that is refused.
            let span = method.span();
            let select = Ident::new(if of_floats { "select_float" } else { "select_number" }, span);
            copy = quote_spanned!(span=> (*(&#copy).#select())).into();
        }
        arguments.insert(0, *receiver);
        let probe = names::method_probe(method);
        let mut copy = quote!(#copy.#probe #turbofish(#(#copies),*).called(#catcher));
        if let Some(confirmation) = confirmation {
            copy = quote!((#copy, { #confirmation }).0);
        }
        let part = Part::new(
            line(method.span()),
            ExprKind::Call { callee, method: Some(method_kind), arguments },
            copy,
        );
        Ok(part.known(known).caught_by(catcher.result()))
    }
}

fn behind_references(expr: &syntax::Expr) -> &syntax::Expr {
    if let ExprKind::Deref(inner) = &expr.kind { behind_references(inner) } else { expr }
}

/// The trait behind a conversion of this name, and the slot of the type that it makes.
fn conversion(name: &str, call: Call) -> Option<(&'static str, Catcher)> {
    match name {
        "from" | "into" => Some(("From", call.result())),
        "try_from" | "try_into" => Some(("TryFrom", call.converted())),
        _ => None,
    }
}

/// Alone, a constructor looks like a unit variant. As in `.map(Meters)`, it can only be a function.
fn spelled_out_constructor(method: &str, argument: &Expr) -> Option<Expr> {
    let Expr::Path(path) = names::bare(argument) else { return None };
    let (name, field) = (names::last(&path.path), names::hidden("field"));
    let is_constructor = TAKE_A_FUNCTION_LAST.contains(&method)
        && names::is_capitalised(&name)
        && (name.contains(char::is_lowercase)
            || name.len() == 1
            || crate_index::get().is_defined_beside(last_ident(path)));
    is_constructor.then(|| parse_quote!(|#field| #path(#field)))
}

/// `Some`, `Ok` or `Err` as an argument, which is taken for a function. A variant without fields
/// that has been imported under such a name does not compile.
pub fn prelude_constructor(argument: &Expr) -> Option<Expr> {
    let Expr::Path(path) = names::bare(argument) else { return None };
    let is_of_prelude = names::parent(&path.path).is_none_or(|it| it == "Option" || it == "Result");
    let (name, field) = (names::last(&path.path), hidden("field"));
    (is_of_prelude && ["Some", "Ok", "Err"].contains(&name.as_str()))
        .then(|| parse_quote!(|#field| #path(#field)))
}

/// The function of `core` that a path seems to name, if the host can work out its value once.
fn evaluated_by_host(path: &ExprPath, name: &str) -> Option<TokenStream> {
    let last = path.path.segments.last()?;
    match name {
        _ if crate_index::get().has_marked_function(name) => None,
        "size_of" | "align_of" if !names::is_associated(path) && !last.arguments.is_none() => {
            Some(quote!(::core::mem::#last))
        }
        "min_value" | "max_value" => {
            let integer =
                names::primitive_owner(path, None).filter(|it| it != "f32" && it != "f64")?;
            Some(quote!(::core::primitive::#integer::#last))
        }
        _ => None,
    }
}
