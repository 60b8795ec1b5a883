//! The macros that device code may use.

use super::format::{Format, string};
use super::macro_call::failed_assertion;
use super::{Known, MacroCall, Part, Walker, line};
use crate::names::{self, hidden};
use crate::origin::{parse_quote, quote};
use isokern_syntax::{BindingMode, ExprKind, Pattern, Piece, Statement, TypeRef};
use syn::{Error, Expr, Lit, Macro, Result, Stmt};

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
        let (condition, standard, format): (_, String, _) = match (name, arguments) {
            ("assert", [test, rest @ ..]) => (Some(test), failed_assertion(call), rest),
            ("assert_eq" | "assert_ne", [a, b, rest @ ..]) => {
                return self.comparison(call, name == "assert_eq", [a, b], rest);
            }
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
        let mut message = Format::parse(format);
        if message.pieces.is_empty() {
            message.pieces.push(Piece::Text(standard));
        } else if name != "assert" && name != "panic" {
            message.pieces.insert(0, Piece::Text(format!("{standard}: ")));
        }
        self.check(call, condition, message)
    }

    /// `assert_eq!` or `assert_ne!`, which evaluates each side once, and shows both.
    fn comparison(
        &mut self,
        call: &Macro,
        wants_equal: bool,
        sides: [&Expr; 2],
        format: &[Expr],
    ) -> Result<Part> {
        let mark = self.scope.mark();
        let (mut statements, mut copies) = (Vec::new(), Vec::new());
        let [left, right] = [("left", sides[0]), ("right", sides[1])].map(|(name, side)| {
            let (name, (value, copy)) = (hidden(name), self.expr(&parse_quote!(&(#side)))?.split());
            let variable = self.scope.declare(&name, false, Known::Nothing);
            statements.push(Statement::Let {
                pattern: Pattern::Bind(variable, BindingMode::Default, None),
                ty: TypeRef::Inferred,
                value: Some(value),
                otherwise: None,
                line: line(call.bang_token.span),
            });
            copies.push(quote!(let #name = #copy;));
            Result::Ok(parse_quote!(*#name))
        });
        let (left, right): (Expr, Expr) = (left?, right?);
        let (operator, condition) = match wants_equal {
            true => ("==", parse_quote!((#left) == (#right))),
            false => ("!=", parse_quote!(!((#left) == (#right)))),
        };
        let mut message = Format::parse(format);
        let colon = if message.pieces.is_empty() { "" } else { ": " };
        let start = format!("assertion `left {operator} right` failed{colon}");
        message.pieces.insert(0, Piece::Text(start));
        message.push("\n  left: ", "left:?", left);
        message.push("\n right: ", "right:?", right);
        let (check, copy) = self.check(call, Some(&condition), message)?.split();
        self.scope.leave(mark);
        let kind = ExprKind::Block { label: None, statements, tail: Some(check) };
        Ok(Part::new(line(call.bang_token.span), kind, quote!({ #(#copies)* #copy })))
    }

    fn check(
        &mut self,
        call: &Macro,
        condition: Option<&Expr>,
        mut message: Format,
    ) -> Result<Part> {
        let (condition, test) = self.optional(condition)?;
        message.keep_only(is_plain);
        let (values, copies) = self.list(&message.values)?;
        let failure = quote!({ #(let _ = &(#copies);)* loop {} });
        let copy = test.map_or_else(|| failure.clone(), |test| quote!(if !#test #failure));
        let kind = ExprKind::Assert { condition, values, pieces: message.pieces };
        Ok(Part::new(line(call.bang_token.span), kind, copy))
    }

    fn print(&mut self, call: &Macro, arguments: &[Expr]) -> Result<Part> {
        let Some(format) = arguments.first().and_then(string) else {
            return Err(Error::new_spanned(
                &call.path,
                "`device_println!` starts with a string literal",
            ));
        };
        let Format { values, mut pieces } = Format::parse(arguments);
        for piece in &pieces {
            if let Piece::Value { position, written } = piece
                && (*position >= values.len() || written.trim_end_matches(":?").contains(':'))
            {
                let advice =
                    format!("a device cannot print `{{{written}}}`; write `{{}}` or `{{name}}`");
                return Err(Error::new(format.span(), advice));
            }
        }
        pieces.push(Piece::Text("\n".into()));
        let (nodes, copies) = self.list(&values)?;
        let copy = quote!({ #(let _ = &(#copies);)* });
        Ok(Part::new(line(call.bang_token.span), ExprKind::Print(nodes, pieces), copy))
    }
}

/// Whether a value of a message needs no marked function. Any other may be for the host alone.
fn is_plain(value: &Expr) -> bool {
    match names::bare(value) {
        Expr::Path(_) => true,
        Expr::Lit(it) => matches!(it.lit, Lit::Int(_) | Lit::Float(_) | Lit::Bool(_) | Lit::Str(_)),
        Expr::Field(it) => is_plain(&it.base),
        Expr::Unary(it) => is_plain(&it.expr),
        Expr::Reference(it) => is_plain(&it.expr),
        Expr::Cast(it) => names::primitive(&it.ty).is_some() && is_plain(&it.expr),
        Expr::Index(it) => is_plain(&it.expr) && is_plain(&it.index),
        Expr::Binary(it) => is_plain(&it.left) && is_plain(&it.right),
        Expr::Block(it) => {
            matches!(&it.block.stmts[..], [Stmt::Expr(only, None)] if is_plain(only))
        }
        Expr::Range(it) => it.start.iter().chain(&it.end).all(|bound| is_plain(bound)),
        Expr::Tuple(it) => it.elems.iter().all(is_plain),
        Expr::MethodCall(it) => it.method == "len" && it.args.is_empty() && is_plain(&it.receiver),
        _ => false,
    }
}
