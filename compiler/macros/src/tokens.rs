//! Writes tokens without `quote!`, where a probe has many of them.
//!
//! Adding a token to a stream is quick. Adding a stream takes three or four calls into rustc,
//! through code that Cargo does not optimise.

use crate::origin;
use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt};

/// Tokens, which are not put in a stream if there is only one.
#[derive(Clone)]
pub enum Fragment {
    Token(TokenTree),
    Stream(TokenStream),
}

impl Fragment {
    pub fn in_parentheses(self) -> Self {
        let stream = match self {
            Self::Token(token) => token.into(),
            Self::Stream(stream) => stream,
        };
        Self::Token(group(Delimiter::Parenthesis, stream).into())
    }
}

impl From<TokenStream> for Fragment {
    fn from(stream: TokenStream) -> Self {
        Self::Stream(stream)
    }
}

impl From<TokenTree> for Fragment {
    fn from(token: TokenTree) -> Self {
        Self::Token(token)
    }
}

impl ToTokens for Fragment {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::Token(token) => tokens.append(token.clone()),
            Self::Stream(stream) => stream.to_tokens(tokens),
        }
    }
}

pub fn group(delimiter: Delimiter, stream: TokenStream) -> Group {
    let mut group = Group::new(delimiter, stream);
    group.set_span(origin::span());
    group
}

/// Each method adds to the end of a stream.
pub trait Append {
    fn word(&mut self, word: &str) -> &mut Self;
    /// Punctuation, such as `;` or `::`.
    fn sign(&mut self, sign: &str) -> &mut Self;
    fn add(&mut self, tokens: &impl ToTokens) -> &mut Self;
    fn in_parentheses(&mut self, fill: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self;
}

impl Append for TokenStream {
    fn word(&mut self, word: &str) -> &mut Self {
        self.append(Ident::new(word, origin::span()));
        self
    }

    fn sign(&mut self, sign: &str) -> &mut Self {
        let mut rest = sign.as_bytes();
        while let [first, after @ ..] = rest {
            let spacing = if after.is_empty() { Spacing::Alone } else { Spacing::Joint };
            let mut punct = Punct::new(*first as char, spacing);
            punct.set_span(origin::span());
            self.append(punct);
            rest = after;
        }
        self
    }

    fn add(&mut self, tokens: &impl ToTokens) -> &mut Self {
        tokens.to_tokens(self);
        self
    }

    fn in_parentheses(&mut self, fill: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        let mut inner = Self::new();
        fill(&mut inner);
        self.append(group(Delimiter::Parenthesis, inner));
        self
    }
}
