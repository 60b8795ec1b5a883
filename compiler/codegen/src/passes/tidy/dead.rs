//! Removes assignments that nothing reads.

use crate::ir::{Expr, Label, LocalId, Statement};
use crate::passes::Usage;
use std::collections::HashMap;

pub(super) fn remove_dead_stores(body: &mut Vec<Statement>, usage: &Usage) {
    let mut sweeper =
        Sweeper { usage, exits: HashMap::new(), heads: HashMap::new(), removes: true };
    sweeper.block(body, &mut Live::default());
}

/// The locals whose values may still be read, one bit each.
#[derive(Clone, Default)]
struct Live(Vec<u64>);

impl Live {
    fn contains(&self, local: LocalId) -> bool {
        self.0.get(local.index() / 64).is_some_and(|word| word >> (local.index() % 64) & 1 == 1)
    }

    fn set(&mut self, local: LocalId, live: bool) {
        let (word, bit) = (local.index() / 64, local.index() % 64);
        self.0.resize(self.0.len().max(word + 1), 0);
        self.0[word] = self.0[word] & !(1 << bit) | u64::from(live) << bit;
    }

    fn add(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }
}

struct Sweeper<'a> {
    usage: &'a Usage,
    exits: HashMap<Label, Live>,
    heads: HashMap<Label, Live>,
    /// False during the walk that only finds what a loop needs at its start.
    removes: bool,
}

impl Sweeper<'_> {
    /// Turns what is live after the block into what is live before it.
    fn block(&mut self, block: &mut Vec<Statement>, live: &mut Live) {
        block.reverse();
        block.retain_mut(|statement| {
            let is_dead = self.removes && self.drop_dead_parts(statement, live);
            if !is_dead {
                self.statement(statement, live);
            }
            !is_dead
        });
        block.reverse();
    }

    /// Returns whether nothing of the statement is needed.
    fn drop_dead_parts(&self, statement: &mut Statement, live: &Live) -> bool {
        let is_dead = |local: LocalId| !self.usage[local].addressed && !live.contains(local);
        match statement {
            Statement::Assign(place, Expr::Read(source)) if place == source => true,
            // It has no bytes in Rust, so there may be no memory behind the pointer.
            Statement::Assign(place, Expr::Compose(_, parts))
                if parts.is_empty() && place.root_local().is_none() =>
            {
                true
            }
            Statement::Assign(place, _) => place.root_local().is_some_and(is_dead),
            Statement::Call { result: local, .. } | Statement::Atomic { previous: local, .. } => {
                local.take_if(|local| is_dead(*local));
                false
            }
            &mut Statement::Thread { result, .. } => !statement.waits() && is_dead(result),
            _ => false,
        }
    }

    fn statement(&mut self, statement: &mut Statement, live: &mut Live) {
        match statement {
            Statement::Assign(place, _) if !place.path.is_empty() => {}
            Statement::Assign(..)
            | Statement::Call { .. }
            | Statement::Thread { .. }
            | Statement::Atomic { .. } => {
                statement.target().into_iter().for_each(|local| live.set(local, false));
            }
            Statement::If { then, otherwise, .. } => {
                let mut other = live.clone();
                self.block(then, live);
                self.block(otherwise, &mut other);
                live.add(&other);
            }
            Statement::Scope(label, body) => {
                self.exits.insert(*label, live.clone());
                self.block(body, live);
            }
            Statement::Loop(label, body) => {
                self.exits.insert(*label, live.clone());
                *live = self.repeat(Some(*label), body, Live::default());
            }
            Statement::Steps { count, body, .. } => {
                count.walk(&mut |expr| {
                    expr.root_local().into_iter().for_each(|l| live.set(l, true))
                });
                *live = self.repeat(None, body, live.clone());
            }
            Statement::Once(body) => *live = self.repeat(None, body, live.clone()),
            Statement::Break(label) => live.clone_from(&self.exits[label]),
            Statement::Continue(label) => live.clone_from(&self.heads[label]),
            Statement::Return(_) => *live = Live::default(),
            Statement::Check(..)
            | Statement::Phase { .. }
            | Statement::Print(_)
            | Statement::Barrier { .. } => {}
        }
        statement.walk_operands(&mut |expr| {
            expr.root_local().into_iter().for_each(|local| live.set(local, true));
        });
    }

    /// What is live at the start of a loop. One walk finds it, since a second round can only need
    /// what the first does.
    fn repeat(&mut self, label: Option<Label>, body: &mut Vec<Statement>, mut head: Live) -> Live {
        let removes = self.removes;
        for walk_removes in [false].into_iter().chain(removes.then_some(true)) {
            self.removes = walk_removes;
            self.heads.extend(label.map(|label| (label, head.clone())));
            let mut live = head.clone();
            self.block(body, &mut live);
            head.add(&live);
        }
        head
    }
}
