//! What a failed check does.
//!
//! A function returns the check's code. The entry jumps to a *landing*, which reports it: the one
//! right after the statements that this thread runs apart from the others, or else the one at its
//! end. The path without failures then carries nothing along.

use super::body::{Body, Role};
use super::lockstep::Unshared;
use super::one_exit::Way;
use super::text::{Text, comment, short};
use crate::ir::{CheckId, Expr, FunctionId, LocalId, Unit};
use crate::passes::Launch;

pub(super) struct Landing {
    /// It has one once a failure needs it.
    label: Option<String>,
    /// How many frames are around it.
    frames: usize,
}

impl Body<'_, '_> {
    pub fn check(&mut self, condition: &Expr, id: CheckId, values: &[Expr]) -> Text {
        let check = &self.file.module.checks[id];
        let code = self.file.status_code(id);
        let shown = values.iter().take(self.file.shown_values);
        let values = shown.map(|value| self.expr(value).1).collect();
        let code = self.file.noted(code, values);
        let mut line = self.fail(Some(&code));
        if *condition != Expr::FALSE {
            line = format!("if ({}) {line}", self.negated(condition));
        }
        let remark = comment(&format!("{}: {}", short(check.location), check.message.summary()));
        Text::of(format!("{line} {remark}")).at(check.location)
    }

    pub fn fallible_call(
        &mut self,
        function: FunctionId,
        mut arguments: Vec<String>,
        result: Option<LocalId>,
    ) -> Text {
        let mut text = Text::default();
        if let Some(ty) = self.file.module.functions[function].result {
            let name = result.map(|local| self.name(local)).unwrap_or_else(|| {
                let name = self.namer.variable("unused");
                text.add(format!("{} {name};", self.file.ty(ty)));
                name
            });
            arguments.push(format!("&{name}"));
        }
        arguments.extend(self.file.values().map(str::to_owned));
        self.needs.failure = true;
        text.add(format!("failure = {}({});", self.file.function(function), arguments.join(", ")));
        text.add(format!("if ({}) {}", self.hidden("failure"), self.fail(None)));
        text
    }

    /// The statement that gives up with a code, or with the one in `failure`.
    fn fail(&mut self, code: Option<&str>) -> String {
        let code = code.map(|code| self.hidden(code));
        if self.role != Role::Entry && self.frames.iter().all(|frame| frame.ways.is_none()) {
            return format!("return {};", code.as_deref().unwrap_or("failure"));
        }
        self.needs.failure = true;
        self.needs.step |= self.step.is_some();
        if self.threads_diverge() && self.needs_lockstep() {
            (self.needs.failed, self.unshared) = (true, Unshared::ALL);
        }
        let code = code.map(|code| format!("failure = {code}; "));
        let step = self.step.as_ref().map(|step| format!("rs_step = {step}; "));
        let notes: String = code.into_iter().chain(step).collect();
        format!("{{ {notes}{} }}", self.give_up())
    }

    /// Returns `failure`, or takes it to the landing.
    pub fn give_up(&mut self) -> String {
        let outermost = self.landings.last().map_or(0, |landing| landing.frames);
        self.by_a_loops_end(outermost, Way::Failure).unwrap_or_else(|| {
            match self.landings.last_mut() {
                Some(Landing { label, .. }) => {
                    format!("goto {};", label.get_or_insert_with(|| self.namer.variable("report")))
                }
                None => "return failure;".to_owned(),
            }
        })
    }

    fn landing_is_used(&self) -> bool {
        self.landings.last().is_some_and(|landing| landing.label.is_some())
    }

    /// What `print` gives, which must end in a brace, and then the landing for its failures.
    fn with_landing(
        &mut self,
        step: &str,
        then: &str,
        print: impl FnOnce(&mut Self) -> Text,
    ) -> Text {
        self.landings.push(Landing { label: None, frames: self.frames.len() });
        let mut text = print(self);
        if let Some(label) = self.landings.pop().and_then(|landing| landing.label) {
            let index = self.name(Launch::of(self.function).index);
            let report = match self.file.module.entry.unit {
                Unit::Item if self.file.is_serial => {
                    self.file.report(&format!("{index} + {step}"), "0")
                }
                Unit::Thread if !self.file.is_serial => self.file.report(&index, "thread"),
                Unit::Item | Unit::Block | Unit::Thread => self.file.report(&index, step),
            };
            text.add(format!("if (0) {{ {label}: {report}{then} }}"));
        }
        text
    }

    /// For the steps of a phase, if `index` counts them, or else for what the first thread does
    /// alone. The others learn of a failure at the next barrier.
    pub fn apart(&mut self, index: Option<LocalId>, print: impl FnOnce(&mut Self) -> Text) -> Text {
        // The one thread of a serial block meets its failures in order.
        let is_ordered = self.file.is_serial && self.file.module.entry.unit != Unit::Item;
        self.step = index.filter(|_| !is_ordered).map(|index| self.name(index));
        let text = if self.file.is_serial {
            print(self)
        } else {
            let step = if index.is_some() { "rs_step" } else { "0" };
            self.with_landing(step, " failed = true;", |body| {
                let text = print(body);
                body.needs.failed |= body.landing_is_used();
                text
            })
        };
        self.step = None;
        text
    }

    /// A barrier after which all threads leave if one has failed. Clearing the flag tells the compiler
    /// that it need not carry it on.
    pub fn stop_if_any_failed(&mut self) -> Text {
        self.needs.failed = true;
        let (barrier, test) = match self.file.geometry.is_group {
            true => (self.file.barrier(), self.ballot("failed")),
            false => ("", self.any_failed()),
        };
        let mut text = Text::of(barrier);
        text.add(format!("if ({test}) return;\nfailed = false;"));
        text
    }

    /// For a stretch, whose thread must go on to meet the others.
    pub fn stretch_with_landing(
        &mut self,
        leave: &str,
        print: impl FnOnce(&mut Self) -> Text,
    ) -> Text {
        let failed = if self.threads_diverge() { " failed = true;" } else { "" };
        self.with_landing("0", &format!("{failed} {leave}"), print)
    }

    /// For all the statements of the entry.
    pub fn entry_with_landing(&mut self, print: impl FnOnce(&mut Self) -> Text) -> Text {
        let counts_items = self.file.is_serial && self.file.module.entry.unit == Unit::Item;
        self.with_landing(if counts_items { "rs_step" } else { "0" }, "", |body| {
            let statements = print(body);
            if !body.landing_is_used() {
                return statements;
            }
            let mut text = Text::default();
            text.block("", statements);
            text
        })
    }
}
