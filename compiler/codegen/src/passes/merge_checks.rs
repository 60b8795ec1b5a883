//! Gives a run of checks one branch. AMD's compiler leads even the path without failures through a
//! chain that has a link for each branch. NVIDIA's does not, and would only need more registers.
//!
//! Only if the joint test fails are the checks made one by one, so the same one fails as before.

use super::Usage;
use crate::ir::{BinaryOp, Expr, LocalId, Module, Projection, Statement, Typing, UnaryOp};
use std::mem;

/// A failure's values stay in registers until the end of its run.
const LONGEST_RUN: usize = 12;

pub(super) fn merge_checks(module: &mut Module) {
    for id in module.functions.ids() {
        let mut body = module.functions[id].body.clone();
        let function = &module.functions[id];
        let merger = Merger { typing: Typing::new(module, function), usage: Usage::of(function) };
        merger.block(&mut body);
        module.functions[id].body = body;
    }
}

struct Merger<'a> {
    typing: Typing<'a>,
    usage: Usage,
}

impl Merger<'_> {
    fn block(&self, block: &mut Vec<Statement>) {
        let mut run = Vec::new();
        for mut statement in mem::take(block) {
            statement.blocks_mut().into_iter().for_each(|inner| self.block(inner));
            match &statement {
                Statement::Check(condition, ..) if *condition != Expr::FALSE => {
                    if run.len() == LONGEST_RUN || !self.is_harmless(condition) {
                        close(&mut run, block);
                    }
                    run.push(statement);
                    continue;
                }
                Statement::Assign(place, value)
                    if self.is_harmless(value)
                        && place.as_local().is_some_and(|it| self.may_move_before(it, &run)) => {}
                _ => close(&mut run, block),
            }
            block.push(statement);
        }
        close(&mut run, block);
    }

    fn may_move_before(&self, local: LocalId, run: &[Statement]) -> bool {
        let mut operands = run.iter().flat_map(Statement::operands);
        let is_read = operands.any(|it| it.any(&|expr| expr.root_local() == Some(local)));
        self.usage[local].writes == 1 && !self.usage[local].addressed && !is_read
    }

    /// Whether it is defined whatever the checks before it find: integers in registers, and no division.
    fn is_harmless(&self, expr: &Expr) -> bool {
        let is_plain = |expr: &Expr| match expr {
            Expr::Read(place) => {
                self.usage.register(place).is_some()
                    && place.path.iter().all(|it| matches!(it, Projection::Field(_)))
            }
            Expr::Binary(op, ..) => !matches!(op, BinaryOp::Divide | BinaryOp::Remainder),
            Expr::Literal(..) | Expr::Cast(..) | Expr::Select(_) => true,
            Expr::Unary(op, _) => *op == UnaryOp::Not,
            _ => false,
        };
        let is_integer = |expr: &Expr| self.typing.scalar(expr).is_some_and(|it| !it.is_float());
        !expr.any(&|it| !is_plain(it) || !is_integer(it))
    }
}

fn close(run: &mut Vec<Statement>, block: &mut Vec<Statement>) {
    if run.len() < 2 {
        return block.append(run);
    }
    let conditions = run.iter().map(|check| check.operands()[0].clone());
    let all = conditions.reduce(|all, next| Expr::binary(BinaryOp::And, all, next));
    let mut then = mem::take(run);
    // If the others hold, it is the last that fails.
    *then.last_mut().expect("there are two").operands_mut()[0] = Expr::FALSE;
    let condition = all.expect("there are two").inverted();
    block.push(Statement::If { condition, then, otherwise: Vec::new() });
}
