//! Cuts deep expressions into statements.
//!
//! C compilers stop at 256 levels of brackets, and the passes look at an expression once for each
//! of its levels.

use super::inline::replace_each;
use crate::ir::{
    Arena, Constant, Expr, FunctionId, Local, Module, Scalar, Statement, Type, Types, Typing,
};

/// A level is printed with at most three pairs of brackets.
const MAX_DEPTH: usize = 48;

pub(super) fn cut_deep_expressions(module: &mut Module, id: FunctionId) {
    let Module { types, constants, functions, .. } = module;
    let function = &mut functions[id];
    let mut cutter = Cutter { types, constants, locals: &mut function.locals };
    replace_each(&mut function.body, &mut |mut statement| {
        let mut before = Vec::new();
        for operand in statement.operands_mut() {
            cutter.cut(operand, &mut before);
        }
        before.push(statement);
        before
    });
}

struct Cutter<'a> {
    types: &'a mut Types,
    constants: &'a Arena<Constant>,
    locals: &'a mut Arena<Local>,
}

impl Cutter<'_> {
    /// Moves parts of `expr` to statements that must run before it, and returns its new depth.
    fn cut(&mut self, expr: &mut Expr, before: &mut Vec<Statement>) -> usize {
        // An arm of a `Select` may be evaluated only if it is chosen.
        let is_select = matches!(expr, Expr::Select(_));
        let (mut depth, mut arms) = (1, [Vec::new(), Vec::new()]);
        let count = if is_select && self.scalar(expr).is_none() { 1 } else { usize::MAX };
        for (position, operand) in expr.operands_mut().into_iter().enumerate().take(count) {
            let before =
                if is_select && position > 0 { &mut arms[position - 1] } else { &mut *before };
            depth = depth.max(1 + self.cut(operand, before));
        }
        let has_statements = arms.iter().any(|arm| !arm.is_empty());
        if depth < MAX_DEPTH && !has_statements {
            return depth;
        }
        let Some(scalar) = self.scalar(expr) else { return depth };
        let ty = self.types.intern(Type::Scalar(scalar));
        let local = self.locals.push(Local { name: None, ty });
        before.push(match std::mem::replace(expr, Expr::local(local)) {
            Expr::Select(operands) if has_statements => {
                let ([condition, first, second], [mut then, mut otherwise]) = (*operands, arms);
                then.push(Statement::set(local, first));
                otherwise.push(Statement::set(local, second));
                Statement::If { condition, then, otherwise }
            }
            value => Statement::set(local, value),
        });
        1
    }

    fn scalar(&self, expr: &Expr) -> Option<Scalar> {
        Typing { types: self.types, constants: self.constants, locals: self.locals }.scalar(expr)
    }
}
