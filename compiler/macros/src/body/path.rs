//! A path on its own: a variable, a constant or a function. Its place and its case suggest which.
//! A constant has no probe, and the host cannot read a function, so a wrong guess is refused.

use super::pattern::Form;
use super::{Known, Part, Walker, line, refuse_types};
use crate::core_names::parameter_count;
use crate::core_names::{self, NUMBER_FUNCTIONS};
use crate::crate_index;
use crate::invocation::INVOCATION;
use crate::names::{self, hidden};
use crate::origin::{format_ident, parse_quote, quote};
use isokern_syntax::{ExprKind, VariableId};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::Visit;
use syn::{Expr, ExprPath, Ident, Result};

impl Walker<'_> {
    pub fn path(&mut self, path: &ExprPath) -> Result<Part> {
        let (name, span) = (names::last(&path.path), last_ident(path).span());
        if let Some((written, variable, known)) = self.variable(path, false) {
            return Ok(Part::new(
                line(span),
                ExprKind::Variable(variable),
                TokenTree::from(written),
            )
            .known(known));
        }
        if names::seems_a_constant(&name) {
            return self.named_constant(path);
        }
        refuse_types(|refuser| refuser.visit_expr_path(path))?;
        self.function_value(path)
    }

    pub fn named_constant(&mut self, path: &ExprPath) -> Result<Part> {
        refuse_types(|refuser| refuser.visit_expr_path(path))?;
        let name = names::last(&path.path);
        if self.context.model && name == "None" {
            return self.build(&path.path, Form::Braces, Vec::new(), None, &path.to_token_stream());
        }
        let is_number = names::primitive_owner(path, None).is_some();
        let known = if is_number { Known::Scalar } else { Known::Nothing };
        Ok(self.constant(path, &name, last_ident(path).span()).known(known))
    }

    pub fn variable(
        &mut self,
        path: &ExprPath,
        is_called: bool,
    ) -> Option<(Ident, VariableId, Known)> {
        let name = path.path.get_ident().filter(|_| path.qself.is_none())?;
        let text = name.to_string();
        let name = if text == "self" { hidden("self") } else { name.clone() };
        let found = self.scope.find(&name, is_called || names::seems_a_constant(&text));
        found.map(|(variable, known)| (name, variable, known))
    }

    pub fn is_constant(&mut self, path: &ExprPath) -> bool {
        self.variable(path, false).is_none() && names::seems_a_constant(&names::last(&path.path))
    }

    pub fn constant(&mut self, value: impl ToTokens, name: &str, span: Span) -> Part {
        let (slot, ty, copy) = self.facts.constant(value);
        Part::new(line(span), ExprKind::Constant(slot, name.into()), copy).caught_by(ty)
    }

    fn function_value(&mut self, path: &ExprPath) -> Result<Part> {
        if let Some(count) = self.number_method(path) {
            let arguments: Vec<_> =
                (0..count).map(|i| hidden(format_args!("argument{i}"))).collect();
            return self.expr(&parse_quote!(|#(#arguments),*| #path(#(#arguments),*)));
        }
        let (probe, (slot, call)) = (self.probe(path), self.facts.callee());
        let line = line(last_ident(path).span());
        Ok(Part::new(line, ExprKind::Function(slot), quote!(__tie(#call, #path, #probe))))
    }

    /// The count of parameters, if the path names a number's own method, such as `f32::abs`.
    pub fn number_method(&self, path: &ExprPath) -> Option<usize> {
        names::primitive_owner(path, self.context.self_type.as_ref())?;
        parameter_count(&last_ident(path).to_string())
    }

    /// `f32::abs(x)` as `x.abs()`.
    pub fn as_method_call(&mut self, path: &ExprPath, call: &syn::ExprCall) -> Option<Expr> {
        self.number_method(path)?;
        let number = names::primitive_owner(path, self.context.self_type.as_ref())?;
        let (mut arguments, last) = (call.args.iter(), path.path.segments.last()?);
        let method = &last.ident;
        let (first, name) = (arguments.next()?, hidden("number"));
        let borrow = (method == "total_cmp").then(|| quote!(&));
        // The path might be that of a module with the primitive's name.
        if path.qself.is_none() && last.arguments.is_none() && !self.context.model {
            self.preamble.extend(quote!(__same_function(&#path, &<#number>::#method);));
        }
        Some(
            parse_quote!(({ let #name: #borrow #number = #first; #name }).#method(#(#arguments),*)),
        )
    }

    /// The probe of the function that a path seems to name. The generator checks that it is.
    pub fn probe(&mut self, path: &ExprPath) -> TokenStream {
        let (root, name) = (self.context.root, names::last(&path.path));
        let parent = names::parent(&path.path);
        let last = &path.path.segments[path.path.segments.len() - 1];
        let module = parent.as_deref().unwrap_or_default();
        let of_core = core_names::model_owner(&path.path).map(|name| format_ident!("{name}"));
        let owner = names::primitive_owner(path, self.context.self_type.as_ref());

        let modelled: Option<ExprPath> = if let Some(owner) = of_core {
            Some(parse_quote!(#root::models::#owner::#last))
        } else if let Some(number) = owner.filter(|_| NUMBER_FUNCTIONS.contains(&name.as_str())) {
            Some(parse_quote!(<#number as #root::models::NumberFunctions>::#last))
        } else if core_names::has_model(
            path.path.segments.iter().take(path.path.segments.len() - 1),
        ) {
            let model = format_ident!("{module}Model");
            let arguments = &path.path.segments[path.path.segments.len() - 2].arguments;
            let has_parameter = core_names::has_parameter(module);
            let arguments = match arguments.is_none() && has_parameter && path.qself.is_none() {
                true => quote!(<_>),
                false => arguments.to_token_stream(),
            };
            let ty = path.qself.as_ref().map_or_else(|| quote!(_), |it| it.ty.to_token_stream());
            Some(parse_quote!(<#ty as #root::models::#model #arguments>::#last))
        } else {
            None
        };
        if modelled.is_none() && names::is_associated(path) {
            self.doubt(&last.ident);
        }
        if modelled.is_some() || names::is_associated(path) || !self.may_be_unmarked(path) {
            return names::probe_path(modelled.as_ref().unwrap_or(path)).into_token_stream();
        }
        // If the path names no type, the import leaves a `__callee` in sight that explains why.
        let mut import = path.path.clone();
        import.segments.iter_mut().for_each(|segment| segment.arguments = syn::PathArguments::None);
        let (probe, arguments) = (names::function_probe(last.ident.span()), &last.arguments);
        quote!({ use #import as __callee; __callee::#probe #arguments })
    }

    /// rustc refuses to import a name that a macro has put beside another, so that is not tried
    /// for a function that is marked in this crate or that has the name of a crate.
    fn may_be_unmarked(&self, path: &ExprPath) -> bool {
        let (index, name) = (crate_index::get(), names::last(&path.path));
        let is_a_crate = INVOCATION.dependencies.contains(&name);
        let is_elsewhere = index.is_known && !index.has_marked_function(&name);
        is_elsewhere
            && !is_a_crate
            && self.blocks_with_items == 0
            && !self.scope.has_any_named(&name)
    }
}

pub fn last_ident(path: &ExprPath) -> &Ident {
    &path.path.segments[path.path.segments.len() - 1].ident
}
