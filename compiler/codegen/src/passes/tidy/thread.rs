//! Joins a branch that sets an enum's tag with the branch that then tests it.
//!
//! This is what turns an inlined `next()` and the `match` on its `Option` into a plain loop.

use super::fold::fold;
use crate::ir::{Expr, LocalId, Statement, Typing, diverges};
use crate::passes::Usage;

/// Moves `second` into the arms of `first`, if each of them decides its condition.
pub(super) fn thread(
    first: &mut Statement,
    second: &Statement,
    typing: Typing<'_>,
    usage: &Usage,
) -> bool {
    try_thread(first, second, typing, usage).is_some()
}

fn try_thread(
    first: &mut Statement,
    second: &Statement,
    typing: Typing<'_>,
    usage: &Usage,
) -> Option<()> {
    let Statement::If { then, otherwise, .. } = first else { return None };
    let failure;
    let (condition, sequels): (_, [&[Statement]; 2]) = match second {
        Statement::If { condition, then, otherwise } => (condition, [otherwise, then]),
        Statement::Check(condition, check, values) => {
            failure = [Statement::Check(Expr::FALSE, *check, values.clone())];
            (condition, [&failure, &[]])
        }
        _ => return None,
    };
    let mut tag = None;
    condition.walk(&mut |expr| tag = tag.or(expr.root_local()));
    let tag = tag.filter(|&tag| !usage[tag].addressed)?;

    let mut ends = Vec::new();
    find_ends(then, tag, &mut ends)?;
    find_ends(otherwise, tag, &mut ends)?;
    let decide = |(_, value): &(_, Expr)| {
        let mut condition = condition.clone();
        condition.rewrite(&mut |expr| {
            if *expr == Expr::local(tag) {
                *expr = value.clone();
            }
            fold(expr, typing);
        });
        if let Expr::Literal(_, truth) = condition { Some(truth as usize) } else { None }
    };
    let choices = ends.iter().map(decide).collect::<Option<Vec<_>>>()?;

    for (choice, sequel) in sequels.iter().enumerate() {
        let may_repeat = sequel.len() <= 2 && sequel.iter().all(|s| s.blocks().is_empty());
        if choices.iter().filter(|&&chosen| chosen == choice).count() > 1 && !may_repeat {
            return None;
        }
    }
    for ((end, _), choice) in ends.into_iter().zip(choices) {
        end.extend_from_slice(sequels[choice]);
    }
    Some(())
}

/// Lists the blocks through which control leaves `block`, each with the literal then in `tag`.
fn find_ends<'a>(
    block: &'a mut Vec<Statement>,
    tag: LocalId,
    ends: &mut Vec<(&'a mut Vec<Statement>, Expr)>,
) -> Option<()> {
    if diverges(block) {
        return Some(());
    }
    let position = block.iter().rposition(|s| s.any(&|s| s.target() == Some(tag)))?;
    if let Statement::Assign(place, value @ Expr::Literal(..)) = &block[position]
        && place.path.is_empty()
    {
        let value = value.clone();
        ends.push((block, value));
        return Some(());
    }
    let [Statement::If { then, otherwise, .. }] = &mut block[position..] else { return None };
    find_ends(then, tag, ends)?;
    find_ends(otherwise, tag, ends)
}
