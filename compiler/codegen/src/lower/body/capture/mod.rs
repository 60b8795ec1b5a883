//! Closures, which capture what rustc's do, when they are made.
//!
//! The Rust Reference has the rules. A closure captures *places*, not variables: `|| rest[0]` holds
//! `*rest`, and does not notice if `rest` is then advanced or goes out of scope. Of places inside
//! each other it holds the outermost. It holds a value if it moves that, and otherwise an address.

mod parts;
mod uses;

use super::place::address_of;
use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::{Capture, Closure, Ty};
use crate::lower::value::{TypedPlace, Value};
use isokern_syntax::{self as syntax, ExprKind, VariableId};
use parts::Part;
use std::rc::Rc;
use uses::{Access, Search, Step, Use};

struct Plan<'a> {
    /// What is captured, with the strongest access to it.
    place: Use<'a>,
    by_value: bool,
    uses: Vec<Use<'a>>,
}

impl Plan<'_> {
    fn decide_mode(&mut self, moves_all: bool) {
        let own = self.uses.iter().filter(|it| !it.is_behind_reference());
        let has = |access| own.clone().any(|it| it.access == access);
        let strongest = own.clone().map(|it| it.access).max().unwrap_or(Access::Borrow);
        // A copy of what is only read is as good as its address, and outlives the function.
        let is_called =
            has(Access::Snapshot) && matches!(self.place.ty(), Ty::Closure(_) | Ty::Function(_));
        let is_worth_copying = (is_called && !has(Access::Mutate))
            || (self.place.ty().as_primitive().is_some() && strongest == Access::Copy);
        self.by_value = !self.place.is_behind_reference()
            && (moves_all || strongest == Access::Move || is_worth_copying);
        self.place.access =
            if is_called && is_worth_copying { Access::Snapshot } else { strongest };
    }

    fn changes_what_it_holds(&self) -> bool {
        let changes =
            self.uses.iter().any(|it| it.access == Access::Mutate && !it.is_behind_reference());
        self.by_value
            && (changes || matches!(self.place.ty(), Ty::Closure(inner) if inner.has_state))
    }
}

impl<'a> Frame<'a> {
    pub(super) fn closure(&mut self, index: usize) -> Flow<Value> {
        let syntax = &self.source.syntax.closures[index];
        let variables: Vec<_> = syntax
            .captures
            .iter()
            .filter_map(|&id| Some((id, self.type_of_variable(id)?)))
            .collect();
        let (mut captures, mut values, mut has_state) = (Vec::new(), Vec::new(), false);
        for plan in self.plan_captures(syntax, &variables)? {
            has_state |= plan.changes_what_it_holds();
            let Plan { place, by_value, uses } = plan;
            let value = self.capture(&place, by_value)?;
            let expressions = uses.iter().filter_map(|it| {
                let &(expr, steps) = it.expressions.iter().rfind(|it| it.1 <= place.path.len())?;
                Some((address_of(expr), !by_value && steps == place.path.len()))
            });
            let (name, ty) = (self.name_of(&place), value.ty.clone());
            captures.push(Capture { name, ty, expressions: expressions.collect() });
            values.push(value);
        }
        let closure = Closure { source: self.source.id, index, variables, captures, has_state };
        Ok(self.compose(Ty::Closure(Rc::new(closure)), values))
    }

    /// Makes the expressions that stand for captures refer to the closure at `reference`.
    pub(super) fn unpack(&mut self, reference: &TypedPlace) {
        let fields = self.follow(reference.read());
        let Ty::Closure(closure) = &fields.ty else { return };
        for (position, capture) in closure.captures.iter().enumerate() {
            let field = fields.field(position);
            for &(expr, follows) in &capture.expressions {
                let place = if follows { self.follow(field.read()) } else { field.clone() };
                self.captured.insert(expr, place);
            }
        }
        self.outer_variables.clone_from(&closure.variables);
    }

    fn type_of_variable(&self, id: VariableId) -> Option<Ty> {
        let outer = self.outer_variables.iter().find(|it| it.0 == id).map(|it| &it.1);
        self.variables.get(&id).map(|place| &place.ty).or(outer).cloned()
    }

