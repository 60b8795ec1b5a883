//! Calls, which the copy makes to probes.

use super::path::{Callee, last_ident};
use super::{Known, Part, Walker, line, refuse_types, source_file};
use crate::names;
use crate::number_methods::NUMBER_METHODS;
use isokern_syntax::ExprKind;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::visit::Visit;
use syn::{Expr, ExprPath, Ident, Result, parse_quote};

/// The most parameters for which a function can be tied to its probe.
const MAX_TIED_PARAMETERS: usize = 8;

const TAKE_A_FUNCTION_LAST: [&str; 4] = ["map", "map_err", "map_or", "map_or_else"];

impl Walker<'_> {
    pub fn call(&mut self, call: &syn::ExprCall) -> Result<Part> {
        let path = match names::bare(&call.func) {
            Expr::Path(path) if self.variable(path).is_none() => path,
            callee => {
                let (callee, copy) = self.expr(callee)?.split();
                let (line, (arguments, copies)) = (callee.line, self.list(&call.args)?);
                let kind = ExprKind::CallValue(callee, arguments);
                return Ok(Part::new(line, kind, quote!(#copy(#(#copies),*))));
            }
        };
        refuse_types(|refuser| refuser.visit_expr_path(path))?;
        let name = names::last(&path.path);
        if names::is_capitalised(&name) {
            let (nodes, copies) = self.list(&call.args)?;
            let fields = (0..).map(|index: usize| index.to_string()).zip(nodes).collect();
            self.build(&path.path, fields, None, &quote!(#path(#(#copies),*)))
        } else if call.args.is_empty() && is_evaluated_by_host(path, &name) {
            Ok(self.constant(call, &name, last_ident(path).span()))
        } else if let Some(method_call) = self.as_method_call(path, call) {
            self.expr(&method_call)
        } else {
            self.function_call(path, call)
        }
    }

    fn function_call(&mut self, path: &ExprPath, call: &syn::ExprCall) -> Result<Part> {
        // rustc would say only that the function is not a module.
        if let Some(name) = path.path.get_ident().filter(|name| source_file::is_unmarked(name)) {
            let advice = format!("device code cannot call `{name}`; put `#[gpu_hd]` on it");
            return Err(syn::Error::new(name.span(), advice));
        }
        let (arguments, mut copies) = self.list(&call.args)?;
        let Callee { probe, is_free, is_guessed } = self.callee(path);
        // Only a bare name, or a guess, can mean one function natively and another's probe.
        let is_tied = (is_guessed || (is_free && path.path.segments.len() == 1))
            && copies.len() <= MAX_TIED_PARAMETERS
            && !self.in_unsafe;
        let (callee, catcher) = self.facts.callee(is_tied);
        if let [copy] = copies.as_mut_slice()
            && !is_free
            && let Some((conversion, target)) = conversion(&names::last(&path.path), &catcher)
        {
            let source = self.facts.catcher();
            self.facts.offer(conversion, target, &source);
            *copy = quote!(#source.is(#copy));
        }
        let copy = if is_tied {
            quote!(#catcher.function(#path, #probe)(#(#copies),*))
        } else {
            quote!(#probe(#(#copies),*).called(#catcher))
        };
        let kind = ExprKind::Call { callee, method: false, arguments };
        Ok(Part::new(line(last_ident(path).span()), kind, copy))
    }

    /// A receiver that does not compile if it is a float.
    fn unless_float(&self, receiver: &TokenStream, span: proc_macro2::Span) -> TokenStream {
        let (root, name) = (self.context.root, names::hidden("receiver"));
        let check = super::facts::located_at(quote!(unrouted((&*#name).float_operands())), span);
        quote!((*{ let #name = &#receiver; { use #root::exact::routing::*; #check; } #name }))
    }

    pub fn method_call(&mut self, call: &syn::ExprMethodCall) -> Result<Part> {
        let syn::ExprMethodCall { method, turbofish, .. } = call;
        if let Some(turbofish) = turbofish {
            refuse_types(|refuser| refuser.visit_angle_bracketed_generic_arguments(turbofish))?;
        }
        let mut receiver = self.expr(&call.receiver)?;
        let mut written = call.args.clone();
        written.last_mut().into_iter().for_each(|last| spell_out_constructor(method, last));
        let (mut arguments, copies) = self.list(&written)?;
        let (callee, catcher) = self.facts.callee(false);
        let name = method.to_string();
        if let Some((conversion, target)) =
            conversion(&name, &catcher).filter(|_| copies.is_empty())
        {
            let source = self.catch(&mut receiver);
            self.facts.offer(conversion, target, &source);
        }

        let of_numbers = NUMBER_METHODS.contains(&(name.as_str(), copies.len() + 1));
        let is_scalar = (of_numbers && receiver.known == Known::Scalar && !name.contains("bytes"))
            || (name == "len" && receiver.known.is_sequence());
        let (receiver, mut copy) = receiver.split();
        if self.in_const_fn && crate::native::is_unspecified(call) {
            copy = self.unless_float(&copy, method.span());
        }
        // A number's own method wins over a trait's, so its probe must too.
        if of_numbers {
            let of_floats = matches!(name.as_str(), "min" | "max" | "clamp");
            // rustc blames the receiver for a method that is refused.
            let span = method.span();
            let select = Ident::new(if of_floats { "select_float" } else { "select_number" }, span);
            copy = quote_spanned!(span=> (*(&#copy).#select()));
        }
        arguments.insert(0, *receiver);
        let probe = names::method_probe(method);
        let copy = quote!(#copy.#probe #turbofish(#(#copies),*).called(#catcher));
        let part = Part::new(
            line(method.span()),
            ExprKind::Call { callee, method: true, arguments },
            copy,
        );
        Ok(part.known(if is_scalar { Known::Scalar } else { Known::Nothing }))
    }
}

/// The trait behind a conversion of this name, and the slot of the type that it makes.
fn conversion(name: &str, call: &Ident) -> Option<(&'static str, TokenStream)> {
    match name {
        "from" | "into" => Some(("From", quote!(#call.result))),
        "try_from" | "try_into" => Some(("TryFrom", quote!(#call.result.converted()))),
        _ => None,
    }
}

/// Alone, a constructor looks like a unit variant. As in `.map(Meters)`, it can only be a function.
fn spell_out_constructor(method: &Ident, argument: &mut Expr) {
    if let Expr::Path(path) = names::bare(argument)
        && TAKE_A_FUNCTION_LAST.iter().any(|name| method == name)
        && let name = names::last(&path.path)
        && names::is_capitalised(&name)
        && (name.contains(char::is_lowercase) || name.len() == 1)
    {
        let field = names::hidden("field");
        *argument = parse_quote!(|#field| #path(#field));
    }
}

/// Whether a function without arguments gives a value that the host can work out once.
fn is_evaluated_by_host(path: &ExprPath, name: &str) -> bool {
    match name {
        "size_of" | "align_of" => true,
        "default" => names::is_associated(path),
        "min_value" | "max_value" => names::primitive_owner(path, None).is_some(),
        _ => false,
    }
}
