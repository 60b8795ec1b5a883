//! Resolves the names of variables and labels.

use super::Known;
use crate::origin;
use isokern_syntax::{Label, Variable, VariableId};
use proc_macro2::Span;
use syn::{Ident, Lifetime};

#[derive(Default)]
pub struct Scope {
    variables: Vec<(Variable, Known)>,
    visible: Vec<(Name, VariableId)>,
    /// For each closure being walked: its first variable, and the earlier ones that it uses.
    closures: Vec<(usize, Vec<VariableId>)>,
    targets: Vec<Target>,
    labels: usize,
}

/// Comparing two `Ident`s asks rustc for the text of both.
struct Name {
    text: String,
    span: Span,
}

impl Name {
    fn of(ident: &Ident) -> Self {
        let text = ident.to_string();
        Self { text: text.strip_prefix("r#").unwrap_or(&text).to_owned(), span: ident.span() }
    }
}

struct Target {
    name: Option<Name>,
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
        let (id, name) = (VariableId(self.variables.len()), Name::of(name));
        let shown = name.text.trim_start_matches("__").to_owned();
        self.variables.push((Variable { name: shown, mutable }, known));
        self.visible.push((name, id));
        id
    }

    /// The variable of this name since `mark`, as each alternative of a pattern binds it again.
    pub fn declared_since(&self, mark: Mark, name: &Ident) -> Option<VariableId> {
        let (mut recent, name) = (self.visible[mark.0..].iter(), Name::of(name));
        recent
            .find(|(other, _)| other.text == name.text && same_origin(other, &name))
            .map(|it| it.1)
    }

    pub fn find(&mut self, name: &Ident) -> Option<(VariableId, Known)> {
        let id = *innermost(self.visible.iter().map(|(name, id)| (name, id)), &Name::of(name))?;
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
        let (name, label) = (name.map(|label| Name::of(&label.name.ident)), Label(self.labels));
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
        innermost(named, &Name::of(&name.ident))
    }
}

/// Inside `macro_rules!`, two names that are spelled alike differ if they were written in
/// different expansions.
fn innermost<'a, T>(declared: impl Iterator<Item = (&'a Name, T)>, name: &Name) -> Option<T> {
    let mut alike: Vec<_> = declared.filter(|(other, _)| other.text == name.text).collect();
    let exact = (alike.len() > 1).then(|| alike.iter().rposition(|it| same_origin(it.0, name)));
    exact.flatten().map(|at| alike.swap_remove(at)).or_else(|| alike.pop()).map(|(_, it)| it)
}

fn same_origin(a: &Name, b: &Name) -> bool {
    origin::expansion(a.span) == origin::expansion(b.span)
}
