//! How much private memory a thread needs.

use crate::ir::{Expr, Function, Module, Statement, TypeId, walk};
use std::collections::HashSet;

/// A compiler keeps most values of this many bytes in registers, and so they do not count.
const SMALL: usize = 64;

/// An estimate, in bytes, of the large values that one thread holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// If functions that never run at the same time use the same memory.
    pub shared_out: usize,
    /// If each call has its own, as it may once it is inlined.
    pub spread_out: usize,
}

impl Footprint {
    pub(crate) fn of(module: &Module) -> Self {
        let mut all: Vec<Self> = Vec::new();
        for (_, function) in module.functions.iter() {
            let (own, mut callees) = (frame(module, function), Self::default());
            walk(&function.body, &mut |statement| {
                if let Statement::Call { function, .. } | Statement::Phase { body: function, .. } =
                    statement
                {
                    let callee = all[function.index()];
                    callees.shared_out = callees.shared_out.max(callee.shared_out);
                    callees.spread_out = callees.spread_out.saturating_add(callee.spread_out);
                }
            });
            all.push(Self {
                shared_out: own.saturating_add(callees.shared_out),
                spread_out: own.saturating_add(callees.spread_out),
            });
        }
        all[module.entry.function.index()]
    }
}

/// The locals that are still in use, and the values that are built without going straight to one.
fn frame(module: &Module, function: &Function) -> usize {
    let mut locals: HashSet<_> = function.parameters.iter().copied().collect();
    let mut built: Vec<TypeId> = Vec::new();
    walk(&function.body, &mut |statement| {
        locals.extend(statement.target());
        statement.walk_operands(&mut |expr| locals.extend(expr.root_local()));
        let has_home =
            matches!(statement, Statement::Assign(place, _) if place.root_local().is_some());
        for operand in statement.operands().into_iter().filter(|_| !has_home) {
            if let Expr::Zero(ty) | Expr::Compose(ty, _) = operand {
                built.push(*ty);
            }
        }
    });
    let types = locals.into_iter().map(|local| function.locals[local].ty).chain(built);
    let sizes = types.map(|ty| module.types.layout(ty).size);
    sizes.filter(|&size| size > SMALL).fold(0, usize::saturating_add)
}
