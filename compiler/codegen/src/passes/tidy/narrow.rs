//! Computes in 32 bits what is known to fit, since a GPU needs several instructions for 64.

use super::forward::Forwarder;
use crate::PrintOptions;
use crate::ir::{
    BinaryOp, Expr, FunctionId, LocalId, Module, Scalar, Statement, Type, Typing, size, walk_mut,
};
use crate::passes::Usage;
use std::collections::HashMap;

/// For each local that was assigned, whether all its values are narrow.
pub(super) type Narrow = HashMap<LocalId, bool>;

impl Forwarder<'_> {
    /// The statement's operands in narrow form, by what is known just before it.
    pub(super) fn narrow_operands(
        &mut self,
        statement: &Statement,
        locals: &mut Narrow,
    ) -> Vec<Expr> {
        if let Some(local) = statement.target() {
            let fits = match statement {
                Statement::Assign(place, value) => place.path.is_empty() && self.fits(value),
                Statement::Steps { count, body, .. } => self.fits(count) && !is_streaming(body),
                _ => false,
            };
            *locals.entry(local).or_insert(true) &= fits;
        }
        statement.operands().into_iter().map(|operand| self.narrowed(operand)).collect()
    }

    fn fits(&mut self, expr: &Expr) -> bool {
        self.typing.scalar(expr) == Some(Scalar::U64)
            && self.maximum(expr) <= PrintOptions::MAX_NARROW
    }

    fn narrowed(&mut self, expr: &Expr) -> Expr {
        let mut copy = expr.clone();
        for (new, old) in copy.operands_mut().into_iter().zip(expr.operands()) {
            *new = self.narrowed(old);
        }
        match (expr, &mut copy) {
            // A sum that cannot wrap lets a constant term become part of the load or store.
            (Expr::Offset(_, sum), Expr::Offset(_, count)) => {
                if let Expr::Binary(BinaryOp::Add, a, b) = &**sum {
                    **count = Expr::binary(BinaryOp::Add, self.narrowed(a), self.narrowed(b));
                }
            }
            (Expr::Binary(op, a, b), Expr::Binary(_, left, right))
                if self.fits(a) && self.fits(b) =>
            {
                let is_plain = !matches!(
                    op,
                    BinaryOp::ShiftLeft | BinaryOp::ShiftRight | BinaryOp::MultiplyHigh
                );
                if op.is_comparison() || (is_plain && self.fits(expr)) {
                    let narrow = Expr::binary(*op, low(left.take()), low(right.take()));
                    return if op.is_comparison() { narrow } else { wide(narrow) };
                }
            }
            (_, Expr::Select(operands)) if self.fits(expr) => {
                let [test, then, otherwise] = operands.each_mut().map(Expr::take);
                return wide(Expr::select(test, low(then), low(otherwise)));
            }
            _ => {}
        }
        copy
    }
}

/// Whether a step does little but load and store at its own index. If that index is wide, the
/// vendor's compiler unrolls the phase and moves each pointer on once for several steps.
fn is_streaming(step: &[Statement]) -> bool {
    const LONGEST: usize = 60;
    size(step) <= LONGEST && step.iter().all(|it| matches!(it, Statement::Assign(..)))
}

/// Makes a `u32` of each `u64` local that only ever holds narrow values.
pub(super) fn narrow_locals(module: &mut Module, id: FunctionId, mut narrow: Narrow) {
    let Module { types, constants, functions, .. } = module;
    let function = &mut functions[id];
    let usage = Usage::of(function);
    narrow.retain(|local, fits| {
        *fits && !usage[*local].addressed && !function.parameters.contains(local)
    });
    let ty = types.intern(Type::Scalar(Scalar::U32));
    narrow.keys().for_each(|&local| function.locals[local].ty = ty);

    let is_narrow = |local: Option<LocalId>| local.is_some_and(|local| narrow.contains_key(&local));
    let typing = Typing { types, constants, locals: &function.locals };
    let is_widened = |expr: &Expr| match expr {
        Expr::Literal(Scalar::U64, bits) => *bits <= PrintOptions::MAX_NARROW,
        Expr::Cast(Scalar::U64, inner) => typing.scalar(inner) == Some(Scalar::U32),
        _ => false,
    };
    walk_mut(&mut function.body, &mut |statement| {
        let assigns_narrow = is_narrow(statement.target());
        for operand in statement.operands_mut() {
            operand.rewrite(&mut |expr| {
                if is_narrow(expr.root_local()) {
                    *expr = wide(expr.take());
                } else if let Expr::Binary(op, left, right) = expr
                    && op.is_comparison()
                    && is_widened(left)
                    && is_widened(right)
                {
                    // A loop's test, whose counter was not known to be narrow until now.
                    *expr = Expr::binary(*op, low(left.take()), low(right.take()));
                }
            });
            if assigns_narrow {
                *operand = low(operand.take());
            }
        }
    });
}

fn low(expr: Expr) -> Expr {
    Expr::Cast(Scalar::U32, Box::new(expr))
}

fn wide(expr: Expr) -> Expr {
    Expr::Cast(Scalar::U64, Box::new(expr))
}
