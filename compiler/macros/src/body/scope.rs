//! Resolves the names of variables and labels.
//!
//! Inside `macro_rules!`, two names that are spelled alike differ if they were written in different
//! expansions, and an import may hide a variable. Where either could matter, the answer is a
//! guess, and the copy gets a statement that compiles only if rustc gives the same one.

use super::Known;
use crate::origin::{self, quote};
use isokern_syntax::{Label, SlotId, Variable, VariableId};
use proc_macro2::{Literal, TokenStream};
use syn::{Ident, Lifetime};

#[derive(Default)]
pub struct Scope {
    variables: Vec<(Variable, Known)>,
    visible: Vec<Entry>,
    /// For each closure being walked: its first variable, and the earlier ones that it uses.
    closures: Vec<(usize, Vec<VariableId>)>,
    targets: Vec<Target>,
    labels: usize,
    /// Whether a macro wrote some of the function. If not, all its names come from one place.
    is_expanded: bool,
    /// The statements that confirm the guesses so far.
    pub confirmations: TokenStream,
    /// Those about labels, which must stand outside the loops that have the same.
    pub label_confirmations: TokenStream,
}

enum Entry {
    Variable(Name, VariableId),
    /// An item in a block, which hides the variables outside that block.
    Item(String),
    /// An item that may do so, such as a `use` with a glob.
    Unknown(TokenStream),
}

/// Comparing two `Ident`s asks rustc for the text of both.
struct Name {
    text: String,
    ident: Ident,
    origin: String,
}

struct Target {
    name: Option<Name>,
    label: Label,
    is_loop: bool,
}

/// How many names were visible when a scope began.
#[derive(Clone, Copy)]
pub struct Mark(usize);

impl Scope {
    pub fn new(is_expanded: bool) -> Self {
        Self { is_expanded, ..Self::default() }
    }

    fn name(&self, ident: &Ident) -> Name {
        let text = ident.to_string();
        let text = text.strip_prefix("r#").unwrap_or(&text).to_owned();
        let origin = if self.is_expanded { origin::expansion(ident.span()) } else { String::new() };
        Name { text, ident: ident.clone(), origin }
    }

    pub fn into_variables(self) -> Vec<Variable> {
        self.variables.into_iter().map(|(variable, _)| variable).collect()
    }

    pub fn count(&self) -> usize {
        self.variables.len()
    }

    pub fn mark(&self) -> Mark {
        Mark(self.visible.len())
    }

    pub fn leave(&mut self, mark: Mark) {
        self.visible.truncate(mark.0);
    }

    pub fn declare(&mut self, name: &Ident, mutable: bool, known: Known) -> VariableId {
        let (id, name) = (VariableId(self.variables.len()), self.name(name));
        let shown = name.text.trim_start_matches("__").to_owned();
        self.variables.push((Variable { name: shown, mutable, constant: None }, known));
        self.visible.push(Entry::Variable(name, id));
        id
    }

    pub fn may_be_constant(&mut self, variable: VariableId, slot: SlotId) {
        self.variables[variable.0].0.constant = Some(slot);
    }

    pub fn declare_item(&mut self, name: &Ident) {
        self.visible.push(Entry::Item(self.name(name).text));
    }

    pub fn declare_unknown(&mut self, item: TokenStream) {
        self.visible.push(Entry::Unknown(item));
    }

    /// The variable of this name since `mark`, as each alternative of a pattern binds it again.
    pub fn declared_since(&self, mark: Mark, name: &Ident) -> Option<VariableId> {
        let name = self.name(name);
        self.visible[mark.0..].iter().find_map(|entry| match entry {
            Entry::Variable(it, id) if it.text == name.text && it.origin == name.origin => {
                Some(*id)
            }
            _ => None,
        })
    }

