//! Keeps lines inside isokern and `core` out of what a user is told.

use super::Compiler;
use crate::ir::{FunctionId, Statement, walk};
use crate::{Check, Location};
use isokern_syntax::Author;
use std::collections::HashSet;
use std::iter::successors;

/// Tells which of the user's lines led to a panic in native code.
pub struct UserLines {
    kernel: Location,
    files: HashSet<&'static str>,
    own_checks: Vec<Check>,
    other_checks: Vec<Check>,
}

impl UserLines {
    /// The lines that can have led to a panic in `file`, or none if that file is the user's.
    pub fn behind(&self, message: &str, file: &str) -> Vec<Location> {
        if self.files.contains(file) {
            return Vec::new();
        }
        let among = |checks: &Vec<Check>| {
            let mut seen = HashSet::new();
            let fitting = checks.iter().filter(|check| check.message.could_be(message));
            Vec::from_iter(fitting.map(|check| check.location).filter(|&at| seen.insert(at)))
        };
        let mut found = [&self.own_checks, &self.other_checks].into_iter().map(among);
        found.find(|lines| !lines.is_empty()).unwrap_or(vec![self.kernel])
    }
}

impl Compiler {
    /// Gives the kernel's line to the entry, and to each check that no line of the user's asks for.
    pub(super) fn move_to_user_lines(&mut self, entry: FunctionId) -> UserLines {
        let kernel = self.kernel_location(entry);
        self.functions[entry].location = kernel;
        let sources = self.sources.values().filter(|it| it.syntax.author != Author::Isokern);
        let files: HashSet<_> = sources.map(|source| source.location().file).collect();
        let (mut own_checks, mut other_checks) = (Vec::new(), Vec::new());
        for id in self.checks.ids() {
            let check = &mut self.checks[id];
            if !files.contains(check.location.file) {
                check.location = kernel;
            }
            if self.own_checks.contains(&id) { &mut own_checks } else { &mut other_checks }
                .push(check.clone());
        }
        UserLines { kernel, files, own_checks, other_checks }
    }

    /// Where the user's code starts, past isokern's own functions that lead to it.
    fn kernel_location(&self, entry: FunctionId) -> Location {
        let last_callee = |&id: &FunctionId| {
            let mut last = None;
            walk(&self.functions[id].body, &mut |statement| {
                if let Statement::Call { function, .. } = statement {
                    last = Some(*function);
                }
            });
            last
        };
        let is_users = |id: &_| self.authors.get(id).is_some_and(|&it| it != Author::Isokern);
        self.functions[successors(Some(entry), last_callee).find(is_users).unwrap_or(entry)]
            .location
    }
}
