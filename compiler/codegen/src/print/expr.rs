//! A printed expression has the C type of its IR type, or `int` if that is narrower.

use super::body::Body;
use super::types::ELEMENTS;
use crate::ir::{Expr, Place, Projection, Root, Scalar, Type, TypeId};
use std::fmt;

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Binding {
    Choice,
    Or,
    And,
    /// Shifts and bitwise operators, which are always put in parentheses for the reader's sake.
    Bits,
    Comparison,
    Sum,
    Product,
    Prefix,
    Atom,
}

pub(super) struct Code(pub Binding, pub String);

impl Code {
    pub fn atom(text: String) -> Self {
        Self(if text.starts_with(['-', '(']) { Binding::Prefix } else { Binding::Atom }, text)
    }

    /// The text, in parentheses if it binds less tightly than this.
    pub fn at_least(self, binding: Binding) -> String {
        if self.0 >= binding { self.1 } else { format!("({})", self.1) }
    }

    pub fn prefixed(self, operator: &str) -> Self {
        // `- -x` must not become `--x`.
        let least = if operator == "-" { Binding::Atom } else { Binding::Prefix };
        Self(Binding::Prefix, format!("{operator}{}", self.at_least(least)))
    }

    pub fn cast(self, ty: &str) -> Self {
        self.prefixed(&format!("({ty})"))
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.1)
    }
}

impl Body<'_, '_> {
    pub fn expr(&mut self, expr: &Expr) -> Code {
        match expr {
            Expr::Literal(scalar, bits) => Code::atom(self.file.literal(*scalar, *bits)),
            Expr::Zero(ty) => match self.typing.types[*ty] {
                Type::Scalar(scalar) => self.expr(&Expr::Literal(scalar, 0)),
                Type::Struct { .. } | Type::Array { .. } => self.compose(*ty, &[]),
                Type::Pointer(_) | Type::PointerInto(..) => {
                    Code::atom("0".to_owned()).cast(&self.file.ty(*ty))
                }
            },
            Expr::Read(place) => self.place(place),
            Expr::Address(place) => self.place(place).prefixed("&"),
            Expr::Offset(pointer, count) => {
                let pointer = self.expr(pointer).at_least(Binding::Sum);
                let count = self.index(count).at_least(Binding::Product);
                Code(Binding::Sum, format!("{pointer} + {count}"))
            }
            Expr::Compose(ty, parts) => self.compose(*ty, parts),
            Expr::Unary(op, operand) => self.unary(*op, operand),
            Expr::Binary(op, left, right) => self.binary(*op, left, right),
            Expr::MulAdd(operands) => {
                let sum = self.math("fma", &operands.each_ref());
                self.sealed(sum)
            }
            Expr::Cast(to, operand) => self.cast(*to, operand),
            Expr::Bitcast(to, operand) => {
                self.file.uses_f64 |= to.size() == 8;
                let dialect = self.file.dialect;
                self.builtin(
                    if to.is_float() { dialect.from_bits } else { dialect.to_bits },
                    operand,
                )
            }
            Expr::Select(operands) => self.select(operands),
        }
    }

    pub fn scalar(&self, expr: &Expr) -> Scalar {
        self.typing.scalar(expr).expect("operators take scalars")
    }

    fn cast(&mut self, to: Scalar, operand: &Expr) -> Code {
        let (from, operand) = (self.scalar(operand), self.expr(operand));
        if from.is_float() && !to.is_float() {
            return Code::atom(format!("{}({operand})", self.file.saturating_cast(from, to)));
        }
        let code = operand.cast(self.file.scalar(to));
        match from {
            Scalar::I8 | Scalar::I16 if !to.is_float() && to.size() > from.size() => {
                self.with_opaque_sign(code, to)
            }
            Scalar::Bool => self.sealed(code),
            _ => code,
        }
    }

    fn select(&mut self, [test, then, otherwise]: &[Expr; 3]) -> Code {
        match (then, otherwise) {
            (_, &Expr::FALSE) => return self.infix(Binding::And, test, "&&", then),
            (&Expr::TRUE, _) => return self.infix(Binding::Or, test, "||", otherwise),
            (&Expr::FALSE, _) => {
                return self.infix(Binding::And, &test.clone().inverted(), "&&", otherwise);
            }
            (_, &Expr::TRUE) => {
                return self.infix(Binding::Or, &test.clone().inverted(), "||", then);
            }
            _ => {}
        }
        let test = self.expr(test);
        let [test, first] = [self.sealed(test), self.expr(then)].map(|it| it.at_least(Binding::Or));
        let code = Code(Binding::Choice, format!("{test} ? {first} : {}", self.expr(otherwise)));
        match self.typing.scalar(then) {
            Some(scalar) => self.narrowed(code, scalar),
            None => code,
        }
    }

    /// Undoes C's promotion to `int`.
    pub fn narrowed(&mut self, code: Code, scalar: Scalar) -> Code {
        let is_promoted = scalar.size() < 4 && scalar != Scalar::Bool;
        if is_promoted { code.cast(self.file.scalar(scalar)) } else { code }
    }

    fn compose(&mut self, ty: TypeId, parts: &[Expr]) -> Code {
        let parts: Vec<_> = parts.iter().map(|part| self.expr(part).1).collect();
        let (name, braces) = (self.file.ty(ty), self.file.braces(ty, &parts));
        let is_cpp = self.file.dialect.is_cpp;
        Code::atom(if is_cpp { format!("{name}{braces}") } else { format!("({name}){braces}") })
    }

    /// An index needs no suffix or cast to say its type.
    fn index(&mut self, index: &Expr) -> Code {
        match index {
            Expr::Literal(_, value @ ..0x8000_0000) => Code::atom(value.to_string()),
            Expr::Cast(_, narrow) if self.scalar(narrow) == Scalar::U32 => self.expr(narrow),
            other => self.expr(other),
        }
    }

    pub fn place(&mut self, place: &Place) -> Code {
        let mut separator = ".";
        let mut text = match &place.root {
            Root::Local(local) => self.name(*local),
            Root::Constant(constant) => self.file.constant(*constant),
            Root::Pointee(pointer) => match &**pointer {
                Expr::Offset(base, index) => {
                    format!("{}[{}]", self.expr(base).at_least(Binding::Atom), self.index(index))
                }
                pointer if place.path.is_empty() => return self.expr(pointer).prefixed("*"),
                pointer => {
                    separator = "->";
                    self.expr(pointer).at_least(Binding::Atom)
                }
            },
        };
        let mut ty = self.typing.root(&place.root);
        for projection in &place.path {
            let member = match projection {
                Projection::Field(index) => self.file.definition(ty).fields[*index].clone(),
                Projection::Element(index) => format!("{ELEMENTS}[{}]", self.index(index)),
            };
            text = format!("{text}{separator}{member}");
            (ty, separator) = (self.typing.project(ty, projection), ".");
        }
        Code(Binding::Atom, text)
    }
}
