//! Prepares a kernel for blocks of one thread, as a processor likes them: each phase is a plain loop
//! over neighbouring elements, and so are the items of one thread.

use super::Launch;
use super::inline::{Inliner, replace_each};
use crate::ir::{
    AtomicOp, BinaryOp, Expr, Local, Module, Place, Root, Space, Statement, Typing, walk_mut,
};
use std::mem;

/// Updates shared memory without atomics, since no other thread can reach it.
pub(super) fn drop_shared_atomics(module: &mut Module) {
    let Module { types, constants, functions, .. } = module;
    for id in functions.ids() {
        let function = &mut functions[id];
        replace_each(&mut function.body, &mut |statement| {
            let Statement::Atomic { op, pointer, value, previous, .. } = &statement else {
                return vec![statement];
            };
            let typing = Typing { types, constants, locals: &function.locals };
            let (Some(Space::Shared), ty) = typing.pointer(pointer) else { return vec![statement] };
            let (cell, old) =
                (Place::pointee(pointer.clone()), function.locals.push(Local { name: None, ty }));
            let new = updated(op, Expr::local(old), value.clone());
            [Statement::set(old, Expr::Read(cell.clone())), Statement::Assign(cell, new)]
                .into_iter()
                .chain(previous.map(|previous| Statement::set(previous, Expr::local(old))))
                .collect()
        });
    }
}

fn updated(op: &AtomicOp, old: Expr, value: Expr) -> Expr {
    let with = |op, other: &Expr| Expr::binary(op, old.clone(), other.clone());
    let replaces = match op {
        AtomicOp::Add => return with(BinaryOp::Add, &value),
        AtomicOp::And => return with(BinaryOp::And, &value),
        AtomicOp::Or => return with(BinaryOp::Or, &value),
        AtomicOp::Xor => return with(BinaryOp::Xor, &value),
        AtomicOp::Swap => return value,
        AtomicOp::Min => with(BinaryOp::Greater, &value),
        AtomicOp::Max => with(BinaryOp::Less, &value),
        AtomicOp::CompareSwap(expected) => with(BinaryOp::Equal, expected),
    };
    Expr::select(replaces, value, old)
}

/// Makes the entry of an item kernel run [`Launch::share`] items, from [`Launch::index`] on.
pub(super) fn loop_over_items(module: &mut Module) {
    let entry = &mut module.functions[module.entry.function];
    let Launch { index: first, share, .. } = Launch::of(entry);
    let item_end = Inliner::new(entry).label();
    let Local { name, ty } = entry.locals[first].clone();
    let item = entry.locals.push(Local { name: name.or(Some("index".to_owned())), ty });
    let step = entry.locals.push(Local { name: Some("step".to_owned()), ty });
    entry.locals[first].name = Some("first_index".to_owned());

    let mut body = mem::take(&mut entry.body);
    walk_mut(&mut body, &mut |statement| {
        statement.rewrite_places(&mut |place| {
            if place.root == Root::Local(first) {
                place.root = Root::Local(item);
            }
        });
        if let Statement::Return(_) = statement {
            *statement = Statement::Break(item_end);
        }
    });
    let index = Expr::binary(BinaryOp::Add, Expr::local(first), Expr::local(step));
    let body = vec![Statement::set(item, index), Statement::Scope(item_end, body)];
    entry.body =
        vec![Statement::Steps { index: step, count: Expr::local(share), body, rounds: None }];
}
