//! Declares each local as late, and in as small a block, as it can be.

use crate::ir::{Expr, Function, LocalId, Statement, walk};
use crate::passes::Usage;
use std::collections::{HashMap, HashSet};
use std::slice;

pub(super) struct Declarations {
    usage: Usage,
    declared: HashSet<LocalId>,
}

impl Declarations {
    pub fn new(function: &Function) -> Self {
        Self { usage: Usage::of(function), declared: function.parameters.iter().copied().collect() }
    }

    pub fn is_read(&self, local: LocalId) -> bool {
        self.usage[local].reads > 0
    }

    pub fn may_change(&self, local: LocalId) -> bool {
        self.usage[local].writes > 1 || self.usage[local].addressed
    }

    /// The locals that must be declared by the time the statement starts, and are not yet.
    pub fn due(&mut self, statement: &Statement) -> Vec<LocalId> {
        let mut due = self.missing(statement);
        due.retain(|&local| self.declared.insert(local));
        due
    }

    /// The same for all that the statements mention, however deep inside them.
    pub fn all_due(&mut self, block: &[Statement]) -> Vec<LocalId> {
        let mut due = Vec::new();
        mentions(block, &mut |local| due.extend(self.declared.insert(local).then_some(local)));
        due
    }

    pub fn has_due(&self, statement: &Statement) -> bool {
        !self.missing(statement).is_empty()
    }

    fn missing(&self, statement: &Statement) -> Vec<LocalId> {
        let inner: Vec<_> = statement.blocks().into_iter().map(|block| count(block)).collect();
        let mut due = Vec::new();
        mentions(slice::from_ref(statement), &mut |local| {
            let uses = self.usage[local];
            let holds_all =
                |block: &HashMap<_, _>| block.get(&local) == Some(&(uses.reads + uses.writes));
            // A pointer to it may outlive any block but the function's own.
            let can_wait = !uses.addressed && inner.iter().any(holds_all);
            if !can_wait && !self.declared.contains(&local) {
                due.push(local);
            }
        });
        due
    }
}

/// The local that the statement gives its first value, in a way that a declaration can.
pub(super) fn initialised(statement: &Statement) -> Option<LocalId> {
    let local = match statement {
        Statement::Assign(place, _) => place.as_local(),
        other => other.target(),
    };
    let is_mentioned = |expr: &Expr| expr.root_local() == local;
    local.filter(|_| !statement.operands().into_iter().any(|operand| operand.any(&is_mentioned)))
}

fn mentions(block: &[Statement], visit: &mut impl FnMut(LocalId)) {
    walk(block, &mut |statement| {
        statement.target().into_iter().for_each(&mut *visit);
        statement.walk_operands(&mut |expr| expr.root_local().into_iter().for_each(&mut *visit));
    });
}

fn count(block: &[Statement]) -> HashMap<LocalId, usize> {
    let mut counts = HashMap::new();
    mentions(block, &mut |local| *counts.entry(local).or_default() += 1);
    counts
}