    /// If all variables of this name come from other expansions, `seems_an_item` decides.
    pub fn find(&mut self, ident: &Ident, seems_an_item: bool) -> Option<(VariableId, Known)> {
        let name = self.name(ident);
        let is_item = |entry: &Entry| matches!(entry, Entry::Item(text) if *text == name.text);
        let visible = &self.visible[self.visible.iter().rposition(is_item).unwrap_or(0)..];
        let alike = visible.iter().enumerate().filter_map(|(at, entry)| match entry {
            Entry::Variable(other, id) if other.text == name.text => Some((at, other, *id)),
            _ => None,
        });
        let alike: Vec<_> = alike.collect();
        let exact = alike.iter().rfind(|it| it.1.origin == name.origin);
        let (first, found) = (alike.first()?.0, exact.or(alike.last().filter(|_| !seems_an_item)));

        let may_be_hidden = visible[first..].iter().any(|entry| matches!(entry, Entry::Unknown(_)));
        if may_be_hidden || alike.iter().any(|it| it.1.origin != name.origin) {
            let ty = found.map_or_else(|| quote!(fn()), |it| tag(it.0));
            let replay = visible.iter().enumerate().skip(first).rfold(
                quote!(let _: #ty = #ident;),
                |inner, (at, entry)| match entry {
                    Entry::Variable(Name { text, ident, .. }, _) if *text == name.text => {
                        let ty = tag(at);
                        quote!(let #ident: #ty; #inner)
                    }
                    Entry::Unknown(item) => quote!({ #item #inner }),
                    _ => inner,
                },
            );
            self.confirmations.extend(quote!({ fn #ident() {} #replay };));
        }

        let id = found?.2;
        for (first, captures) in &mut self.closures {
            if id.0 < *first && !captures.contains(&id) {
                captures.push(id);
            }
        }
        Some((id, self.variables[id.0].1))
    }

    pub fn has_any_named(&self, text: &str) -> bool {
        self.visible.iter().any(|entry| matches!(entry, Entry::Variable(it, _) if it.text == text))
    }

    pub fn enter_closure(&mut self) {
        self.closures.push((self.variables.len(), Vec::new()));
    }

    /// Gives the closure's captures.
    pub fn leave_closure(&mut self) -> Vec<VariableId> {
        self.closures.pop().map(|(_, captures)| captures).unwrap_or_default()
    }

    pub fn is_in_closure(&self) -> bool {
        !self.closures.is_empty()
    }

    /// Whether the innermost closure is outside the variable's scope, and it may be of any type.
    pub fn may_be_moved_in(&self, variable: VariableId) -> bool {
        let is_outside = self.closures.last().is_some_and(|(first, _)| variable.0 < *first);
        // rustc settles whether a closure is `Copy` only after it has chosen the answer.
        is_outside && !matches!(self.variables[variable.0].1, Known::Scalar | Known::Closure)
    }

    pub fn enter_target(&mut self, name: Option<&syn::Label>, is_loop: bool) -> Label {
        let (name, label) = (name.map(|label| self.name(&label.name.ident)), Label(self.labels));
        self.labels += 1;
        self.targets.push(Target { name, label, is_loop });
        label
    }

    pub fn leave_target(&mut self) {
        self.targets.pop();
    }

    pub fn find_target(&mut self, written: Option<&Lifetime>) -> Option<Label> {
        let Some(written) = written else {
            return self.targets.iter().rfind(|target| target.is_loop).map(|target| target.label);
        };
        let name = self.name(&written.ident);
        let named = self.targets.iter().filter_map(|it| Some((it.name.as_ref()?, it.label)));
        let alike: Vec<_> = named.filter(|it| it.0.text == name.text).collect();
        let found = alike.iter().rfind(|it| it.0.origin == name.origin).or(alike.last())?.1;
        if alike.iter().any(|it| it.0.origin != name.origin) {
            let len = Literal::usize_unsuffixed(found.0);
            let replay = alike.iter().rfold(quote!(break #written [(); #len];), |inner, it| {
                let label = Lifetime { apostrophe: it.0.ident.span(), ident: it.0.ident.clone() };
                let ty = tag(it.1.0);
                quote!(let _: #ty = #label: loop { #inner };)
            });
            self.label_confirmations.extend(replay);
        }
        Some(found)
    }
}

/// A type for each number.
fn tag(number: usize) -> TokenStream {
    let len = Literal::usize_unsuffixed(number);
    quote!([(); #len])
}
