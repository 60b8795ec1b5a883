//! Resolves the names of variables and labels.

use super::Known;
use crate::origin;
use isokern_syntax::{Label, Variable, VariableId};
use syn::ext::IdentExt;
use syn::{Ident, Lifetime};

#[derive(Default)]
pub struct Scope {
    variables: Vec<(Variable, Known)>,
    visible: Vec<(Ident, VariableId)>,
    /// For each closure being walked: its first variable, and the earlier ones that it uses.
    closures: Vec<(usize, Vec<VariableId>)>,
    targets: Vec<Target>,
    labels: usize,
}

struct Target {
    name: Option<Ident>,
    label: Label,
    is_loop: bool,
}

/// How many variables were visible when a scope began.
#[derive(Clone, Copy)]
pub struct Mark(usize);

impl Scope {
    pub fn into_variables(self) -> Vec<Variable> {
        self.variables.into_iter().map(|(variable, _)| variable).collect()
    }

    pub fn mark(&self) -> Mark {
        Mark(self.visible.len())
    }

    pub fn leave(&mut self, mark: Mark) {
        self.visible.truncate(mark.0);
    }

    pub fn declare(&mut self, name: &Ident, mutable: bool, known: Known) -> VariableId {
        let (id, name) = (VariableId(self.variables.len()), name.unraw());
        let shown = name.to_string().trim_start_matches("__").to_owned();
        self.variables.push((Variable { name: shown, mutable }, known));
        self.visible.push((name, id));
        id
    }

    /// The variable of this name since `mark`, as each alternative of a pattern binds it again.
    pub fn declared_since(&self, mark: Mark, name: &Ident) -> Option<VariableId> {
        let mut recent = self.visible[mark.0..].iter();
        recent.find(|(other, _)| *other == name.unraw() && same_origin(other, name)).map(|it| it.1)
    }

    pub fn find(&mut self, name: &Ident) -> Option<(VariableId, Known)> {
        let id = *innermost(self.visible.iter().map(|(name, id)| (name, id)), &name.unraw())?;
        for (first, captures) in &mut self.closures {
            if id.0 < *first && !captures.contains(&id) {
                captures.push(id);
            }
        }
        Some((id, self.variables[id.0].1))
    }

    pub fn enter_closure(&mut self) {
        self.closures.push((self.variables.len(), Vec::new()));
    }

    /// Gives the closure's captures.
    pub fn leave_closure(&mut self) -> Vec<VariableId> {
        self.closures.pop().map(|(_, captures)| captures).unwrap_or_default()
    }

    pub fn enter_target(&mut self, name: Option<&syn::Label>, is_loop: bool) -> Label {
        let (name, label) = (name.map(|label| label.name.ident.clone()), Label(self.labels));
        self.labels += 1;
        self.targets.push(Target { name, label, is_loop });
        label
    }

    pub fn leave_target(&mut self) {
        self.targets.pop();
    }

    pub fn find_target(&self, name: Option<&Lifetime>) -> Option<Label> {
        let Some(name) = name else {
            return self.targets.iter().rfind(|target| target.is_loop).map(|target| target.label);
        };
        let named = self.targets.iter().filter_map(|it| Some((it.name.as_ref()?, it.label)));
        innermost(named, &name.ident)
    }
}

/// Inside `macro_rules!`, two names that are spelled alike differ if they were written in
/// different expansions.
fn innermost<'a, T>(declared: impl Iterator<Item = (&'a Ident, T)>, name: &Ident) -> Option<T> {
    let mut alike: Vec<_> = declared.filter(|(other, _)| *other == name).collect();
    let exact = (alike.len() > 1).then(|| alike.iter().rposition(|it| same_origin(it.0, name)));
    exact.flatten().map(|at| alike.swap_remove(at)).or_else(|| alike.pop()).map(|(_, it)| it)
}

fn same_origin(a: &Ident, b: &Ident) -> bool {
    origin::expansion(a.span()) == origin::expansion(b.span())
}
