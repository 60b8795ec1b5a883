//! Replaces calls of small functions by their bodies.
//!
//! Larger functions stay, so that the printed source keeps the shape of the Rust. The vendor's
//! compiler is told to inline those.

use super::Usage;
use super::shallow::cut_deep_expressions;
use super::tidy::tidy;
use crate::ir::{
    Arena, Expr, Function, Inlining, Label, Local, LocalId, Module, Root, Statement, size, walk,
    walk_mut,
};
use std::collections::HashMap;
use std::mem;

/// In statements and expression nodes. An iterator's `next` is about this size.
const SMALL: usize = 80;
/// The same for a function with one caller, or one that returns pointers: behind a call that can fail,
/// NVRTC forgets their alignment.
const SMALL_IF_IT_PAYS: usize = 240;
/// The size up to which a function is an accessor, whose names would only be noise in its caller.
const ANONYMOUS: usize = 12;

/// Works from the callees up, so that each function is judged by its size once tidied.
pub(super) fn inline_and_tidy(module: &mut Module) {
    let mut callers = vec![0_usize; module.functions.len()];
    for (_, function) in module.functions.iter() {
        walk(&function.body, &mut |statement| {
            if let Statement::Call { function, .. } = statement {
                callers[function.index()] += 1;
            }
        });
    }

    let mut wanted = Vec::new();
    for id in module.functions.ids() {
        let mut function = module.functions[id].clone();
        let mut inliner = Inliner::new(&function);
        replace_each(&mut function.body, &mut |statement| match statement {
            Statement::Call { result, function: callee, arguments } if wanted[callee.index()] => {
                inliner.expand(&mut function.locals, &module.functions[callee], arguments, result)
            }
            other => vec![other],
        });
        module.functions[id] = function;
        cut_deep_expressions(module, id);
        tidy(module, id);

        let function = &module.functions[id];
        let pays = callers[id.index()] == 1 || returns_pointers(module, function);
        let limit = if pays { SMALL_IF_IT_PAYS } else { SMALL };
        let is_small = function.inlining == Inlining::Always && size(&function.body) <= limit;
        wanted.push(is_small || may_return_own_local(module, function));
    }
}

/// Some things that outlive a call in Rust are locals here: a constant that holds references, and
/// a closure's copy of a variable that it borrows. Once inlined, they live as long as the caller.
fn may_return_own_local(module: &Module, function: &Function) -> bool {
    let usage = Usage::of(function);
    returns_pointers(module, function) && function.locals.ids().any(|local| usage[local].addressed)
}

fn returns_pointers(module: &Module, function: &Function) -> bool {
    function.result.is_some_and(|ty| module.types.pointer_count(ty) > 0)
}

/// Replaces every statement, the inner ones first.
pub(super) fn replace_each(
    block: &mut Vec<Statement>,
    replace: &mut impl FnMut(Statement) -> Vec<Statement>,
) {
    for mut statement in mem::take(block) {
        statement.blocks_mut().into_iter().for_each(|inner| replace_each(inner, replace));
        block.extend(replace(statement));
    }
}

/// Copies bodies into one caller.
pub(super) struct Inliner {
    next_label: u32,
}

impl Inliner {
    pub fn new(caller: &Function) -> Self {
        let mut next_label = 0;
        walk(&caller.body, &mut |statement| {
            if let Statement::Loop(label, _) | Statement::Scope(label, _) = statement {
                next_label = next_label.max(label.0 + 1);
            }
        });
        Self { next_label }
    }

    pub fn label(&mut self) -> Label {
        self.next_label += 1;
        Label(self.next_label - 1)
    }

    /// The statements that do what the call does.
    pub fn expand(
        &mut self,
        locals: &mut Arena<Local>,
        callee: &Function,
        arguments: Vec<Expr>,
        result: Option<LocalId>,
    ) -> Vec<Statement> {
        let keeps_names = size(&callee.body) > ANONYMOUS;
        let mut copies = HashMap::new();
        let mut copy = |local: &mut LocalId| {
            *local = *copies.entry(*local).or_insert_with(|| {
                let Local { name, ty } = callee.locals[*local].clone();
                // A receiver's name, and those of its fields, say nothing in the caller.
                let name =
                    name.filter(|name| keeps_names && name.split('_').next() != Some("self"));
                locals.push(Local { name, ty })
            });
        };

        let mut statements = Vec::new();
        for (mut parameter, argument) in callee.parameters.iter().copied().zip(arguments) {
            copy(&mut parameter);
            statements.push(Statement::set(parameter, argument));
        }

        let mut body = callee.body.clone();
        let mut labels = HashMap::new();
        walk_mut(&mut body, &mut |statement| {
            statement.rewrite_places(&mut |place| {
                if let Root::Local(local) = &mut place.root {
                    copy(local);
                }
            });
            match statement {
                Statement::Call { result: Some(local), .. }
                | Statement::Atomic { previous: Some(local), .. }
                | Statement::Thread { result: local, .. } => copy(local),
                Statement::Loop(label, _)
                | Statement::Scope(label, _)
                | Statement::Break(label)
                | Statement::Continue(label) => {
                    *label = *labels.entry(*label).or_insert_with(|| self.label());
                }
                _ => {}
            }
        });

        let end = self.label();
        replace_each(&mut body, &mut |statement| match statement {
            Statement::Return(value) => {
                let store = result.zip(value).map(|(local, value)| Statement::set(local, value));
                store.into_iter().chain([Statement::Break(end)]).collect()
            }
            other => vec![other],
        });
        statements.push(Statement::Scope(end, body));
        statements
    }
}
