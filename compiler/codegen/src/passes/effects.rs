use super::spaces::Spaces;
use crate::Location;
use crate::ir::{Expr, Module, Space, Statement, ThreadOp, Typing, walk};

/// What running some code can do, its callees included. Private memory is left out.
#[derive(Clone, Copy, Default)]
pub(crate) struct Effects {
    pub reads: Spaces,
    pub writes: Spaces,
    pub prints: bool,
    pub fails: bool,
    /// The most values that the message of one of its checks shows.
    pub shown_values: usize,
    /// Whether it has a barrier or a warp function.
    pub waits: bool,
    pub uses_slots: bool,
    /// Where one of its phases is.
    pub phase: Option<Location>,
}

impl Effects {
    /// One entry for each function of a module whose pointers have spaces.
    pub fn of_functions(module: &Module) -> Vec<Self> {
        let mut all = Vec::new();
        for (_, function) in module.functions.iter() {
            all.push(Self::of_block(&function.body, Typing::new(module, function), &all));
        }
        all
    }

    pub fn of_block(block: &[Statement], typing: Typing<'_>, functions: &[Self]) -> Self {
        let mut effects = Self::default();
        walk(block, &mut |statement| effects.add(Self::of(statement, typing, functions)));
        effects
    }

    /// Of the statement itself, apart from the statements inside it.
    pub fn of(statement: &Statement, typing: Typing<'_>, functions: &[Self]) -> Self {
        let changing = |space: Option<Space>| match space {
            Some(space @ (Space::Shared | Space::Output)) => Spaces::of(space),
            _ => Spaces::default(),
        };
        let mut effects = Self { waits: statement.waits(), ..Self::default() };
        statement.walk_operands(&mut |expr| {
            if let Expr::Read(place) = expr {
                effects.reads |= changing(typing.space(place));
            }
        });
        match statement {
            Statement::Assign(place, _) => effects.writes = changing(typing.space(place)),
            Statement::Atomic { pointer, .. } => {
                effects.writes = changing(typing.pointer(pointer).0);
            }
            Statement::Call { function, .. } => effects.add(functions[function.index()]),
            Statement::Phase { body, location, .. } => {
                effects.phase = Some(*location);
                effects.add(functions[body.index()]);
            }
            Statement::Check(_, _, values) => {
                (effects.fails, effects.shown_values) = (true, values.len());
            }
            Statement::Print(_) => effects.prints = true,
            Statement::Thread { op, .. } => {
                effects.uses_slots = matches!(op, ThreadOp::OwnSlot(_) | ThreadOp::OwnCopy(_));
            }
            Statement::If { .. }
            | Statement::Loop(..)
            | Statement::Scope(..)
            | Statement::Break(_)
            | Statement::Continue(_)
            | Statement::Return(_)
            | Statement::Steps { .. }
            | Statement::Once(_)
            | Statement::Barrier { .. } => {}
        }
        effects
    }

    /// Whether it matters how many threads run the code.
    pub fn is_visible(self) -> bool {
        !self.writes.is_empty() || self.prints || self.phase.is_some()
    }

    fn add(&mut self, other: Self) {
        self.reads |= other.reads;
        self.writes |= other.writes;
        self.prints |= other.prints;
        self.fails |= other.fails;
        self.shown_values = self.shown_values.max(other.shown_values);
        self.waits |= other.waits;
        self.uses_slots |= other.uses_slots;
        self.phase = self.phase.or(other.phase);
    }
}
