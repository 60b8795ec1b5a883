//! Finds what the body of a closure does with the variables from outside.

use super::parts::{Part, other_fields};
use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::Ty;
use isokern_syntax::{BindingMode, Closure, Expr, ExprKind, Pattern, Statement, VariableId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Field(usize),
    Deref,
}

/// From the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Copy,
    /// It is a closure that a call may move, or a reference that a pattern looks through.
    Snapshot,
    Borrow,
    Mutate,
    Move,
}

/// A place in or behind a variable, as one expression uses it.
#[derive(Clone)]
pub struct Use<'a> {
    pub variable: VariableId,
    /// With the dereferences that rustc adds.
    pub path: Vec<Step>,
    /// The type before each step, and after the last.
    pub types: Vec<Ty>,
    /// The variable and each expression around it, with the number of steps up to there.
    pub expressions: Vec<(&'a Expr, usize)>,
    pub access: Access,
    /// If a pattern or a `..` takes the place apart, what it does with which parts.
    pub parts: Option<Vec<Part>>,
}

impl Use<'_> {
    pub fn ty(&self) -> &Ty {
        &self.types[self.path.len()]
    }

    pub fn is_behind_reference(&self) -> bool {
        self.path.contains(&Step::Deref)
    }

    pub fn truncate(&mut self, steps: usize) {
        self.path.truncate(steps);
        self.types.truncate(steps + 1);
        self.expressions.retain(|it| it.1 <= steps);
    }

    /// Follows references until no more than `depth` layers of them are left.
    fn follow_to(&mut self, depth: usize) {
        while let Some(target) = self.ty().target().filter(|_| self.ty().depth() > depth) {
            self.types.push(target.clone());
            self.path.push(Step::Deref);
        }
    }
}

