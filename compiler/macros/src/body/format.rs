//! Reads a format string and its arguments.

use crate::names;
use crate::origin::{parse_quote, quote};
use isokern_syntax::Piece;
use syn::{Expr, Ident, LitStr};

#[derive(Default)]
pub struct Format {
    /// The arguments, and then the variables that the string names.
    pub values: Vec<Expr>,
    /// A placeholder that rustc will refuse has a position past the values.
    pub pieces: Vec<Piece>,
}

impl Format {
    /// It has no pieces unless the arguments start with a string literal.
    pub fn parse(arguments: &[Expr]) -> Self {
        let Some(format) = arguments.first().and_then(string) else { return Self::default() };
        let (mut names, mut values): (Vec<_>, Vec<_>) =
            (0..).zip(&arguments[1..]).map(named_argument).unzip();
        let (mut pieces, mut text, mut next) = (Vec::new(), String::new(), 0);
        let whole = format.value();
        let mut characters = whole.chars().peekable();
        while let Some(character) = characters.next() {
            if !"{}".contains(character) || characters.next_if_eq(&character).is_some() {
                text.push(character);
                continue;
            }
            let written: String = characters.by_ref().take_while(|&c| c != '}').collect();
            let (name, style) = written.split_once(':').unwrap_or((written.trim_end(), ""));
            // This precision takes an argument of its own.
            next += usize::from(style.contains(".*"));
            let position = if name.is_empty() {
                next += 1;
                Some(next - 1)
            } else if let Some(given) = names.iter().position(|given| given == name) {
                Some(given)
            } else if let Ok(mut variable) = syn::parse_str::<Ident>(name) {
                variable.set_span(format.span());
                names.push(name.into());
                values.push(parse_quote!(#variable));
                Some(values.len() - 1)
            } else {
                name.parse().ok()
            };
            pieces.push(Piece::Text(std::mem::take(&mut text)));
            pieces.push(Piece::Value { position: position.unwrap_or(usize::MAX), written });
        }
        pieces.push(Piece::Text(text));
        Self { values, pieces }
    }

    /// Adds some text, and then a placeholder with its value.
    pub fn push(&mut self, text: &str, written: &str, value: Expr) {
        let placeholder = Piece::Value { position: self.values.len(), written: written.into() };
        self.pieces.extend([Piece::Text(text.into()), placeholder]);
        self.values.push(value);
    }

    /// Drops the other values, whose placeholders become text.
    pub fn keep_only(&mut self, is_kept: impl Fn(&Expr) -> bool) {
        let kept: Vec<_> = (0..self.values.len()).filter(|&at| is_kept(&self.values[at])).collect();
        self.values.retain(is_kept);
        for piece in &mut self.pieces {
            if let Piece::Value { position, written } = piece {
                match kept.binary_search(position) {
                    Ok(new) => *position = new,
                    Err(_) => *piece = Piece::Text(format!("{{{written}}}")),
                }
            }
        }
    }
}

pub fn string(expr: &Expr) -> Option<&LitStr> {
    match names::bare(expr) {
        Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => Some(text),
        _ => None,
    }
}

/// A format argument, with its name or else its position.
fn named_argument((position, argument): (usize, &Expr)) -> (String, Expr) {
    match argument {
        Expr::Assign(syn::ExprAssign { left, right, .. }) => {
            (quote!(#left).to_string(), (**right).clone())
        }
        value => (position.to_string(), value.clone()),
    }
}
