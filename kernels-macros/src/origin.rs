//! Where the tokens of a probe claim to come from.
//!
//! After an edit, rustc checks again all that a macro wrote further down in the file, since the
//! macro's call has moved by some bytes. Tokens that claim to be the author's own are spared that,
//! unless their lines move. So a probe borrows a span of the function's where it can.

use proc_macro2::{Span, TokenStream};
use std::cell::Cell;

thread_local!(static BORROWED: Cell<Option<Span>> = const { Cell::new(None) });

/// Runs `generate` with a borrowed span, or with the macro's own.
pub fn with<T>(borrowed: Option<Span>, generate: impl FnOnce() -> T) -> T {
    let outer = BORROWED.replace(borrowed);
    let generated = generate();
    BORROWED.set(outer);
    generated
}

/// Moves a borrowed span, so that errors in what `generate` writes are shown near their cause.
pub fn near<T>(span: Option<Span>, generate: impl FnOnce() -> T) -> T {
    let borrowed = BORROWED.get();
    with(borrowed.map(|borrowed| span.map_or(borrowed, |it| borrowed.located_at(it))), generate)
}

pub fn span() -> Span {
    BORROWED.get().unwrap_or_else(Span::call_site)
}

/// For a local variable.
pub fn hygienic_span() -> Span {
    BORROWED.get().unwrap_or_else(Span::mixed_site)
}

/// Tokens with the macro's own span. Cargo does not optimise macros, so rustc's lexer is much
/// quicker than `quote!`.
pub fn lex(text: &'static str) -> TokenStream {
    text.parse::<proc_macro::TokenStream>().expect("the text is Rust").into()
}

macro_rules! quote {
    ($($tokens:tt)*) => { ::quote::quote_spanned!($crate::origin::span()=> $($tokens)*) };
}

macro_rules! parse_quote {
    ($($tokens:tt)*) => { ::syn::parse_quote_spanned!($crate::origin::span()=> $($tokens)*) };
}

macro_rules! format_ident {
    ($($format:tt)*) => { ::syn::Ident::new(&format!($($format)*), $crate::origin::span()) };
}

pub(crate) use {format_ident, parse_quote, quote};
