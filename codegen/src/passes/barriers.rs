//! Makes the code between phases behave as if one thread ran it.
//!
//! Every thread runs it, so that each has the same locals. What others could see is left to the
//! first thread, and a barrier goes wherever two threads could otherwise race.

use super::Effects;
use super::spaces::Spaces;
use crate::ir::{Label, Module, Statement, Typing, diverges};
use std::collections::HashMap;
use std::mem;

pub(super) fn insert(module: &mut Module) {
    let effects = Effects::of_functions(module);
    let id = module.entry.function;
    let mut body = mem::take(&mut module.functions[id].body);
    let typing = Typing::new(module, &module.functions[id]);
    let mut inserter = Inserter { typing, effects: &effects, jumps: HashMap::new() };
    inserter.block(&mut body, Pending::default());
    module.functions[id].body = body;
}

/// What may have happened since the last barrier.
#[derive(Clone, Copy, Default, PartialEq)]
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
    typing: Typing<'a>,
    effects: &'a [Effects],
    jumps: HashMap<Jump, Pending>,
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
        let mut wait_if = |needed: bool, pending: &mut Pending| {
            if needed {
                out.push(Statement::Barrier);
                *pending = Pending::default();
            }
        };
        let own = Effects::of(&statement, self.typing, self.effects);
        if own.is_visible() {
            wait_if(own.writes.meets(pending.read_by_all), &mut pending);
            pending.read_by_first |= own.reads;
            pending.written_by_first |= own.writes;
            let broadcast = statement.target();
            match out.last_mut() {
                Some(Statement::Once { body, broadcast: earlier @ None }) => {
                    body.push(statement);
                    *earlier = broadcast;
                }
                _ => out.push(Statement::Once { body: vec![statement], broadcast }),
            }
            return if broadcast.is_some() { Pending::default() } else { pending };
        }

        wait_if(pending.blocks_all(own), &mut pending);
        pending.read_by_all |= own.reads;
        match &mut statement {
            Statement::Steps { body, .. } => {
                let steps = Effects::of_block(body, self.typing, self.effects);
                wait_if(pending.blocks_all(steps), &mut pending);
                pending = Pending::default();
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
            | Statement::Check(..) => {}
            Statement::Phase { .. } | Statement::Atomic { .. } | Statement::Print(_) => {
                unreachable!("these have visible effects")
            }
            Statement::Once { .. } | Statement::Barrier => unreachable!("this pass makes these"),
        }
        out.push(statement);
        pending
    }

    /// Tries the body until it assumes at its start all that any round can leave pending.
    fn repeat(&mut self, label: Label, body: &mut Vec<Statement>, mut start: Pending) -> Pending {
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