    /// It depends on nothing but the types, so a closure around this one can foresee it.
    fn plan_captures(
        &mut self,
        closure: &'a syntax::Closure,
        variables: &[(VariableId, Ty)],
    ) -> Flow<Vec<Plan<'a>>> {
        let mut search = Search { frame: self, closure, variables, uses: Vec::new() };
        search.value(&closure.body)?;
        let mut uses = search.uses;
        for found in uses.iter_mut().filter(|_| closure.moves) {
            if let Some(first) = found.path.iter().position(|step| *step == Step::Deref) {
                found.truncate(first);
                found.access = Access::Copy;
            }
            if found
                .parts
                .take()
                .is_some_and(|parts| parts.iter().any(|it| it.access == Access::Mutate))
            {
                found.access = Access::Mutate;
            }
        }

        // A pattern names a whole place, of which rustc captures only parts. So it holds no other.
        uses.sort_by_key(|it| (it.parts.is_some(), it.variable.0, it.path.len()));
        let mut plans: Vec<Plan<'a>> = Vec::new();
        for found in uses {
            let holds_it = |it: &Plan<'_>| {
                let is_whole = it.place.parts.is_none() && it.place.variable == found.variable;
                is_whole && found.path.starts_with(&it.place.path)
            };
            match plans.iter().position(holds_it) {
                Some(outer) => plans[outer].uses.push(found),
                None => {
                    plans.push(Plan { place: found.clone(), by_value: false, uses: vec![found] })
                }
            }
        }
        let wholes = plans.iter_mut().filter(|it| it.place.parts.is_none());
        wholes.for_each(|plan| plan.decide_mode(closure.moves));
        for at in 0..plans.len() {
            if let Some(parts) = &plans[at].place.parts {
                plans[at].by_value = self.must_copy(&plans[at].place, parts, &plans)?;
            }
        }
        Ok(plans)
    }

    /// Whether a place that is taken apart is captured by value. It cannot be both.
    fn must_copy(&self, whole: &Use<'_>, parts: &[Part], plans: &[Plan<'_>]) -> Flow<bool> {
        let changes = |part: &Part, owned: bool| {
            let alike = plans.iter().filter(|it| it.place.variable == whole.variable);
            let mut uses = alike
                .filter(|it| owned == (it.by_value && it.place.parts.is_none()))
                .flat_map(|it| &it.uses);
            uses.any(|it| match &it.parts {
                Some(others) => {
                    others.iter().any(|it| it.access == Access::Mutate && part.overlaps(&it.path))
                }
                None => {
                    it.access == Access::Mutate
                        && part.overlaps(&it.path)
                        && !it.path[part.path.len().min(it.path.len())..].contains(&Step::Deref)
                }
            })
        };
        let needs_address =
            parts.iter().any(|it| it.access == Access::Borrow || changes(it, false));
        let needs_value = parts.iter().any(|it| {
            it.access == Access::Move || (it.access == Access::Snapshot && !changes(it, false))
        });
        if (needs_address && needs_value) || parts.iter().any(|it| changes(it, true)) {
            return self.refuse(format!(
                "this closure takes `{}` apart by a pattern or `..`, and holds some parts but borrows \
                 or changes others; name the fields instead, or write `move`",
                self.source.syntax.variables[whole.variable.0].name
            ));
        }
        Ok(needs_value || !(needs_address || whole.is_behind_reference()))
    }

    fn capture(&mut self, captured: &Use<'_>, by_value: bool) -> Flow<Value> {
        let Some(&(expr, _)) = captured.expressions.last() else {
            return self.internal("a capture has no expression");
        };
        let mut place = self.place(expr, false)?;
        while place.ty.depth() > captured.ty().depth() {
            place = self.follow(place.read());
        }
        // In place of a reference, it must have that reference's type.
        let is_shared = captured.path.last() == Some(&Step::Deref)
            && !captured.types[captured.path.len() - 1].is_mutable_reference();
        Ok(if by_value { place.read() } else { self.borrow(&place, !is_shared) })
    }

    fn name_of(&self, captured: &Use<'_>) -> String {
        let last = captured.expressions.iter().rev().find_map(|(expr, _)| match &expr.kind {
            ExprKind::Field(_, name) if name.starts_with(char::is_alphabetic) => Some(name),
            _ => None,
        });
        last.unwrap_or(&self.source.syntax.variables[captured.variable.0].name).clone()
    }
}
