//! A path on its own: a variable, a constant or a function. Rust's naming conventions tell which,
//! and a wrong guess does not compile.

use super::{Known, Part, Walker, core_functions, line, refuse_types};
use crate::names::{self, hidden};
use crate::number_methods::parameter_count;
use crate::origin::{format_ident, parse_quote, quote};
use isokern_syntax::{ExprKind, VariableId};
use proc_macro2::{Span, TokenTree};
use quote::ToTokens;
use syn::visit::Visit;
use syn::{Expr, ExprPath, Ident, Result};

/// The traits of the prelude that have a model, named `CloneModel` and so on.
const MODELLED_TRAITS: [&str; 13] = [
    "Clone",
    "Default",
    "PartialEq",
    "PartialOrd",
    "Ord",
    "From",
    "Into",
    "TryFrom",
    "TryInto",
    "Iterator",
    "IntoIterator",
    "DoubleEndedIterator",
    "ExactSizeIterator",
];

const NUMBER_FUNCTIONS: [&str; 6] =
    ["from_bits", "from_le_bytes", "from_be_bytes", "from_ne_bytes", "from_be", "from_le"];

/// How the copy reaches the probe of a function that is named by a path.
pub struct Callee {
    pub probe: ExprPath,
    /// It is a user's free function, which an unmarked one could shadow.
    pub is_free: bool,
    /// It is taken for a function of `core`, though the path does not say so.
    pub is_guessed: bool,
}

impl Walker<'_> {
    pub fn path(&mut self, path: &ExprPath) -> Result<Part> {
        let (name, span) = (names::last(&path.path), last_ident(path).span());
        if let Some((written, variable, known)) = self.variable(path) {
            return Ok(Part::new(
                line(span),
                ExprKind::Variable(variable),
                TokenTree::from(written),
            )
            .known(known));
        }
        refuse_types(|refuser| refuser.visit_expr_path(path))?;
        let argument = hidden("argument");
        match name.as_str() {
            "None" => self.build(&path.path, Vec::new(), None, &path.to_token_stream()),
            "Some" | "Ok" | "Err" => self.expr(&parse_quote!(|#argument| #path(#argument))),
            _ if self.is_constant(path) => {
                let is_number = names::primitive_owner(path, None).is_some();
                let known = if is_number { Known::Scalar } else { Known::Nothing };
                Ok(self.constant(path, &name, span).known(known))
            }
            _ => self.function_value(path),
        }
    }

    pub fn variable(&mut self, path: &ExprPath) -> Option<(Ident, VariableId, Known)> {
        let name = path.path.get_ident().filter(|_| path.qself.is_none())?;
        let name = if name == "self" { hidden("self") } else { name.clone() };
        self.scope.find(&name).map(|(variable, known)| (name, variable, known))
    }

    pub fn is_constant(&mut self, path: &ExprPath) -> bool {
        let name = names::last(&path.path);
        names::is_capitalised(&name) && name != "None" && self.variable(path).is_none()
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
        let Callee { probe, is_free, is_guessed } = self.callee(path);
        let (slot, call) =
            if is_free || is_guessed { self.facts.callee() } else { self.facts.unchecked_callee() };
        let line = line(last_ident(path).span());
        Ok(Part::new(line, ExprKind::Function(slot), quote!(__tie(#call, #path, #probe))))
    }

    /// The count of parameters, if the path names a number's own method, such as `f32::abs`.
    pub fn number_method(&self, path: &ExprPath) -> Option<usize> {
        names::primitive_owner(path, self.context.self_type.as_ref())?;
        parameter_count(&last_ident(path).to_string())
    }

    /// `f32::abs(x)` as `x.abs()`.
    pub fn as_method_call(&self, path: &ExprPath, call: &syn::ExprCall) -> Option<Expr> {
        self.number_method(path)?;
        let number = names::primitive_owner(path, self.context.self_type.as_ref())?;
        let (mut arguments, method) = (call.args.iter(), last_ident(path));
        let (first, name) = (arguments.next()?, hidden("number"));
        let borrow = (method == "total_cmp").then(|| quote!(&));
        Some(
            parse_quote!(({ let #name: #borrow #number = #first; #name }).#method(#(#arguments),*)),
        )
    }

    pub fn callee(&self, path: &ExprPath) -> Callee {
        let (root, name) = (self.context.root, names::last(&path.path));
        let parent = names::parent(&path.path);
        let last = &path.path.segments[path.path.segments.len() - 1];
        let module = parent.as_deref().unwrap_or_default();
        let of_core = core_functions::model_owner(&path.path).map(|name| format_ident!("{name}"));
        let first = &path.path.segments[0].ident;
        let is_guessed = of_core.is_some() && first != "core" && first != "std";
        let owner = names::primitive_owner(path, self.context.self_type.as_ref());

        let modelled: Option<ExprPath> = if let Some(owner) = of_core {
            Some(parse_quote!(#root::models::#owner::#last))
        } else if let Some(number) = owner.filter(|_| NUMBER_FUNCTIONS.contains(&name.as_str())) {
            Some(parse_quote!(<#number as #root::models::NumberFunctions>::#last))
        } else if MODELLED_TRAITS.contains(&module) {
            let model = format_ident!("{module}Model");
            let arguments = &path.path.segments[path.path.segments.len() - 2].arguments;
            let ty = path.qself.as_ref().map_or_else(|| quote!(_), |it| it.ty.to_token_stream());
            Some(parse_quote!(<#ty as #root::models::#model #arguments>::#last))
        } else {
            None
        };
        let path = modelled.as_ref().unwrap_or(path);
        Callee { probe: names::probe_path(path), is_free: !names::is_associated(path), is_guessed }
    }
}

pub fn last_ident(path: &ExprPath) -> &Ident {
    &path.path.segments[path.path.segments.len() - 1].ident
}
