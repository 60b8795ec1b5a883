//! The source positions that a probe's tokens are given.
//!
//! After an edit, rustc checks again all that a macro wrote further down in the file, because the
//! macro's call has moved. It does not do so for tokens with positions in the user's own code, unless
//! their lines have moved. So a probe takes its positions from the function that it describes.

use proc_macro2::{Span, TokenStream};
use std::cell::Cell;

thread_local! {
    static BORROWED: Cell<Option<Span>> = const { Cell::new(None) };
    static FIRST_LINE: Cell<u32> = const { Cell::new(0) };
}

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

/// Runs `generate` with lines counted from where `Location::caller` would find a call that it
/// writes, if that is known. Otherwise they count from the top of the file. Tells it which.
pub fn counting_lines<T>(generate: impl FnOnce(bool) -> T) -> T {
    let call = BORROWED.get().filter(|span| !is_expanded(*span));
    let outer = FIRST_LINE.replace(call.map_or(0, line_in_file));
    let generated = generate(call.is_some());
    FIRST_LINE.set(outer);
    generated
}

/// Stable Rust shows a span's expansion only in its debug form, `#7 bytes(10..12)`. What no macro
/// wrote has `#0`.
pub fn expansion(span: Span) -> String {
    format!("{span:?}").split(' ').next().unwrap_or_default().to_owned()
}

pub fn is_expanded(span: Span) -> bool {
    expansion(span) != "#0"
}

/// It wraps for a token from further up, which `macro_rules!` can pass in.
pub fn line(span: Span) -> u32 {
    line_in_file(span).wrapping_sub(FIRST_LINE.get())
}

fn line_in_file(span: Span) -> u32 {
    u32::try_from(span.unwrap().line()).unwrap_or(u32::MAX)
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
