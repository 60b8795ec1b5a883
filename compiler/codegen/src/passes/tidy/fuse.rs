//! Puts a temporary's value where its one use is, which gives back the source's expressions.

use super::fold::rebase;
use crate::ir::{Arena, Expr, Local, LocalId, Statement};
use crate::passes::Usage;
use std::mem;

/// How many statements a value may move past.
const REACH: usize = 32;
/// In nodes. Longer expressions are hard to read, and C compilers limit their nesting.
const LONGEST: usize = 32;

pub(super) fn fuse_temporaries(block: &mut Vec<Statement>, locals: &Arena<Local>, usage: &Usage) {
    let is_temporary = |local: LocalId| {
        let uses = usage[local];
        locals[local].name.is_none() && uses.reads == 1 && uses.writes == 1 && !uses.addressed
    };
    for mut statement in mem::take(block) {
        for inner in statement.blocks_mut() {
            fuse_temporaries(inner, locals, usage);
        }
        if let Statement::Assign(place, Expr::Read(source)) = &statement
            && let Some(target) = place.as_local().filter(|&local| !usage[local].addressed)
            && let Some(Statement::Call { result: Some(result), .. }) = block.last_mut()
            && source.as_local() == Some(*result)
            && is_temporary(*result)
        {
            *result = target;
            continue;
        }
        // A phase's count is read again before each step.
        if !matches!(statement, Statement::Steps { .. }) {
            for operand in statement.operands_mut() {
                operand.rewrite(&mut |expr| {
                    if expr.root_local().is_some_and(is_temporary) {
                        fuse(expr, block, usage);
                    }
                });
            }
        }
        block.push(statement);
    }
}

fn fuse(read: &mut Expr, earlier: &mut Vec<Statement>, usage: &Usage) -> Option<()> {
    let Expr::Read(used) = read else { return None };
    let local = used.root_local();
    let distance = earlier.iter().rev().take(REACH).position(|s| s.target() == local)?;
    let position = earlier.len() - 1 - distance;
    let Statement::Assign(place, value) = &earlier[position] else { return None };
    let fits = used.path.is_empty() || matches!(value, Expr::Read(_));
    if !fits || !place.path.is_empty() || value.node_count() > LONGEST {
        return None;
    }

    let changes_value = |statement: &Statement| {
        let (target, writes_memory) = (statement.target(), usage.writes_memory(statement));
        (target.is_some() || writes_memory)
            && value.any(&|expr| match expr {
                Expr::Read(place) if usage.is_memory(place) => writes_memory,
                Expr::Read(place) => target.is_some() && place.root_local() == target,
                _ => false,
            })
    };
    if earlier[position + 1..].iter().any(|statement| statement.any(&changes_value)) {
        return None;
    }

    match earlier.remove(position) {
        Statement::Assign(_, Expr::Read(base)) => rebase(used, base),
        Statement::Assign(_, value) => *read = value,
        _ => unreachable!("it was matched above"),
    }
    Some(())
}
