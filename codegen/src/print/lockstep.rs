//! Prints a block kernel so that no barrier is inside a branch.
//!
//! OpenCL allows one there if all threads agree, but PoCL then often aborts or computes nonsense.
//! So every thread passes every barrier, and each stretch of statements between two runs only
//! while `skip` is 0. A jump over a barrier sets `skip`, and the place that it goes to clears it.
//! A loop with barriers has one exit, at its end.

use super::body::{Body, Construct};
use super::text::Text;
use crate::ir::{Label, Statement};

/// Being `volatile`, it keeps the optimiser from turning the tests back into jumps. It starts as 0,
/// in a way that keeps PoCL from adding barriers of its own to the loops of a stretch.
const DECLARATION: &str = "volatile u32 skip = thread / threads;";

pub(super) fn waits(statement: &Statement) -> bool {
    statement.any(&|inner| matches!(inner, Statement::Barrier { .. }))
}

impl Body<'_, '_> {
    pub fn lockstep(&mut self, body: &[Statement]) -> Text {
        let mut text = Text::of(DECLARATION);
        text.append(self.stretches(body));
        text
    }

    /// What `skip` holds from a jump until its destination.
    pub fn skip_code(&mut self, jump: &Statement) -> usize {
        let known = self.skips.iter().position(|known| known.as_ref() == Some(jump));
        known.map_or_else(|| self.new_skip(Some(jump.clone())), |index| index + 1)
    }

    fn new_skip(&mut self, jump: Option<Statement>) -> usize {
        self.skips.push(jump);
        self.skips.len()
    }

    fn stretches(&mut self, block: &[Statement]) -> Text {
        let mut text = Text::default();
        for run in block.chunk_by(|a, b| !waits(a) && !waits(b)) {
            match run {
                [statement] if waits(statement) => {
                    text.append(self.declare_due(statement));
                    text.append(self.waiting(statement));
                }
                _ => {
                    text.append(self.declare_due(&Statement::Scope(Label(0), run.to_vec())));
                    text.append(self.framed(Construct::Stretch, "if (!skip)", run));
                }
            }
        }
        text
    }

    fn declare_due(&mut self, statement: &Statement) -> Text {
        let due = self.declarations.due(statement);
        Text::of(due.into_iter().map(|local| self.declare(local) + ";\n").collect::<String>())
    }

    fn waiting(&mut self, statement: &Statement) -> Text {
        let mut text = Text::default();
        match statement {
            Statement::Barrier { heeds_failures } => {
                let stop = heeds_failures.then(|| self.skip_code(&Statement::Return(None)));
                return self.barrier(*heeds_failures, &format!("skip = {};", stop.unwrap_or(0)));
            }
            Statement::If { condition, then, otherwise } => {
                let to_otherwise = self.new_skip(None);
                text.add(format!(
                    "if (!skip && ({})) skip = {to_otherwise};",
                    self.negated(condition)
                ));
                text.append(self.stretches(then));
                let to_end = (!otherwise.is_empty()).then(|| self.new_skip(None));
                text.add(
                    to_end.map(|code| format!("if (!skip) skip = {code};")).unwrap_or_default(),
                );
                text.add(resume(to_otherwise));
                text.append(self.stretches(otherwise));
                text.add(to_end.map(resume).unwrap_or_default());
            }
            Statement::Scope(label, body) => {
                text.append(self.stretches(body));
                text.add(self.destination(Statement::Break(*label)));
            }
            Statement::Loop(label, body) => {
                text.add("do {");
                text.indented(self.stretches(body));
                text.indented(Text::of(self.destination(Statement::Continue(*label))));
                text.add("} while (!skip);");
                text.add(self.destination(Statement::Break(*label)));
            }
            other => unreachable!("{other:?} holds no barrier"),
        }
        text
    }

    fn destination(&self, jump: Statement) -> String {
        let index = self.skips.iter().position(|known| known.as_ref() == Some(&jump));
        index.map(|index| resume(index + 1)).unwrap_or_default()
    }
}

fn resume(code: usize) -> String {
    format!("if (skip == {code}) skip = 0;")
}
