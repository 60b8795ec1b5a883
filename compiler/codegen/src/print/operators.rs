//! Rust's operators in C, with no undefined behaviour.
//!
//! Whatever could overflow is computed in an unsigned type that C does not promote. Every target
//! wraps a conversion to a signed type, and shifts a negative value right arithmetically.

use super::body::Body;
use super::expr::{Binding, Code};
use crate::ir::{BinaryOp, Expr, Root, Scalar, UnaryOp};

impl Body<'_, '_> {
    pub fn unary(&mut self, op: UnaryOp, operand: &Expr) -> Code {
        let (scalar, dialect) = (self.scalar(operand), self.file.dialect);
        match op {
            UnaryOp::Negate if scalar.is_float() => self.expr(operand).prefixed("-"),
            UnaryOp::Negate => self.binary(BinaryOp::Subtract, &Expr::Literal(scalar, 0), operand),
            UnaryOp::Not if scalar == Scalar::Bool => self.expr(operand).prefixed("!"),
            UnaryOp::Not => {
                let code = self.expr(operand).prefixed("~");
                self.narrowed(code, scalar)
            }
            UnaryOp::CountOnes => self.builtin(dialect.count_ones, operand),
            UnaryOp::LeadingZeros => self.builtin(dialect.leading_zeros, operand),
            UnaryOp::Abs => self.math("fabs", &[operand]),
            UnaryOp::Sqrt => self.math("sqrt", &[operand]),
            UnaryOp::Floor => self.rounding("floor", operand),
            UnaryOp::Ceil => self.rounding("ceil", operand),
            UnaryOp::Trunc => self.rounding("trunc", operand),
            UnaryOp::RoundTiesEven => self.rounding("rint", operand),
        }
    }

    fn rounding(&mut self, name: &str, operand: &Expr) -> Code {
        if self.file.dialect.rounds_nan {
            return self.math(name, &[operand]);
        }
        let scalar = self.scalar(operand);
        Code::atom(format!("{}({})", self.file.guarded_rounding(name, scalar), self.expr(operand)))
    }

    pub fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Code {
        let scalar = self.scalar(left);
        if can_overflow(op) && !scalar.is_float() {
            let code = self.wrapping(op, left, right, scalar);
            return if scalar == unsigned(scalar) {
                code
            } else {
                code.cast(self.file.scalar(scalar))
            };
        }
        let code = match (op, scalar) {
            (BinaryOp::MultiplyHigh, _) => {
                let name = self.file.dialect.multiply_high;
                Code::atom(format!("{name}({}, {})", self.expr(left), self.expr(right)))
            }
            (BinaryOp::Remainder, Scalar::F32 | Scalar::F64) => self.math("fmod", &[left, right]),
            (BinaryOp::Divide | BinaryOp::Remainder, _) if self.risks_float_division(right) => {
                let name = self.file.division(symbol(op).1, scalar);
                Code::atom(format!("{name}({}, {})", self.expr(left), self.expr(right)))
            }
            (BinaryOp::Add | BinaryOp::Subtract, _) if self.risks_negative_zero(left, right) => {
                let name = self.file.sealed_sum(symbol(op).1, scalar);
                Code::atom(format!("{name}({}, {})", self.expr(left), self.expr(right)))
            }
            // AMD's compiler would make a branch of each `&&` and `||`.
            (BinaryOp::And | BinaryOp::Or, Scalar::Bool) if self.file.dialect.may_reach_amd => {
                Code(Binding::Bits, self.chain(op, left, right)).cast(self.file.scalar(scalar))
            }
            // Operands have no effects, so it makes no difference that these may skip one.
            (BinaryOp::And, Scalar::Bool) => self.infix(Binding::And, left, "&&", right),
            (BinaryOp::Or, Scalar::Bool) => self.infix(Binding::Or, left, "||", right),
            (BinaryOp::Xor, Scalar::Bool) => self.binary(BinaryOp::NotEqual, left, right),
            (
                BinaryOp::Less | BinaryOp::LessEqual | BinaryOp::Greater | BinaryOp::GreaterEqual,
                Scalar::F32 | Scalar::F64,
            ) => {
                let [left, right] = self.ordered_floats([left, right]);
                join(symbol(op), left, right)
            }
            (BinaryOp::And | BinaryOp::Or, Scalar::I64 | Scalar::U64) => {
                let [left, right] = [left, right].map(|operand| {
                    let code = self.expr(operand);
                    self.sealed(code)
                });
                join(symbol(op), left, right)
            }
            (BinaryOp::ShiftRight, _) => {
                join(symbol(op), self.expr(left), self.amount(right, scalar))
            }
            _ => join(symbol(op), self.expr(left), self.expr(right)),
        };
        if matches!(op, BinaryOp::Add | BinaryOp::Subtract) {
            return self.sealed(code);
        }
        let code = if op.is_comparison() { code } else { self.narrowed(code, scalar) };
        // A division by a power of two is a shift as well.
        let shifts = matches!(op, BinaryOp::ShiftRight | BinaryOp::Divide);
        if shifts && scalar.is_signed() { self.with_opaque_sign(code, scalar) } else { code }
    }

