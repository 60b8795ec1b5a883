//! Prints a kernel so that no barrier or warp function is inside a branch.
//!
//! Every thread passes every one, and each stretch of statements between two runs only while `skip`
//! is 0. A jump over a barrier sets `skip`, and the place that it goes to clears it. A loop with
//! barriers has one exit, at its end.
//!
//! OpenCL allows a barrier in a branch if all threads agree, but PoCL then often aborts or computes
//! nonsense. And on any target, a `Thread` that fails a check has to keep meeting the others.

use super::body::{Body, Construct, Role};
use super::flat::MAX_DEPTH;
use super::text::Text;
use super::warp::Warps;
use crate::ir::{Label, Statement, Unit};
use crate::passes::Effects;

/// Being `volatile`, it keeps the optimiser from turning the tests back into jumps. It starts as 0,
/// in a way that keeps PoCL from adding barriers of its own to the loops of a stretch.
const OPAQUE_SKIP: &str = "volatile u32 skip = thread / threads;";
/// What `skip` holds once the thread has returned. It has all bits set.
const RETURNED: &str = "~0u";

/// Who may not know yet of a check that one `Thread` has failed.
#[derive(Clone, Copy, Default)]
pub(super) struct Unshared {
    with_warp: bool,
    with_block: bool,
}

impl Unshared {
    pub const ALL: Self = Self { with_warp: true, with_block: true };
}

fn waits(statement: &Statement) -> bool {
    statement.any(&Statement::waits)
}

impl Body<'_, '_> {
    pub fn threads_diverge(&self) -> bool {
        self.file.module.entry.unit == Unit::Thread
    }

    pub fn needs_lockstep(&self) -> bool {
        let Effects { waits, fails, .. } =
            self.file.effects[self.file.module.entry.function.index()];
        let is_needed = self.file.dialect.needs_lockstep || (self.threads_diverge() && fails);
        self.role == Role::Entry && waits && is_needed
    }

    pub fn lockstep(&mut self, body: &[Statement]) -> Text {
        let mut text =
            Text::of(if self.file.hides_values() { OPAQUE_SKIP } else { "u32 skip = 0;" });
        text.add(stop_if("halted"));
        text.append(self.stretches(body));
        text
    }

    /// What `skip` holds from a jump until its destination.
    pub fn skip_code(&mut self, jump: &Statement) -> String {
        if *jump == Statement::Return(None) {
            return RETURNED.to_owned();
        }
        let known = self.skips.iter().position(|known| known.as_ref() == Some(jump));
        known.map_or_else(|| self.new_skip(Some(jump.clone())), |index| index + 1).to_string()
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
                    text.append(
                        self.stretch_with_landing(&format!("skip = {RETURNED};"), |body| {
                            body.framed(Construct::Stretch, "if (!skip)", run)
                        }),
                    );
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
            Statement::Barrier { heeds_failures }
                if *heeds_failures || self.unshared.with_block =>
            {
                self.unshared = Unshared::default();
                text.add(stop_if(&self.any_failed()));
            }
            Statement::Barrier { .. } => text.add(self.file.dialect.barrier),
            Statement::Thread { op, result } => {
                // No lane may go on with what a failed one passed.
                if std::mem::take(&mut self.unshared.with_warp) {
                    self.needs.failed = true;
                    text.add(stop_if(&self.ballot("failed")));
                }
                let (ty, name) =
                    (self.file.ty(self.function.locals[*result].ty), self.name(*result));
                let call = self.thread_op(op, true);
                text.add(format!("{{ {ty} received = {call}; if (!skip) {name} = received; }}"));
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
                if self.threads_diverge()
                    && Effects::of_block(body, self.typing, &self.file.effects).fails
                {
                    self.unshared = Unshared::ALL;
                }
                self.waiting_loops += 1;
                let mut round = self.stretches(body);
                self.waiting_loops -= 1;
                round.add(self.destination(Statement::Continue(*label)));
                let goes_on = self.goes_on(statement);
                if self.waiting_loops < MAX_DEPTH {
                    text.add("do {");
                    text.indented(round);
                    text.add(format!("}} while ({goes_on});"));
                } else {
                    let next = self.namer.variable("next");
                    text.add(format!("{next}:;"));
                    text.append(round);
                    text.add(format!("if ({goes_on}) goto {next};"));
                }
                text.add(self.destination(Statement::Break(*label)));
            }
            other => unreachable!("{other:?} holds no barrier"),
        }
        text
    }

    /// Whether a loop has another round. A thread that has left it idles until the others have.
    fn goes_on(&mut self, repeated: &Statement) -> String {
        let has_barrier = repeated.any(&|inner| matches!(inner, Statement::Barrier { .. }));
        match self.file.dialect.warps {
            _ if !self.threads_diverge() => "!skip".to_owned(),
            Warps::Hardware { .. } if !has_barrier => self.ballot("!skip"),
            Warps::Hardware { .. } | Warps::Simulated => self.block_vote("!skip"),
        }
    }

    fn destination(&self, jump: Statement) -> String {
        let index = self.skips.iter().position(|known| known.as_ref() == Some(&jump));
        index.map(|index| resume(index + 1)).unwrap_or_default()
    }
}

fn resume(code: usize) -> String {
    format!("if (skip == {code}) skip = 0;")
}

/// It has no branch, since PoCL mistakes one right after a barrier for a branch around the next.
fn stop_if(condition: &str) -> String {
    format!("skip |= {condition} ? {RETURNED} : 0u;")
}
