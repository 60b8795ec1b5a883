use crate::names;
use crate::origin::{parse_quote, quote};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Error, Expr, Pat, Result, Token};

/// The arguments of one of the macros that device code may use.
pub enum MacroCall {
    /// An assertion, a panic or `device_println!`.
    List(Vec<Expr>),
    Matches {
        value: Box<Expr>,
        pattern: Box<Pat>,
        guard: Option<Box<Expr>>,
    },
}

impl MacroCall {
    pub fn parse(call: &syn::Macro) -> Result<Self> {
        let name = names::last(&call.path);
        let advice = match name.strip_prefix("debug_").unwrap_or(&name) {
            "assert" | "assert_eq" | "assert_ne" | "panic" | "unreachable" | "todo"
            | "unimplemented" | "device_println" => {
                let list = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)?;
                return Ok(Self::List(list.into_iter().collect()));
            }
            "matches" => return call.parse_body_with(Self::parse_matches),
            "println" | "print" | "eprintln" | "eprint" | "dbg" => "write `device_println!`",
            "vec" => "there is no heap; write an array, such as `[0; 16]`",
            "format" | "write" | "writeln" => "there are no strings; `device_println!` can print",
            _ => {
                "`#[gpu_hd]` cannot see what it expands to; write a `#[gpu_hd]` function, or have \
                 the macro generate the whole marked item"
            }
        };
        Err(Error::new_spanned(&call.path, format!("device code cannot use `{name}!`: {advice}")))
    }

    fn parse_matches(input: ParseStream<'_>) -> Result<Self> {
        let value = input.parse()?;
        input.parse::<Token![,]>()?;
        let pattern = Box::new(Pat::parse_multi_with_leading_vert(input)?);
        let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
        input.parse::<Option<Token![,]>>()?;
        Ok(Self::Matches { value, pattern, guard })
    }

    pub fn expressions_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        match self {
            Self::List(list) => list.iter_mut().collect::<Vec<_>>(),
            Self::Matches { value, guard, .. } => {
                std::iter::once(&mut **value).chain(guard.as_deref_mut()).collect()
            }
        }
        .into_iter()
    }

    /// Gives a bare `assert!` the message that it has on devices. rustc's own would quote the routed
    /// condition, and lay it out anew.
    pub fn with_message_of(mut self, written: &syn::Macro) -> Self {
        if let Self::List(list) = &mut self
            && list.len() == 1
            && names::last(&written.path).ends_with("assert")
        {
            let message = failed_assertion(written);
            list.extend([parse_quote!("{}"), parse_quote!(#message)]);
        }
        self
    }
}

/// What a bare `assert!` says when it fails.
pub fn failed_assertion(call: &syn::Macro) -> String {
    format!("assertion failed: {}", call.tokens.to_string().trim_end_matches(','))
}

impl ToTokens for MacroCall {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::List(list) => quote!(#(#list),*),
            Self::Matches { value, pattern, guard } => {
                let guard = guard.iter();
                quote!(#value, #pattern #(if #guard)*)
            }
        });
    }
}
