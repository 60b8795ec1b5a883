//! Makes the code between phases behave as if one thread ran it.
//!
//! Every thread runs it, so that each has the same locals. What others could see is left to the
//! first thread, and a barrier goes wherever two threads could otherwise race.

use super::spaces::Spaces;
use super::{Effects, Launch, Usage};
use crate::ir::{
    Expr, Label, LocalId, Module, Place, Scalar, Space, Statement, Typing, diverges, walk,
};
use std::collections::{HashMap, HashSet};
use std::{mem, slice};

pub(super) fn insert(module: &mut Module) {
    let function = &module.functions[module.entry.function];
    let mut inserter = Inserter {
        module,
        typing: Typing::new(module, function),
        usage: Usage::of(function),
        effects: Effects::of_functions(module),
        mailbox: Place::pointee(Expr::local(Launch::of(function).mailbox)),
        jumps: HashMap::new(),
        loops: HashMap::new(),
    };
    let mut body = function.body.clone();
    inserter.block(&mut body, Pending::default());
    body.pop_if(|last| matches!(last, Statement::Barrier { .. }));
    module.functions[module.entry.function].body = body;
}

/// What may have happened since the last barrier.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Pending {
    read_by_all: Spaces,
    read_by_first: Spaces,
    written_by_first: Spaces,
}

impl Pending {
    fn or(self, other: Self) -> Self {
        Self {
            read_by_all: self.read_by_all | other.read_by_all,
            read_by_first: self.read_by_first | other.read_by_first,
            written_by_first: self.written_by_first | other.written_by_first,
        }
    }

    /// Whether an access by any thread has to wait.
    fn blocks_all(self, next: Effects) -> bool {
        let touched = self.read_by_all | self.read_by_first | self.written_by_first;
        next.reads.meets(self.written_by_first) || next.writes.meets(touched)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Jump {
    Out(Label),
    Back(Label),
}

struct Inserter<'a> {
    module: &'a Module,
    typing: Typing<'a>,
    usage: Usage,
    effects: Vec<Effects>,
    mailbox: Place,
    jumps: HashMap<Jump, Pending>,
    /// By what is pending before each.
    loops: HashMap<(Label, Pending), Settled>,
}

/// A loop with its barriers, and what is pending after it and where it jumps out to.
#[derive(Clone)]
struct Settled {
    body: Vec<Statement>,
    exit: Pending,
    jumps: HashMap<Jump, Pending>,
}

/// Adds a barrier, after which nothing is pending.
fn wait(out: &mut Vec<Statement>, heeds_failures: bool) -> Pending {
    out.push(Statement::Barrier { heeds_failures });
    Pending::default()
}

impl Inserter<'_> {
    /// Returns what is pending at the end of the block.
    fn block(&mut self, block: &mut Vec<Statement>, mut pending: Pending) -> Pending {
        let falls_through = !diverges(block);
        for statement in mem::take(block) {
            pending = self.statement(statement, pending, block);
        }
        if falls_through { pending } else { Pending::default() }
    }

    fn statement(
        &mut self,
        mut statement: Statement,
        mut pending: Pending,
        out: &mut Vec<Statement>,
    ) -> Pending {
        let own = Effects::of(&statement, self.typing, &self.effects);
        let whole = Effects::of_block(slice::from_ref(&statement), self.typing, &self.effects);
        if own.is_visible() {
            let Some(local) = statement.target() else {
                return once(vec![statement], own, pending, out);
            };
            let scalar = self.typing.scalar(&Expr::local(local)).expect("atomics are of integers");
            let sent = Expr::Cast(Scalar::U64, Box::new(Expr::local(local)));
            let body = vec![statement, Statement::Assign(self.mailbox.clone(), sent)];
            let writes = own.writes | Spaces::of(Space::Shared);
            pending = once(body, Effects { writes, ..own }, pending, out);
            let received = Expr::Cast(scalar, Box::new(Expr::Read(self.mailbox.clone())));
            return self.statement(Statement::set(local, received), pending, out);
        }
        if whole.is_visible() && self.is_self_contained(&statement) {
            return once(vec![statement], whole, pending, out);
        }

        // One barrier before a loop is better than one in each round.
        if pending.blocks_all(whole) {
            pending = wait(out, false);
        }
        pending.read_by_all |= own.reads;
        match &mut statement {
            Statement::Steps { .. } => {
                out.push(statement);
                // A phase that only uses its slots has nothing to wait for.
                let is_private = !whole.is_visible() && whole.reads.is_empty() && !whole.fails;
                return if is_private { pending } else { wait(out, whole.fails) };
            }
            Statement::If { then, otherwise, .. } => {
                pending = self.block(then, pending).or(self.block(otherwise, pending));
            }
            Statement::Scope(label, body) => {
                pending = self.block(body, pending).or(self.arrivals(Jump::Out(*label)));
            }
            Statement::Loop(label, body) => pending = self.repeat(*label, body, pending),
            Statement::Break(label) => self.jump(Jump::Out(*label), pending),
            Statement::Continue(label) => self.jump(Jump::Back(*label), pending),
            Statement::Assign(..)
            | Statement::Call { .. }
            | Statement::Return(_)
            | Statement::Thread { .. }
            | Statement::Check(..) => {}
            Statement::Phase { .. } | Statement::Atomic { .. } | Statement::Print(_) => {
                unreachable!("these have visible effects")
            }
            Statement::Once(_) | Statement::Barrier { .. } => unreachable!("this pass makes these"),
        }
        out.push(statement);
        pending
    }

