use crate::ir::{Expr, Function, LocalId, Place, Root, Statement, walk};
use std::ops::Index;

/// How one function uses each of its locals.
pub(crate) struct Usage(Vec<Uses>);

#[derive(Clone, Copy, Default)]
pub(crate) struct Uses {
    pub reads: usize,
    /// Passing an argument counts as one.
    pub writes: usize,
    pub addressed: bool,
    pub is_parameter: bool,
}

impl Usage {
    pub fn of(function: &Function) -> Self {
        let mut uses = vec![Uses::default(); function.locals.len()];
        for parameter in &function.parameters {
            uses[parameter.index()] = Uses { writes: 1, is_parameter: true, ..Uses::default() };
        }
        walk(&function.body, &mut |statement| {
            if let Some(local) = statement.target() {
                uses[local.index()].writes += 1;
            }
            statement.walk_operands(&mut |expr| {
                if let Some(local) = expr.root_local() {
                    uses[local.index()].reads += 1;
                    uses[local.index()].addressed |= matches!(expr, Expr::Address(_));
                }
            });
        });
        Self(uses)
    }

    /// The local that holds the place, if no pointer can reach it.
    pub fn register(&self, place: &Place) -> Option<LocalId> {
        place.root_local().filter(|&local| !self[local].addressed)
    }

    /// Whether a write through a pointer could change the place.
    pub fn is_memory(&self, place: &Place) -> bool {
        match place.root {
            Root::Local(local) => self[local].addressed,
            Root::Constant(_) => false,
            Root::Pointee(_) => true,
        }
    }

    /// Whether the statement itself may change something that a pointer reaches.
    pub fn writes_memory(&self, statement: &Statement) -> bool {
        match statement {
            Statement::Assign(place, _) => self.is_memory(place),
            Statement::Call { .. }
            | Statement::Phase { .. }
            | Statement::Atomic { .. }
            | Statement::Steps { .. }
            | Statement::Once(_)
            | Statement::Barrier { .. } => true,
            Statement::If { .. }
            | Statement::Loop(..)
            | Statement::Scope(..)
            | Statement::Break(_)
            | Statement::Continue(_)
            | Statement::Return(_)
            | Statement::Check(..)
            | Statement::Thread { .. }
            | Statement::Print(_) => false,
        }
    }
}

impl Index<LocalId> for Usage {
    type Output = Uses;

    fn index(&self, local: LocalId) -> &Uses {
        &self.0[local.index()]
    }
}
