//! Turns scopes and jumps back into `if`, `else` and `while`.

use super::thread::thread;
use crate::ir::{BinaryOp, Expr, Label, Statement, Typing, diverges, walk_mut};
use crate::passes::Usage;
use std::mem;

/// How deep `if` may nest to be rid of a jump. C compilers stop at 256 braces.
const MAX_NESTING: u32 = 32;

pub(super) fn restructure(body: &mut Vec<Statement>, typing: Typing<'_>, usage: &Usage) {
    Structurer { typing, usage }.block(body);
    drop_final(body, &Statement::Return(None), 0);
}

struct Structurer<'a> {
    typing: Typing<'a>,
    usage: &'a Usage,
}

impl Structurer<'_> {
    fn block(&self, block: &mut Vec<Statement>) {
        for mut statement in mem::take(block) {
            statement.blocks_mut().into_iter().for_each(|inner| self.block(inner));
            self.push(block, statement);
        }
    }

    fn extend(&self, out: &mut Vec<Statement>, statements: Vec<Statement>) {
        statements.into_iter().for_each(|statement| self.push(out, statement));
    }

    /// Appends the simplest form of a statement whose own blocks are already simple.
    fn push(&self, out: &mut Vec<Statement>, statement: Statement) {
        if diverges(out) {
            return;
        }
        if let Some(previous) = out.last_mut()
            && thread(previous, &statement, self.typing, self.usage)
        {
            return;
        }
        match statement {
            Statement::Check(Expr::Literal(_, 1), ..) => {}
            Statement::If { condition, then, otherwise } => {
                self.branch(out, condition, then, otherwise);
            }
            Statement::Scope(label, mut body) => {
                drop_final(&mut body, &Statement::Break(label), MAX_NESTING);
                if body.iter().any(|inner| inner.any(&|s| *s == Statement::Break(label))) {
                    out.push(Statement::Scope(label, body));
                } else {
                    self.extend(out, body);
                }
            }
            Statement::Loop(label, mut body) => {
                drop_final(&mut body, &Statement::Continue(label), 0);
                self.advance_last(label, &mut body, out);
                out.push(Statement::Loop(label, body));
            }
            other => out.push(other),
        }
    }

    /// An iterator hands out its position and moves on at once. If it moves on at the end of the
    /// round instead, the position and the loop's variable can be one.
    ///
    /// A round that leaves the loop then never moves on. So the position must be set afresh just
    /// `before` the loop, which is not so for the inner loop of a `filter`.
    fn advance_last(&self, label: Label, body: &mut [Statement], before: &[Statement]) {
        if let [Statement::If { condition, .. }, Statement::Assign(_, copy), advance, rest @ ..] =
            &*body
            && let Statement::Assign(place, Expr::Binary(BinaryOp::Add, position, step)) = advance
            && let Some(local) = place.as_local()
            && let Expr::Binary(_, tested, _) = condition
            && [copy, position, tested].iter().all(|&read| *read == Expr::local(local))
            && matches!(**step, Expr::Literal(..))
            && (self.usage[local].reads, self.usage[local].writes) == (3, 2)
            && !self.usage[local].addressed
            && before.iter().any(|s| matches!(s, Statement::Assign(set, _) if set == place))
            && !rest.iter().any(|s| s.any(&|s| *s == Statement::Continue(label)))
            && !diverges(rest)
        {
            body[2..].rotate_left(1);
        }
    }

    fn branch(
        &self,
        out: &mut Vec<Statement>,
        condition: Expr,
        mut then: Vec<Statement>,
        mut otherwise: Vec<Statement>,
    ) {
        if let Expr::Literal(_, truth) = condition {
            return self.extend(out, if truth == 1 { then } else { otherwise });
        }
        if then.is_empty() && otherwise.is_empty() {
            return;
        }
        if then.is_empty() || (diverges(&otherwise) && !diverges(&then)) {
            return self.branch(out, condition.inverted(), otherwise, then);
        }
        let rest = if diverges(&then) { mem::take(&mut otherwise) } else { Vec::new() };
        let statement = match (&mut then[..], &mut otherwise[..]) {
            ([Statement::Check(Expr::Literal(_, 0), check, values)], []) => {
                Statement::Check(condition.inverted(), *check, mem::take(values))
            }
            ([Statement::If { condition: inner, then, otherwise }], [])
                if otherwise.is_empty() && is_short(&condition) && is_short(inner) =>
            {
                let condition = Expr::select(condition, inner.take(), Expr::FALSE);
                Statement::If { condition, then: mem::take(then), otherwise: Vec::new() }
            }
            ([Statement::Assign(place, a)], [Statement::Assign(other, b)])
                if place == other && place.as_local().is_some() && is_choice(a) && is_choice(b) =>
            {
                Statement::Assign(place.clone(), Expr::select(condition, a.take(), b.take()))
            }
            _ => Statement::If { condition, then, otherwise },
        };
        out.push(statement);
        self.extend(out, rest);
    }
}

fn is_short(expr: &Expr) -> bool {
    expr.node_count() <= 24
}

/// Whether a value reads well as an arm of `?:`. A struct is left for splitting.
fn is_choice(expr: &Expr) -> bool {
    is_short(expr) && !matches!(expr, Expr::Compose(..) | Expr::Zero(_))
}

/// Removes the `jump`s that only lead to the end of the block. To make more of them final, it moves
/// what follows an `if` into its other arm, up to `nesting` times over.
fn drop_final(block: &mut Vec<Statement>, jump: &Statement, nesting: u32) {
    let leaves = |arm: &[Statement]| diverges(arm) && arm.iter().any(|s| s.any(&|s| s == jump));
    let is_guard = |statement: &Statement| match statement {
        Statement::If { then, .. } => leaves(then),
        _ => false,
    };
    if nesting > 0
        && let Some(position) = block.iter().position(is_guard)
    {
        let rest = block.split_off(position + 1);
        if let Statement::If { otherwise, .. } = &mut block[position] {
            otherwise.extend(rest);
        }
    }

    match block.last_mut() {
        Some(last) if last == jump => {
            block.pop();
            drop_final(block, jump, nesting);
        }
        Some(Statement::If { then, otherwise, .. }) => {
            drop_final(then, jump, nesting.saturating_sub(1));
            drop_final(otherwise, jump, nesting.saturating_sub(1));
        }
        Some(Statement::Scope(label, body)) => {
            if matches!(jump, Statement::Continue(_)) {
                retarget(body, &Statement::Break(*label), jump);
            }
            drop_final(body, jump, nesting);
        }
        Some(Statement::Loop(label, body)) if matches!(jump, Statement::Break(_)) => {
            retarget(body, jump, &Statement::Break(*label));
        }
        _ => {}
    }
}

fn retarget(block: &mut [Statement], old: &Statement, new: &Statement) {
    walk_mut(block, &mut |statement| {
        if statement == old {
            *statement = new.clone();
        }
    });
}
