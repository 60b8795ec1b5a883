//! Closures, which capture what rustc's do, when they are made.
//!
//! The Rust Reference has the rules. A closure captures *places*, not variables: `|| rest[0]` holds
//! `*rest`, and does not notice if `rest` is then advanced or goes out of scope. Of places inside
//! each other it holds the outermost. It holds a value if it moves that, and otherwise an address.

mod uses;

use super::place::address_of;
use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::{Capture, Closure, Ty};
use crate::lower::value::{Place, Value};
use isokern_syntax::{self as syntax, ExprKind, VariableId};
use std::rc::Rc;
use uses::{Access, Search, Step, Use};

struct Plan<'a> {
    /// What is captured, with the strongest access to it.
    place: Use<'a>,
    by_value: bool,
    uses: Vec<Use<'a>>,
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
        for Plan { place, by_value, uses } in self.plan_captures(syntax, &variables)? {
            let value = self.capture(&place, by_value)?;
            let expressions = uses.iter().filter_map(|it| {
                let &(expr, steps) = it.expressions.iter().rfind(|it| it.1 <= place.path.len())?;
                Some((address_of(expr), !by_value && steps == place.path.len()))
            });
            let (name, ty) = (self.name_of(&place), value.ty.clone());
            captures.push(Capture { name, ty, expressions: expressions.collect() });
            has_state |= by_value && place.access == Access::Mutate;
            has_state |= by_value && matches!(place.ty(), Ty::Closure(inner) if inner.has_state);
            values.push(value);
        }
        let closure = Closure { source: self.source.id, index, variables, captures, has_state };
        Ok(self.compose(Ty::Closure(Rc::new(closure)), values))
    }

    /// Makes the expressions that stand for captures refer to the closure at `reference`.
    pub(super) fn unpack(&mut self, reference: &Place) {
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
        }

        uses.sort_by_key(|it| (it.variable.0, it.path.len()));
        let mut plans: Vec<Plan<'a>> = Vec::new();
        for found in uses {
            let holds_it = |it: &Plan<'_>| {
                it.place.variable == found.variable && found.path.starts_with(&it.place.path)
            };
            match plans.iter().position(holds_it) {
                Some(outer) => plans[outer].uses.push(found),
                None => {
                    plans.push(Plan { place: found.clone(), by_value: false, uses: vec![found] })
                }
            }
        }
        plans.iter_mut().try_for_each(|plan| self.decide_mode(plan, closure.moves))?;
        Ok(plans)
    }

    fn decide_mode(&self, plan: &mut Plan<'_>, moves_all: bool) -> Flow<()> {
        let own = || plan.uses.iter().filter(|it| !it.is_behind_reference());
        let has = |access| own().any(|it| it.access == access);
        let is_partial = |it: &Use<'_>| matches!(it.access, Access::Partial { .. });
        let (mutates, moves) = (has(Access::Mutate), has(Access::Move));
        let may_move = moves || has(Access::Partial { moves: true });
        // rustc would split such a place, into parts that the closure owns and parts that it changes.
        let mut of_whole = own().filter(|it| it.path == plan.place.path);
        let is_split = of_whole.clone().all(is_partial) || (!moves && of_whole.any(is_partial));
        if mutates
            && may_move
            && is_split
            && !moves_all
            && !matches!(plan.place.ty(), Ty::Closure(_))
        {
            return self.refuse(format!(
                "this closure changes `{}` and moves a part of it by a pattern or `..`; name that \
                 field instead, or write `move`",
                self.source.syntax.variables[plan.place.variable.0].name
            ));
        }
        // A copy of what is only read is as good as its address, and outlives the function.
        let is_worth_copying = plan.place.ty().as_primitive().is_some() || own().any(is_partial);
        let is_only_read = !mutates && (may_move || !has(Access::Borrow));
        plan.by_value = !plan.place.is_behind_reference()
            && (moves_all || moves || (is_worth_copying && is_only_read));
        plan.place.access = match () {
            _ if moves && !mutates => Access::Move,
            _ if plan.by_value && !mutates && may_move => Access::Partial { moves: true },
            _ if mutates => Access::Mutate,
            _ if plan.by_value => Access::Copy,
            _ => Access::Borrow,
        };
        Ok(())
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
