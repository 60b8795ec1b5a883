//! Leaving loops, scopes and functions, on purpose or because a check failed.
//!
//! A `goto` only ever leaves braces and lands right after them, so it passes no declaration.

use super::body::{Body, Construct, Frame, Role};
use super::lockstep::Unshared;
use super::text::Text;
use crate::ir::Statement;
use crate::passes::Effects;

impl Body<'_, '_> {
    /// `head { body }`, with the labels that jumps out of it need.
    pub fn framed(&mut self, construct: Construct, head: &str, body: &[Statement]) -> Text {
        self.frames.push(Frame { construct, end: None, next: None });
        let mut inner = self.block(body);
        let Frame { end, next, .. } = self.frames.pop().expect("it was pushed above");
        if let Some(next) = next {
            let mut round = Text::default();
            round.block("", inner);
            round.add(format!("{next}:;"));
            inner = round;
        }
        let mut text = Text::default();
        text.block(head, inner);
        text.add(end.map(|end| format!("{end}:;")).unwrap_or_default());
        text
    }

    /// A `Break`, a `Continue`, or a `Return` without a value.
    pub fn jump(&mut self, jump: &Statement) -> String {
        let within = match *jump {
            Statement::Break(label) => self
                .leave(Construct::Loop(label), false)
                .or_else(|| self.leave(Construct::Scope(label), false)),
            Statement::Continue(label) => self.leave(Construct::Loop(label), true),
            _ => None,
        };
        if let Some(code) = within {
            return code;
        }
        match self.leave(Construct::Stretch, false) {
            Some(leave) => format!("skip = {}; {leave}", self.skip_code(jump)),
            None if self.role == Role::Fallible => "return 0;".to_owned(),
            None => "return;".to_owned(),
        }
    }

    /// The statement that gives up with a status code.
    pub fn fail(&mut self, code: &str) -> String {
        if self.role != Role::Entry {
            return format!("return {code};");
        }
        // A thread goes on to its other steps, or what fails would depend on the block's size.
        let alone =
            self.leave(Construct::Steps, true).or_else(|| self.leave(Construct::Once, false));
        self.needs.failed |= alone.is_some();
        let leave = match alone {
            Some(leave) if self.reports_late() => {
                return format!("{{ if (failed < {code}) failed = {code}; {leave} }}");
            }
            Some(leave) => format!("failed = true; {leave}"),
            None if self.threads_diverge() && self.needs_lockstep() => {
                (self.needs.failed, self.unshared) = (true, Unshared::ALL);
                format!("failed = true; {}", self.jump(&Statement::Return(None)))
            }
            None if self.reports_late() => {
                (self.needs.failure, self.needs.report) = (true, true);
                return match code {
                    "failure" => "goto report;".to_owned(),
                    _ => format!("{{ failure = {code}; goto report; }}"),
                };
            }
            None => self.jump(&Statement::Return(None)),
        };
        format!("{{ {}(status, {code}); {leave} }}", self.file.report())
    }

    /// Whether `failed` holds the highest code of a thread's steps, to be reported once after them.
    /// A GPU takes ten instructions for each report, which would swell a phase's loop.
    pub fn reports_late(&self) -> bool {
        self.file.dialect.is_cpp && !self.file.is_serial && !self.threads_diverge()
    }

    /// Adds that report to a printed `Steps` or `Once`.
    pub fn then_report(&mut self, mut text: Text, body: &[Statement]) -> Text {
        if self.reports_late() && Effects::of_block(body, self.typing, &self.file.effects).fails {
            text.add(format!("if (failed) {}(status, failed);", self.file.report()));
        }
        text
    }

    /// Adds the one report that the failed checks outside phases go to.
    pub fn with_last_report(&mut self, mut statements: Text) -> Text {
        if !self.needs.report {
            return statements;
        }
        statements.add("return;");
        let mut text = Text::default();
        text.block("", statements);
        text.add(format!("report:\n{}(status, failure);", self.file.report()));
        text
    }

    /// Goes to the end of a construct or to its next round, if the statement is inside it.
    fn leave(&mut self, construct: Construct, continues: bool) -> Option<String> {
        let position = self.frames.iter().rposition(|frame| frame.construct == construct)?;
        let is_loop =
            |frame: &Frame| matches!(frame.construct, Construct::Loop(_) | Construct::Steps);
        if self.frames.iter().rposition(is_loop) == Some(position) {
            return Some(if continues { "continue;" } else { "break;" }.to_owned());
        }
        let frame = &mut self.frames[position];
        let (name, stem) =
            if continues { (&mut frame.next, "next") } else { (&mut frame.end, "done") };
        Some(format!("goto {};", name.get_or_insert_with(|| self.namer.variable(stem))))
    }
}