    /// Operands that are all joined by `op` need no brackets among them.
    fn chain(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> String {
        let [left, right] = [left, right].map(|operand| match operand {
            Expr::Binary(inner, left, right) if *inner == op => self.chain(op, left, right),
            _ => self.expr(operand).at_least(Binding::Prefix),
        });
        format!("{left} {} {right}", symbol(op).1)
    }

    /// Where GCC 12's parser can reduce a sum to `0.0 - (float)n` or `0.0 - fabs(x)`, it negates,
    /// and so makes `-0.0`.
    fn risks_negative_zero(&self, left: &Expr, right: &Expr) -> bool {
        let is_nonzero = |expr: &Expr| match *expr {
            Expr::Literal(scalar, bits) => bits << (65 - scalar.bits()) != 0,
            _ => false,
        };
        [left, right].iter().all(|operand| self.may_show_its_sign(operand) && !is_nonzero(operand))
    }

    /// Whether a C parser might work out the value or the sign of a float.
    fn may_show_its_sign(&self, float: &Expr) -> bool {
        let shows = |operand: &Expr| self.may_show_its_sign(operand);
        match float {
            Expr::Literal(..) | Expr::Zero(_) | Expr::Bitcast(..) => true,
            Expr::Unary(op, operand) => *op == UnaryOp::Abs || shows(operand),
            Expr::Cast(_, operand) => !self.scalar(operand).is_float() || shows(operand),
            Expr::Binary(_, left, right) => shows(left) && shows(right),
            Expr::MulAdd(operands) => operands.iter().all(shows),
            Expr::Select(operands) => operands[1..].iter().any(shows),
            Expr::Read(place) => matches!(place.root, Root::Constant(_)),
            Expr::Address(_) | Expr::Offset(..) | Expr::Compose(..) => false,
        }
    }

    /// The operation in the unsigned type. Bits above those of `scalar` may be wrong.
    fn wrapping(&mut self, op: BinaryOp, left: &Expr, right: &Expr, scalar: Scalar) -> Code {
        let left = self.as_unsigned(left, scalar);
        let right = match op {
            BinaryOp::ShiftLeft => self.amount(right, scalar),
            _ => self.as_unsigned(right, scalar),
        };
        join(symbol(op), left, right)
    }

    fn as_unsigned(&mut self, expr: &Expr, scalar: Scalar) -> Code {
        let wide = unsigned(scalar);
        match *expr {
            Expr::Binary(op, ref left, ref right) if can_overflow(op) => {
                self.wrapping(op, left, right, scalar)
            }
            Expr::Literal(_, bits) if scalar.value(bits) >= 0 => {
                self.expr(&Expr::Literal(wide, bits))
            }
            _ if scalar == wide => self.expr(expr),
            _ => self.expr(expr).cast(self.file.scalar(wide)),
        }
    }

    fn amount(&mut self, amount: &Expr, shifted: Scalar) -> Code {
        let mask = u64::from(shifted.bits() - 1);
        match amount {
            Expr::Literal(_, bits) => Code::atom((bits & mask).to_string()),
            _ => join(symbol(BinaryOp::And), self.expr(amount), Code::atom(mask.to_string())),
        }
    }

    pub fn infix(&mut self, binding: Binding, left: &Expr, text: &str, right: &Expr) -> Code {
        join((binding, text), self.expr(left), self.expr(right))
    }

    /// A function of C's math library that is exact on every target.
    pub fn math(&mut self, name: &str, operands: &[&Expr]) -> Code {
        let is_narrow = self.scalar(operands[0]) == Scalar::F32;
        let suffix = if is_narrow { self.file.dialect.float_suffix } else { "" };
        let operands: Vec<_> = operands.iter().map(|operand| self.expr(operand).1).collect();
        Code::atom(format!("{name}{suffix}({})", operands.join(", ")))
    }

    /// One of the dialect's templates, chosen by the operand's width.
    pub fn builtin(&mut self, templates: [&str; 2], operand: &Expr) -> Code {
        let template = templates[usize::from(self.scalar(operand).size() == 8)];
        Code::atom(template.replace('$', &self.expr(operand).1))
    }
}

fn can_overflow(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::ShiftLeft)
}

pub(super) fn unsigned(scalar: Scalar) -> Scalar {
    if scalar.size() == 8 { Scalar::U64 } else { Scalar::U32 }
}

fn symbol(op: BinaryOp) -> (Binding, &'static str) {
    match op {
        BinaryOp::Add => (Binding::Sum, "+"),
        BinaryOp::Subtract => (Binding::Sum, "-"),
        BinaryOp::Multiply => (Binding::Product, "*"),
        BinaryOp::Divide => (Binding::Product, "/"),
        BinaryOp::Remainder => (Binding::Product, "%"),
        BinaryOp::And => (Binding::Bits, "&"),
        BinaryOp::Or => (Binding::Bits, "|"),
        BinaryOp::Xor => (Binding::Bits, "^"),
        BinaryOp::ShiftLeft => (Binding::Bits, "<<"),
        BinaryOp::ShiftRight => (Binding::Bits, ">>"),
        BinaryOp::Equal => (Binding::Comparison, "=="),
        BinaryOp::NotEqual => (Binding::Comparison, "!="),
        BinaryOp::Less => (Binding::Comparison, "<"),
        BinaryOp::LessEqual => (Binding::Comparison, "<="),
        BinaryOp::Greater => (Binding::Comparison, ">"),
        BinaryOp::GreaterEqual => (Binding::Comparison, ">="),
        BinaryOp::MultiplyHigh => unreachable!("it is a function in C"),
    }
}

fn join((binding, symbol): (Binding, &str), left: Code, right: Code) -> Code {
    let least = |operand: &Code, is_left| match binding {
        Binding::And | Binding::Or if operand.0 == binding => binding,
        Binding::And | Binding::Or => Binding::Comparison,
        Binding::Comparison => Binding::Sum,
        Binding::Sum | Binding::Product if is_left => binding,
        Binding::Sum => Binding::Product,
        Binding::Choice | Binding::Bits | Binding::Product | Binding::Prefix | Binding::Atom => {
            Binding::Prefix
        }
    };
    let (for_left, for_right) = (least(&left, true), least(&right, false));
    Code(binding, format!("{} {symbol} {}", left.at_least(for_left), right.at_least(for_right)))
}
