//! Refuses atomics whose outcome depends on the order in which they happen.
//!
//! That is so if one returns what its cell held, or if two of different kinds can meet on a cell.
//! Two views that exist at once never share a cell, since each was made from an exclusive borrow.
//! So `trace` only has to find from which view each update comes, and at which index.

mod trace;
mod value;

use crate::ir::{self, AtomicOp, Module, Sharers, Statement};
use crate::{Error, Location};
use isokern_core::KernelOptions;
use std::collections::{BTreeMap, HashSet};
use std::mem::discriminant;
use value::{Cell, FrameId};

const OPT_OUT: &str = "to allow results that depend on the schedule, write \
    `#[kernel(racy_atomics)]`, or in an `impl Kernel`, \
    `const OPTIONS: KernelOptions = KernelOptions::new().with_racy_atomics();`";

/// One atomic statement, as one chain of calls reaches it.
struct Update<'a> {
    op: &'a AtomicOp,
    returns: bool,
    /// `None` if its pointer comes from no view.
    cell: Option<Cell>,
    phase: Option<FrameId>,
    location: Location,
}

pub(crate) fn check(module: &Module, options: KernelOptions) -> Result<(), Error> {
    if options.racy_atomics() || is_plainly_free_of_order(module) {
        return Ok(());
    }
    let refuse = |location, what: String| {
        Err(Error::Unsupported { location, reason: format!("{what}; {OPT_OUT}") })
    };
    let Some(updates) = trace::updates(module) else {
        let what = "there are too many calls to tell whether different kinds of atomic update meet";
        return refuse(module.functions[module.entry.function].location, what.into());
    };

    // One update of each kind stands for all the others on its cell.
    let mut distinct = BTreeMap::new();
    for (order, update) in updates.iter().enumerate() {
        let phase = match update.cell.map(|cell| cell.sharers) {
            Some(Sharers::Log) => continue,
            _ if update.returns => {
                let what = "what this atomic returns depends on the schedule, unlike the updates \
                            of `Atomics`, which return nothing";
                return refuse(update.location, what.into());
            }
            // Between phases, one thread does each update in turn.
            Some(Sharers::Phase) if update.phase.is_none() => continue,
            Some(Sharers::Phase) => update.phase,
            Some(Sharers::Launch) | None => None,
        };
        distinct.entry((update.cell, phase, update.op.name())).or_insert(order);
    }
    let mut distinct: Vec<_> = distinct.into_values().collect();
    distinct.sort_unstable();
    for (count, later) in distinct.iter().map(|&it| &updates[it]).enumerate() {
        let mut earlier = distinct[..count].iter().map(|&it| &updates[it]);
        if let Some(other) = earlier.find(|other| other.conflicts_with(later)) {
            let (own, others, place) = (later.op.name(), other.op.name(), other.location);
            let what = format!(
                "this atomic `{own}` may meet the `{others}` at {place} on one cell, and their \
                 order would matter: give each kind a view of its own"
            );
            return refuse(later.location, what);
        }
    }
    Ok(())
}

/// Whether all atomics are of one kind and return nothing, as in most kernels.
fn is_plainly_free_of_order(module: &Module) -> bool {
    let (mut kinds, mut any_returns) = (HashSet::new(), false);
    for (_, function) in module.functions.iter() {
        ir::walk(&function.body, &mut |statement| {
            if let Statement::Atomic { op, previous, .. } = statement {
                kinds.insert(discriminant(op));
                any_returns |= previous.is_some();
            }
        });
    }
    kinds.len() < 2 && !any_returns
}

impl Update<'_> {
    fn conflicts_with(&self, other: &Self) -> bool {
        let may_meet = self.cell.zip(other.cell).is_none_or(|(own, others)| {
            own.view == others.view
                && own.index.zip(others.index).is_none_or(|(a, b)| a == b)
                && (own.sharers == Sharers::Launch || self.phase == other.phase)
        });
        may_meet && discriminant(self.op) != discriminant(other.op)
    }
}
