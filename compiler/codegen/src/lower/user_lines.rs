//! Keeps lines inside isokern and `core` out of what a user is told.

use super::Compiler;
use crate::ir::{FunctionId, Statement, walk};
use crate::{Check, Location};
use isokern_syntax::Author;
use rustc_hash::FxHashSet;
use std::iter::successors;

/// Tells which of the user's lines led to a panic in native code.
pub struct UserLines {
    kernel: Location,
    files: FxHashSet<&'static str>,
    /// Each with whether one of isokern's own functions makes it.
    checks: Vec<(Check, bool)>,
}

impl UserLines {
    /// The lines that can have led to a panic in `file`, or none if that file is the user's.
    pub fn behind(&self, message: &str, file: &str) -> Vec<Location> {
        if self.files.contains(file) {
            return Vec::new();
        }
        // Where both could have failed, a panic outside the user's files is from isokern's check.
        let ranks = self.checks.iter().filter_map(|(check, is_own)| {
            Some(((check.message.excess_of(message)?, !is_own), check.location))
        });
        let Some(best) = ranks.clone().map(|(rank, _)| rank).min() else {
            return vec![self.kernel];
        };
        let mut seen = FxHashSet::default();
        ranks.filter(|&(rank, at)| rank == best && seen.insert(at)).map(|(_, at)| at).collect()
    }
}

impl Compiler {
    /// Gives the kernel's line to the entry, and to each check that no line of the user's asks for.
    pub(super) fn move_to_user_lines(&mut self, entry: FunctionId) -> UserLines {
        let kernel = self.kernel_location(entry);
        self.functions[entry].location = kernel;
        let sources = self.sources.values().filter(|it| it.syntax.author != Author::Isokern);
        let files: FxHashSet<_> = sources.map(|source| source.location().file).collect();
        let mut checks = Vec::new();
        for id in self.checks.ids() {
            let check = &mut self.checks[id];
            if !files.contains(check.location.file) {
                check.location = kernel;
            }
            checks.push((check.clone(), self.own_checks.contains(&id)));
        }
        UserLines { kernel, files, checks }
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