/// What the expression around a place does with it.
#[derive(Clone, Copy)]
enum Context<'a> {
    Value,
    /// It is coerced to this type.
    Argument(&'a Ty),
    /// It is dereferenced or borrowed until it has this type.
    Receiver(&'a Ty),
    TypedPlace(Access),
    /// It is dereferenced as far as it can be.
    Peeled(Access),
    /// It is borrowed for no longer than a comparison takes.
    Inspected,
    Called,
    Matched(&'a [&'a Pattern]),
    /// It gives the fields of a struct other than these.
    Rest(&'a [(String, Expr)]),
}

pub struct Search<'s, 'a> {
    pub frame: &'s mut Frame<'a>,
    pub closure: &'a Closure,
    pub variables: &'s [(VariableId, Ty)],
    pub uses: Vec<Use<'a>>,
}

impl<'a> Search<'_, 'a> {
    pub fn value(&mut self, expr: &'a Expr) -> Flow<()> {
        self.visit(expr, Context::Value)
    }

    fn visit(&mut self, expr: &'a Expr, context: Context<'_>) -> Flow<()> {
        if let Some(found) = self.place(expr) {
            return self.record(found, context);
        }
        let written = |mutable| if mutable { Access::Mutate } else { Access::Borrow };
        match &expr.kind {
            ExprKind::Field(base, _) | ExprKind::Deref(base) => self.visit(base, outer(context)),
            ExprKind::Index(base, position, _) => {
                self.visit(base, outer(context))?;
                self.value(position)
            }
            ExprKind::Borrow { mutable, place } => {
                self.visit(place, Context::TypedPlace(written(*mutable)))
            }
            ExprKind::Assign(target, value) | ExprKind::Update(_, target, value, _) => {
                self.visit(target, Context::TypedPlace(Access::Mutate))?;
                self.value(value)
            }
            ExprKind::Binary(op, left, right) if op.is_comparison() => {
                self.visit(left, Context::Inspected)?;
                self.visit(right, Context::Inspected)
            }
            ExprKind::Call { callee, method, arguments } => {
                let (source, _) = self.frame.callee(*callee, true)?;
                for (i, (argument, parameter)) in
                    arguments.iter().zip(&source.syntax.parameters).enumerate()
                {
                    let ty = &self.frame.resolve(&source, &parameter.ty)?.unwrap_or(Ty::Unknown);
                    let is_receiver = method.is_some() && i == 0;
                    self.visit(
                        argument,
                        if is_receiver { Context::Receiver(ty) } else { Context::Argument(ty) },
                    )?;
                }
                Ok(())
            }
            ExprKind::Assert { condition, values, .. } => {
                condition.iter().try_for_each(|condition| self.value(condition))?;
                values.iter().try_for_each(|value| self.visit(value, Context::Inspected))
            }
            ExprKind::Print(values, _) => {
                values.iter().try_for_each(|value| self.visit(value, Context::Inspected))
            }
            ExprKind::CallValue(callee, arguments, _) => {
                self.visit(callee, Context::Called)?;
                arguments.iter().try_for_each(|argument| self.value(argument))
            }
            ExprKind::Build { fields, rest, .. } => {
                fields.iter().try_for_each(|(_, value)| self.value(value))?;
                rest.iter().try_for_each(|rest| self.visit(rest, Context::Rest(fields)))
            }
            ExprKind::Let(pattern, value) => self.visit(value, Context::Matched(&[pattern])),
            ExprKind::Match(value, arms) => {
                let patterns: Vec<_> = arms.iter().map(|arm| &arm.pattern).collect();
                self.visit(value, Context::Matched(&patterns))?;
                expr.children()[1..].iter().try_for_each(|child| self.value(child))
            }
            ExprKind::Block { statements, tail, .. } => {
                statements.iter().try_for_each(|statement| self.statement(statement))?;
                tail.iter().try_for_each(|tail| self.value(tail))
            }
            ExprKind::Closure(index) => {
                let inner = &self.frame.source.syntax.closures[*index];
                for capture in self.frame.plan_captures(inner, self.variables)? {
                    let is_read = inner.moves || capture.place.access == Access::Copy;
                    match capture.by_value && is_read {
                        true => {
                            self.record(Use { parts: None, ..capture.place }, Context::Value)?
                        }
                        false => self.uses.push(capture.place),
                    }
                }
                Ok(())
            }
            _ => expr.children().into_iter().try_for_each(|child| self.value(child)),
        }
    }

    fn statement(&mut self, statement: &'a Statement) -> Flow<()> {
        let Statement::Let { pattern, ty, value, otherwise, .. } = statement else {
            return if let Statement::Expr(expr) = statement { self.value(expr) } else { Ok(()) };
        };
        let ty = &self.frame.resolve(self.frame.source, ty)?.unwrap_or(Ty::Unknown);
        let is_plain =
            otherwise.is_none() && matches!(pattern, Pattern::Bind(_, BindingMode::Default, None));
        let context = if is_plain { Context::Argument(ty) } else { Context::Matched(&[pattern]) };
        value.iter().try_for_each(|value| self.visit(value, context))?;
        otherwise.iter().try_for_each(|otherwise| self.value(otherwise))
    }

    /// The expression as a path of fields and dereferences from a variable outside the closure.
    fn place(&self, expr: &'a Expr) -> Option<Use<'a>> {
        let mut found = match &expr.kind {
            &ExprKind::Variable(variable) => {
                let types = vec![self.variables.iter().find(|it| it.0 == variable)?.1.clone()];
                Use {
                    variable,
                    path: Vec::new(),
                    types,
                    expressions: Vec::new(),
                    access: Access::Copy,
                    parts: None,
                }
            }
            ExprKind::Deref(reference) => {
                let mut found = self.place(reference)?;
                found.follow_to(found.ty().depth().checked_sub(1)?);
                found
            }
            ExprKind::Field(base, name) => {
                let mut found = self.place(base)?;
                found.follow_to(0);
                // Any other field lies behind `Deref`, which borrows the base.
                self.frame.can_see_field(found.ty(), name).then_some(())?;
                let data = found.ty().as_data()?.clone();
                let position = data.field_named(0, name)?;
                found.path.push(Step::Field(position));
                found.types.push(data.fields[position].clone());
                found
            }
            _ => return None,
        };
        found.expressions.push((expr, found.path.len()));
        Some(found)
    }

    fn record(&mut self, mut found: Use<'a>, context: Context<'_>) -> Flow<()> {
        let written =
            |ty: &Ty| if ty.is_mutable_reference() { Access::Mutate } else { Access::Borrow };
        let depth = found.ty().depth();
        found.access = match context {
            Context::TypedPlace(access) => access,
            Context::Inspected => Access::Copy,
            Context::Matched(patterns) if depth == 0 => {
                let mut parts = Vec::new();
                for pattern in patterns {
                    self.frame.find_parts(pattern, found.ty(), &found.path, &mut parts)?;
                }
                self.take_apart(&mut found, parts)
            }
            Context::Matched(patterns) if let Some(access) = by_reference(patterns, true) => access,
            Context::Rest(written) if let Ty::Data(data) = found.ty() => {
                let parts = other_fields(data, written, &found.path);
                self.take_apart(&mut found, parts)
            }
            Context::Receiver(ty) if ty.depth() > 0 => {
                found.follow_to(ty.depth() - 1);
                written(ty)
            }
            Context::Receiver(ty) if found.ty().is_user() && ty.merge(found.ty()).is_none() => {
                Access::Borrow
            }
            Context::Peeled(access) => {
                found.follow_to(0);
                access
            }
            Context::Receiver(_) | Context::Called if depth > 0 && !takes_any_type(context) => {
                found.follow_to(0);
                Access::Borrow
            }
            // A reference is captured as what it refers to, however it is used.
            _ if depth > 0 => {
                let wanted = if let Context::Argument(ty) = context { ty.depth() } else { 0 };
                found.follow_to(if wanted == 0 { depth } else { wanted.min(depth) } - 1);
                Access::Borrow
            }
            Context::Called if self.may_change_itself(&found) => Access::Mutate,
            Context::Called => Access::Snapshot,
            _ if self.is_copy(&found) => Access::Copy,
            _ => Access::Move,
        };
        self.uses.push(found);
        Ok(())
    }

    /// Gives the strongest access to any part.
    fn take_apart(&self, whole: &mut Use<'a>, mut parts: Vec<Part>) -> Access {
        for part in parts.iter_mut().filter(|it| it.access == Access::Move && self.is_copy(whole)) {
            part.access = Access::Copy;
        }
        whole.parts.insert(parts).iter().map(|part| part.access).max().unwrap_or(Access::Copy)
    }

    /// As rustc saw it: a type parameter without that bound is moved, whatever it stands for.
    fn is_copy(&self, found: &Use<'_>) -> bool {
        let names = found.expressions.iter().filter_map(|(expr, _)| match &expr.kind {
            ExprKind::Field(_, name) => Some(name),
            _ => None,
        });
        let mut asked = self.closure.copies.iter().filter(|it| it.0 == found.variable);
        let answer = asked.find(|it| it.1.iter().eq(names.clone()));
        found.is_behind_reference() || answer.is_none_or(|it| self.frame.source.answer(it.2))
    }

    fn may_change_itself(&self, callee: &Use<'_>) -> bool {
        let has_state = matches!(callee.ty(), Ty::Closure(it) if it.has_state);
        has_state && self.frame.source.syntax.variables[callee.variable.0].mutable
    }
}

/// The context of the base of a field, an index or a dereference.
fn outer(context: Context<'_>) -> Context<'static> {
    let is_mutable = match context {
        Context::TypedPlace(access) | Context::Peeled(access) => access == Access::Mutate,
        Context::Receiver(ty) | Context::Argument(ty) => ty.is_mutable_reference(),
        Context::Matched(patterns) => by_reference(patterns, false) == Some(Access::Mutate),
        Context::Called => true,
        Context::Value | Context::Inspected | Context::Rest(_) => false,
    };
    Context::Peeled(if is_mutable { Access::Mutate } else { Access::Borrow })
}

/// Whether nothing tells how many references a receiver keeps.
fn takes_any_type(context: Context<'_>) -> bool {
    matches!(context, Context::Receiver(Ty::Unknown))
}

/// How patterns borrow the place itself, if they do. Behind a reference, only a name for the whole
/// can.
fn by_reference(patterns: &[&Pattern], is_reference: bool) -> Option<Access> {
    let has = |mutable| {
        let is_it = |it: &Pattern| matches!(it, Pattern::Bind(_, mode, _) if *mode == BindingMode::Reference { mutable });
        patterns.iter().any(|it| if is_reference { is_it(it) } else { it.any(&is_it) })
    };
    has(true).then_some(Access::Mutate).or(has(false).then_some(Access::Borrow))
}
