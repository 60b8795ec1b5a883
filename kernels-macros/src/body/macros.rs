//! The macros that device code may use.

use super::macro_call::failed_assertion;
use super::{Known, MacroCall, Part, Walker, line};
use crate::names;
use crate::origin::{parse_quote, quote};
use isokern_syntax::{self as syntax, ExprKind, Piece};
use syn::{Error, Expr, Ident, LitStr, Macro, Result};

impl Walker<'_> {
    pub fn macro_call(&mut self, call: &Macro) -> Result<Part> {
        let (name, span) = (names::last(&call.path), call.bang_token.span);
        if name == "cfg" || name == "line" {
            return Ok(self.constant(call, &name, span).known(Known::Scalar));
        }
        match MacroCall::parse(call)? {
            MacroCall::Matches { value, pattern, guard } => {
                let guard = guard.iter();
                let selection =
                    parse_quote!(match (#value) { #pattern #(if #guard)* => true, _ => false });
                Ok(self.expr(&selection)?.known(Known::Scalar))
            }
            MacroCall::List(arguments) if name == "device_println" => self.print(call, &arguments),
            MacroCall::List(arguments) => {
                let plain = name.trim_start_matches("debug_");
                let assertion = self.assertion(call, plain, &arguments)?;
                if plain == name {
                    return Ok(assertion);
                }
                let (condition, test) = self
                    .constant(::quote::quote!(::core::cfg!(debug_assertions)), "debug", span)
                    .split();
                let (then, copy) = assertion.split();
                let kind = ExprKind::If { condition, then, otherwise: None };
                Ok(Part::new(line(span), kind, quote!(if #test { #copy })))
            }
        }
    }

    fn assertion(&mut self, call: &Macro, name: &str, arguments: &[Expr]) -> Result<Part> {
        let line = line(call.bang_token.span);
        let (condition, standard, format): (Option<Expr>, String, _) = match (name, arguments) {
            ("assert", [test, rest @ ..]) => (Some(test.clone()), failed_assertion(call), rest),
            ("assert_eq", [a, b, rest @ ..]) => {
                (Some(parse_quote!((#a) == (#b))), "assertion `left == right` failed".into(), rest)
            }
            ("assert_ne", [a, b, rest @ ..]) => (
                Some(parse_quote!(!((#a) == (#b)))),
                "assertion `left != right` failed".into(),
                rest,
            ),
            ("panic", rest) => (None, "explicit panic".into(), rest),
            ("unreachable", rest) => {
                (None, "internal error: entered unreachable code".into(), rest)
            }
            ("todo", rest) => (None, "not yet implemented".into(), rest),
            ("unimplemented", rest) => (None, "not implemented".into(), rest),
            _ => {
                return Err(Error::new_spanned(
                    &call.path,
                    format!("`{name}!` needs more arguments"),
                ));
            }
        };
        // A device cannot format, so placeholders stay as they are.
        let text = match format.first().and_then(string).map(LitStr::value) {
            Some(own) if name == "assert" || name == "panic" => own,
            Some(own) => format!("{standard}: {own}"),
            None => standard,
        };
        let message = match format {
            [_, message] if self.context.model => self.expr(message)?.node,
            _ => syntax::Expr {
                line,
                kind: ExprKind::Text(text.replace("{{", "{").replace("}}", "}")),
            },
        };
        let (condition, test) = self.optional(condition.as_ref())?;
        let copy = test.map_or_else(|| quote!(loop {}), |test| quote!(if !#test { loop {} }));
        Ok(Part::new(line, ExprKind::Assert { condition, message: Box::new(message) }, copy))
    }

    fn print(&mut self, call: &Macro, arguments: &[Expr]) -> Result<Part> {
        let Some(format) = arguments.first().and_then(string) else {
            return Err(Error::new_spanned(
                &call.path,
                "`device_println!` starts with a string literal",
            ));
        };
        let mut values: Vec<(String, Expr)> =
            (0..).zip(&arguments[1..]).map(named_argument).collect();
        let (mut pieces, mut text, mut next) = (Vec::new(), String::new(), 0);
        let written = format.value();
        let mut characters = written.chars().peekable();
        while let Some(character) = characters.next() {
            if !"{}".contains(character) || characters.next_if_eq(&character).is_some() {
                text.push(character);
                continue;
            }
            let placeholder: String = characters.by_ref().take_while(|&c| c != '}').collect();
            let name = placeholder.trim_end_matches(":?");
            let position = if name.is_empty() {
                next += 1;
                Some(next - 1)
            } else if let Some(given) = values.iter().position(|(given, _)| given == name) {
                Some(given)
            } else {
                syn::parse_str::<Ident>(name).ok().map(|mut variable| {
                    variable.set_span(format.span());
                    values.push((name.into(), parse_quote!(#variable)));
                    values.len() - 1
                })
            };
            let Some(position) = position.filter(|&position| position < values.len()) else {
                let advice = format!(
                    "a device cannot print `{{{placeholder}}}`; write `{{}}` or `{{name}}`"
                );
                return Err(Error::new(format.span(), advice));
            };
            pieces.extend([Piece::Text(std::mem::take(&mut text)), Piece::Value(position)]);
        }
        pieces.push(Piece::Text(text + "\n"));
        let (nodes, copies) = self.list(values.iter().map(|(_, value)| value))?;
        let copy = quote!({ #(let _ = &(#copies);)* });
        Ok(Part::new(line(call.bang_token.span), ExprKind::Print(nodes, pieces), copy))
    }
}

fn string(expr: &Expr) -> Option<&LitStr> {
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
