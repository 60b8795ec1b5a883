use super::declarations::Declarations;
use super::failure::Landing;
use super::file::File;
use super::lockstep::Unshared;
use super::namer::Namer;
use super::one_exit::Ways;
use super::text::Text;
use crate::ir::{Expr, Function, Label, LocalId, Statement, Typing, diverges};
use std::collections::HashMap;

/// Names that the printer itself gives to variables.
const OWN_NAMES: &[&str] = &["result", "failure"];
const OWN_NAMES_IN_ENTRY: &[&str] = &[
    "p",
    "status",
    "failure",
    "failed",
    "thread",
    "threads",
    "block_memory",
    "skip",
    "turn",
    "round",
    "received",
    "halted",
    "block_memories",
];

/// The state of printing one function.
pub(super) struct Body<'f, 'a> {
    pub file: &'f mut File<'a>,
    pub function: &'a Function,
    pub typing: Typing<'a>,
    pub role: Role,
    pub namer: Namer,
    pub names: HashMap<LocalId, String>,
    pub declarations: Declarations,
    /// The loops and scopes around the current statement, outermost first.
    pub frames: Vec<Frame>,
    /// How many blocks the current statement is in.
    pub depth: usize,
    /// How many loops with barriers it is in, where those are printed in lockstep.
    pub waiting_loops: usize,
    pub needs: Needs,
    /// The jumps that leave a stretch. The variable `skip` holds 1 plus an index here.
    pub skips: Vec<Option<Statement>>,
    pub unshared: Unshared,
    /// The [landings](super::failure) around the current statement, outermost first.
    pub landings: Vec<Landing>,
    /// The index of the current step, where a failure is to be reported with it.
    pub step: Option<String>,
}

/// Decides what a failed check does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Infallible,
    /// Returns the check's code, or else 0.
    Fallible,
    /// Reports the check in the status.
    Entry,
}

pub(super) struct Frame {
    pub construct: Construct,
    /// Whether it is printed as a loop, which `break` and `continue` then refer to.
    pub is_loop: bool,
    /// The C labels of its end and of its next round, once a `goto` needs them.
    pub end: Option<String>,
    pub next: Option<String>,
    /// Of a loop that is printed with [one exit](super::one_exit).
    pub ways: Option<Ways>,
}

impl Frame {
    pub fn new(construct: Construct) -> Self {
        let is_loop = matches!(construct, Construct::Loop(_) | Construct::Steps);
        Self { construct, is_loop, end: None, next: None, ways: None }
    }
}

/// Something that a jump can leave.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Construct {
    Loop(Label),
    Scope(Label),
    Steps,
    Once,
    /// The statements between two barriers, where those are printed in [lockstep](super::lockstep).
    Stretch,
}

/// The printer's own variables that the statements turned out to use.
#[derive(Default)]
pub(super) struct Needs {
    /// The status code of a callee, or of a check on its way to the report.
    pub failure: bool,
    /// The step in which that check failed.
    pub step: bool,
    /// Whether one of this thread's steps failed.
    pub failed: bool,
    /// The word of shared memory through which threads learn of each other's failures.
    pub flag: bool,
    /// What that word holds if they are to stop at the current barrier.
    pub turn: bool,
    /// The word of shared memory through which they vote.
    pub vote: bool,
    /// The words of shared memory through which the lanes of simulated warps exchange values.
    pub lanes: bool,
    /// The value that a function without checks returns, on its way out of a loop.
    pub result: bool,
    /// Those that say which [way](super::one_exit) to take from the end of a loop.
    pub ways: Vec<String>,
}

impl<'f, 'a> Body<'f, 'a> {
    pub fn new(file: &'f mut File<'a>, function: &'a Function, role: Role) -> Self {
        let mut namer = Namer::default();
        let own = if role == Role::Entry { OWN_NAMES_IN_ENTRY } else { OWN_NAMES };
        own.iter().for_each(|name| drop(namer.variable(name)));
        Self {
            typing: Typing::new(file.module, function),
            file,
            function,
            role,
            namer,
            names: HashMap::new(),
            declarations: Declarations::new(function),
            frames: Vec::new(),
            depth: 0,
            waiting_loops: 0,
            needs: Needs::default(),
            skips: Vec::new(),
            unshared: Unshared::default(),
            landings: Vec::new(),
            step: None,
        }
    }

    pub fn name(&mut self, local: LocalId) -> String {
        let name = self.function.locals[local].name.as_deref().unwrap_or("t");
        self.names.entry(local).or_insert_with(|| self.namer.variable(name)).clone()
    }

    /// The local's type and name.
    pub fn declare(&mut self, local: LocalId) -> String {
        format!("{} {}", self.file.ty(self.function.locals[local].ty), self.name(local))
    }

    /// All that goes between the function's braces.
    pub fn print(&mut self) -> Text {
        let body = &self.function.body;
        let mut statements = match self.role {
            Role::Entry if self.needs_lockstep() => self.lockstep(body),
            Role::Entry => {
                let mut text = Text::of("if (halted) return;");
                text.append(self.entry_with_landing(|this| this.block(body)));
                text
            }
            Role::Fallible | Role::Infallible => {
                let mut text = self.hide_changing_parameters();
                text.append(self.block(body));
                text
            }
        };
        if !diverges(body) {
            match (self.role, self.function.result) {
                (Role::Fallible, _) => statements.add(self.jump(&Statement::Return(None))),
                // Rust has shown that this is never reached, but C cannot see that.
                (Role::Infallible, Some(ty)) => {
                    statements.append(self.block(&[Statement::Return(Some(Expr::Zero(ty)))]));
                }
                (Role::Infallible | Role::Entry, _) => {}
            }
        }

        let mut text = Text::default();
        let values = self.file.values().filter(|_| self.role == Role::Entry);
        let values = values.map(|name| format!("u64 {name}[{}];", self.file.shown_values));
        let result = self.function.result.filter(|_| self.needs.result);
        let result = result.map(|ty| format!("{} result;", self.file.ty(ty)));
        let own = [
            (self.needs.result, &*result.unwrap_or_default()),
            (!self.needs.ways.is_empty(), &format!("u32 {};", self.needs.ways.join(", "))),
            (self.needs.failure, "u32 failure;"),
            (self.needs.failure, &values.unwrap_or_default()),
            (self.needs.step, "u64 rs_step;"),
            (self.needs.failed, "b8 failed = false;"),
            (self.needs.turn, "u32 turn = 1;"),
        ];
        own.into_iter().filter(|line| line.0).for_each(|line| text.add(line.1));
        text.append(statements);
        text
    }
}
