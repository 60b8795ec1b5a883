use crate::ir::{
    BinaryOp, Expr, Function, LocalId, Place, Projection, Root, Scalar, Statement, walk, walk_mut,
};
use crate::passes::{Launch, Usage};
use std::collections::HashMap;

/// In nodes. Each local that is replaced by its value can double an expression.
const LONGEST_VALUE: usize = 12;

/// What an item does, in a form that shows which elements are its own.
pub(super) struct Survey {
    /// Without the checks of its index.
    pub body: Vec<Statement>,
    /// What those held it below.
    pub limits: Vec<Expr>,
    /// The buffers of which it always uses the element at its index, and never another.
    pub own: Vec<LocalId>,
}

impl Survey {
    /// `None` if neighbouring threads would no longer use neighbouring elements of some buffer.
    pub fn of(entry: &Function) -> Option<Self> {
        let Launch { index, buffers, .. } = Launch::of(entry);
        let (mut body, mut limits, mut own) = (Vec::new(), Vec::new(), Vec::new());
        let mut is_certain = true;
        for statement in without_aliases(entry) {
            if let Statement::Check(Expr::Binary(BinaryOp::Less, position, limit), ..) = &statement
                && is_certain
                && is_index(position, index)
                && is_fixed(limit, entry)
                && !limit.any(&|it| it.root_local() == Some(index))
            {
                limits.push(Expr::Cast(Scalar::U64, limit.clone()));
                continue;
            }
            if is_certain && let Statement::Assign(place, value) = &statement {
                own.extend(buffer_of(place, index));
                certain_reads(value, &mut |place| own.extend(buffer_of(place, index)));
            }
            is_certain &=
                !statement.any(&|it| matches!(it, Statement::Check(..) | Statement::Return(_)));
            body.push(statement);
        }

        let (mut uses, mut own_uses) = (HashMap::<_, usize>::new(), HashMap::<_, usize>::new());
        walk(&body, &mut |statement| {
            let mut note = |place| *own_uses.entry(buffer_of(place, index)).or_default() += 1;
            if let Statement::Assign(place, _) = statement {
                note(place);
            }
            statement.walk_operands(&mut |expr| {
                *uses.entry(expr.root_local()).or_default() += 1;
                if let Expr::Read(place) = expr {
                    note(place);
                }
            });
        });
        let count = |local: LocalId| uses.get(&Some(local)).copied().unwrap_or(0);
        let (own, others): (Vec<_>, Vec<_>) = (buffers.iter().filter(|&&it| count(it) > 0))
            .partition(|&&it| own.contains(&it) && own_uses[&Some(it)] == count(it));
        let is_index_spent = own.iter().map(|&it| count(it)).sum::<usize>() == count(index);
        (others.is_empty() || is_index_spent).then_some(Self { body, limits, own })
    }
}

/// The body, with the locals that only name an index, a length or an address replaced by it.
fn without_aliases(entry: &Function) -> Vec<Statement> {
    let (usage, mut values) = (Usage::of(entry), HashMap::<_, Expr>::new());
    let mut body = entry.body.clone();
    body.retain_mut(|statement| {
        walk_mut(std::slice::from_mut(statement), &mut |inner| {
            for operand in inner.operands_mut() {
                operand.rewrite(&mut |expr| {
                    if let Expr::Read(place) = expr
                        && let Some(value) = place.as_local().and_then(|it| values.get(&it))
                    {
                        *expr = value.clone();
                    }
                });
            }
        });
        let Statement::Assign(place, value) = statement else { return true };
        let is_alias = |&local: &LocalId| {
            let is_word = matches!(value, Expr::Cast(..) | Expr::Binary(..) | Expr::Offset(..));
            is_word
                && usage[local].writes == 1
                && !usage[local].addressed
                && is_fixed(value, entry)
                && value.node_count() <= LONGEST_VALUE
        };
        let alias = place.as_local().filter(is_alias);
        values.extend(alias.map(|local| (local, value.clone())));
        alias.is_none()
    });
    body
}

/// Whether it depends on nothing but the entry's parameters, and is harmless before any check.
fn is_fixed(expr: &Expr, entry: &Function) -> bool {
    !expr.any(&|node| match node {
        Expr::Read(place) => {
            place.root_local().is_none_or(|it| !entry.parameters.contains(&it))
                || place.path.iter().any(|step| matches!(step, Projection::Element(_)))
        }
        Expr::Address(_) | Expr::Binary(BinaryOp::Divide | BinaryOp::Remainder, ..) => true,
        _ => false,
    })
}

/// The index is narrow, so these casts do not change it.
fn is_index(expr: &Expr, index: LocalId) -> bool {
    match expr {
        Expr::Cast(Scalar::U32 | Scalar::U64, inner) => is_index(inner, index),
        other => *other == Expr::local(index),
    }
}

/// The pointer, if the place lies in its element at the index.
pub(super) fn buffer_of(place: &Place, index: LocalId) -> Option<LocalId> {
    let Root::Pointee(pointer) = &place.root else { return None };
    let Expr::Offset(start, offset) = &**pointer else { return None };
    let Expr::Read(start) = &**start else { return None };
    start.as_local().filter(|_| is_index(offset, index))
}

fn certain_reads(expr: &Expr, visit: &mut impl FnMut(&Place)) {
    match expr {
        Expr::Read(place) => visit(place),
        Expr::Select(operands) => return certain_reads(&operands[0], visit),
        _ => {}
    }
    expr.operands().into_iter().for_each(|operand| certain_reads(operand, visit));
}