    /// Whether the other threads can skip a statement and still have all that they go on to use.
    /// A serial loop over shared memory then needs no barrier inside it.
    fn is_self_contained(&self, statement: &Statement) -> bool {
        let (mut labels, mut reads, mut targets) = (HashSet::new(), HashMap::new(), Vec::new());
        let mut is_closed = true;
        walk(slice::from_ref(statement), &mut |inner| {
            is_closed &= !inner.waits();
            targets.extend(inner.target());
            inner.walk_operands(&mut |expr| *reads.entry(expr.root_local()).or_default() += 1);
            match inner {
                Statement::Loop(label, _) | Statement::Scope(label, _) => {
                    labels.insert(label);
                }
                Statement::Break(label) | Statement::Continue(label) => {
                    is_closed &= labels.contains(label);
                }
                Statement::Return(_) | Statement::Steps { .. } => is_closed = false,
                Statement::Assign(place, _) if place.root_local().is_none() => {
                    is_closed &= self.typing.space(place) != Some(Space::Private);
                }
                // Through a pointer, it could write to this thread's locals.
                Statement::Call { function, .. } => {
                    let callee = &self.module.functions[*function];
                    let pointers =
                        |&p: &LocalId| self.module.types.pointer_count(callee.locals[p].ty);
                    is_closed &= callee.parameters.iter().all(|p| pointers(p) == 0);
                }
                _ => {}
            }
        });
        is_closed
            && targets.into_iter().all(|local| {
                let uses = self.usage[local];
                !uses.addressed && reads.get(&Some(local)).copied().unwrap_or(0) == uses.reads
            })
    }

    /// Each try at an outer loop comes here again, so without the memory of earlier answers the
    /// time would double with each level.
    fn repeat(&mut self, label: Label, body: &mut Vec<Statement>, start: Pending) -> Pending {
        if !self.loops.contains_key(&(label, start)) {
            let outer = mem::take(&mut self.jumps);
            let exit = self.settle(label, body, start);
            let jumps = mem::replace(&mut self.jumps, outer);
            self.loops.insert((label, start), Settled { body: mem::take(body), exit, jumps });
        }
        let settled = self.loops[&(label, start)].clone();
        settled.jumps.into_iter().for_each(|(jump, pending)| self.jump(jump, pending));
        *body = settled.body;
        settled.exit
    }

    /// Tries the body until it assumes at its start all that any round can leave pending.
    fn settle(&mut self, label: Label, body: &mut Vec<Statement>, mut start: Pending) -> Pending {
        loop {
            let mut attempt = body.clone();
            let end = self.block(&mut attempt, start).or(self.arrivals(Jump::Back(label)));
            let exit = self.arrivals(Jump::Out(label));
            if start.or(end) == start {
                *body = attempt;
                return exit;
            }
            start = start.or(end);
        }
    }

    fn jump(&mut self, jump: Jump, pending: Pending) {
        let arrivals = self.jumps.entry(jump).or_default();
        *arrivals = arrivals.or(pending);
    }

    fn arrivals(&mut self, jump: Jump) -> Pending {
        self.jumps.remove(&jump).unwrap_or_default()
    }
}

/// Leaves statements to the first thread.
fn once(
    body: Vec<Statement>,
    effects: Effects,
    mut pending: Pending,
    out: &mut Vec<Statement>,
) -> Pending {
    if effects.writes.meets(pending.read_by_all) {
        pending = wait(out, false);
    }
    match out.last_mut() {
        Some(Statement::Once(earlier)) => earlier.extend(body),
        _ => out.push(Statement::Once(body)),
    }
    pending.read_by_first |= effects.reads;
    pending.written_by_first |= effects.writes;
    if effects.fails { wait(out, true) } else { pending }
}
