//! What generated code calls things, and what the spelling of a name says about it.

use crate::core_names::PRIMITIVES;
use crate::tokens::Append;
use crate::{crate_index, origin};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, ExprLit, ExprPath, ExprUnary, Ident, Lit, Member, PathSegment, Type, UnOp};

/// The probe of a free function, and the end of the name of a method's. When a callee is not
/// marked, rustc's error shows this name.
const PROBE: &str = "marked_gpu_hd";

/// The module that holds what expansions use.
#[derive(Clone, Copy)]
pub enum Root {
    Core,
    Facade,
}

impl ToTokens for Root {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let name = match self {
            Self::Core => "isokern_core",
            Self::Facade => "isokern",
        };
        tokens.sign("::").word(name).sign("::").word("__private");
    }
}

impl Root {
    /// The path of something in it, in tokens that have a span of the author's.
    pub fn at(self, span: Span, rest: &TokenStream) -> TokenStream {
        let root = origin::with(Some(span), || self.into_token_stream());
        quote::quote_spanned!(span=> #root::#rest)
    }
}

/// A local variable that users' code cannot see.
pub fn hidden(name: impl std::fmt::Display) -> Ident {
    Ident::new(&format!("__{name}"), origin::hygienic_span())
}

pub fn function_probe(span: Span) -> Ident {
    Ident::new(PROBE, span)
}

pub fn method_probe(method: &Ident) -> Ident {
    format_ident!("{}__{PROBE}", method.unraw(), span = method.span())
}

/// The path of the probe of the function that `path` names.
pub fn probe_path(path: &ExprPath) -> ExprPath {
    let mut probe = path.clone();
    let last = probe.path.segments.last_mut().expect("a path has a segment");
    if is_associated(path) {
        last.ident = method_probe(&last.ident);
    } else {
        let arguments = std::mem::take(&mut last.arguments);
        let ident = function_probe(last.ident.span());
        probe.path.segments.push(PathSegment { ident, arguments });
    }
    probe
}

/// Whether a path ends in an item of a type or a trait, rather than of a module.
pub fn is_associated(path: &ExprPath) -> bool {
    path.qself.is_some()
        || parent(&path.path).is_some_and(|name| is_capitalised(&name) || is_primitive(&name))
}

pub fn last(path: &syn::Path) -> String {
    path.segments.last().map(|segment| segment.ident.unraw().to_string()).unwrap_or_default()
}

pub fn parent(path: &syn::Path) -> Option<String> {
    path.segments.iter().nth_back(1).map(|segment| segment.ident.to_string())
}

pub fn is_capitalised(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(char::is_uppercase)
}

pub fn is_camel_case(name: &str) -> bool {
    is_capitalised(name) && name.contains(char::is_lowercase)
}

/// Or a variant, by Rust's convention or by C++'s `kPion`.
pub fn seems_a_constant(name: &str) -> bool {
    let is_prefixed = name.strip_prefix('k').is_some_and(is_capitalised);
    is_capitalised(name) || (is_prefixed && !crate_index::get().has_function(name))
}

pub fn is_primitive(name: &str) -> bool {
    PRIMITIVES.contains(&name)
}

/// The name of a type, if it is a primitive.
pub fn primitive(ty: &Type) -> Option<String> {
    match bare_type(ty) {
        Type::Path(path) if path.qself.is_none() => {
            path.path.get_ident().map(Ident::to_string).filter(|name| is_primitive(name))
        }
        _ => None,
    }
}

/// The primitive whose own item a path names, as in `f32::max`, `<u8>::pow` or `Self::abs`.
pub fn primitive_owner(path: &ExprPath, self_type: Option<&Type>) -> Option<Ident> {
    let name = match (&path.qself, parent(&path.path)) {
        (Some(qself), _) if qself.position == 0 => primitive(&qself.ty)?,
        (None, Some(name)) if name == "Self" => primitive(self_type?)?,
        (None, Some(name)) if is_primitive(&name) => name,
        _ => return None,
    };
    Some(Ident::new(&name, origin::span()))
}

/// A type without the parentheses around it, or the invisible ones that `macro_rules!` adds.
pub fn bare_type(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare_type(&group.elem),
        Type::Paren(paren) => bare_type(&paren.elem),
        ty => ty,
    }
}

/// The same for an expression.
pub fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => bare(&group.expr),
        Expr::Paren(paren) => bare(&paren.expr),
        expr => expr,
    }
}

/// `None` if it is no literal.
pub fn is_float_literal(expr: &Expr) -> Option<bool> {
    match bare(expr) {
        Expr::Lit(ExprLit { lit: Lit::Int(it), .. }) => Some(it.suffix().starts_with('f')),
        Expr::Lit(ExprLit { lit, .. }) => Some(matches!(lit, Lit::Float(_))),
        Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) => is_float_literal(expr),
        _ => None,
    }
}

pub fn member_name(member: &Member) -> String {
    match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

/// The first token of an expression, whose line rustc gives to a failed check of the whole.
pub fn start(mut expr: &Expr) -> Span {
    loop {
        expr = match expr {
            Expr::Binary(syn::ExprBinary { left: first, .. })
            | Expr::Call(syn::ExprCall { func: first, .. })
            | Expr::Cast(syn::ExprCast { expr: first, .. })
            | Expr::Field(syn::ExprField { base: first, .. })
            | Expr::Group(syn::ExprGroup { expr: first, .. })
            | Expr::Index(syn::ExprIndex { expr: first, .. })
            | Expr::MethodCall(syn::ExprMethodCall { receiver: first, .. })
            | Expr::Try(syn::ExprTry { expr: first, .. }) => first,
            Expr::Path(path) if path.qself.is_none() => return path.path.segments[0].ident.span(),
            Expr::Paren(paren) => return paren.paren_token.span.open(),
            Expr::Lit(literal) => return literal.lit.span(),
            Expr::Unary(unary) => return unary.op.span(),
            other => {
                return other
                    .to_token_stream()
                    .into_iter()
                    .next()
                    .map_or_else(Span::call_site, |it| it.span());
            }
        };
    }
}
