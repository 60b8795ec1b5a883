//! Finds what the body of a closure does with the variables from outside.

use crate::lower::Flow;
use crate::lower::body::pattern::field_positions;
use crate::lower::frame::Frame;
use crate::lower::types::{Kind, Ty};
use isokern_syntax::{BindingMode, Closure, Expr, ExprKind, Pattern, Statement, VariableId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Field(usize),
    Deref,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Copy,
    Move,
    /// A pattern or a call, which reads the place and may move some of it.
    Partial {
        moves: bool,
    },
    Borrow,
    Mutate,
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
    Place(Access),
    /// It is dereferenced as far as it can be.
    Peeled(Access),
    /// It is borrowed for no longer than a comparison takes.
    Inspected,
    Called,
    Matched(&'a [&'a Pattern]),
    /// It gives the other fields of a struct.
    Rest,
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
            ExprKind::Index(base, position) => {
                self.visit(base, outer(context))?;
                self.value(position)
            }
            ExprKind::Borrow { mutable, place } => {
                self.visit(place, Context::Place(written(*mutable)))
            }
            ExprKind::Assign(target, value) | ExprKind::Update(_, target, value, _) => {
                self.visit(target, Context::Place(Access::Mutate))?;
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
                rest.iter().try_for_each(|rest| self.visit(rest, Context::Rest))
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
                    let context = match capture.place.access {
                        Access::Partial { .. } if !inner.moves => {
                            Context::Place(capture.place.access)
                        }
                        _ if capture.by_value => Context::Value,
                        access => Context::Place(access),
                    };
                    self.record(capture.place, context)?;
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
        let is_plain = matches!(pattern, Pattern::Bind(_, BindingMode::Default, None));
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
                // Lowering the expression then gives the reason.
                self.frame.confirm_field(found.ty(), name).ok()?;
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
            Context::Place(access) => access,
            Context::Inspected => Access::Copy,
            Context::Matched(patterns) if let Some(access) = by_reference(patterns, depth > 0) => {
                access
            }
            Context::Receiver(ty) if ty.depth() > 0 => {
                found.follow_to(ty.depth() - 1);
                written(ty)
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
            Context::Called => Access::Partial { moves: true },
            _ if self.is_copy(&found) => Access::Copy,
            Context::Matched(patterns) => {
                let moves = patterns.iter().map(|pattern| self.moves(pattern, found.ty()));
                Access::Partial { moves: moves.collect::<Flow<Vec<_>>>()?.contains(&true) }
            }
            Context::Rest => {
                Access::Partial { moves: !found.ty().fields().iter().all(is_always_copy) }
            }
            Context::Value | Context::Argument(_) | Context::Receiver(_) => Access::Move,
        };
        self.uses.push(found);
        Ok(())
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

    /// Whether a pattern may move a part of a value.
    fn moves(&mut self, pattern: &Pattern, ty: &Ty) -> Flow<bool> {
        let parts: Vec<_> = match (pattern, ty) {
            _ if !self.frame.source.binds(pattern) || is_always_copy(ty) => return Ok(false),
            (Pattern::Bind(_, mode, _), _) => return Ok(*mode == BindingMode::Default),
            (_, Ty::Reference { .. }) => return Ok(false),
            (Pattern::Data(constructor, fields), Ty::Data(data)) => {
                let variant = self.frame.variant_in_pattern(data, constructor, fields)?;
                let positions = field_positions(data, variant, fields);
                positions.into_iter().map(|(part, at)| (part, &data.fields[at])).collect()
            }
            (Pattern::Slice { .. }, Ty::Array(element, _)) => {
                pattern.children().into_iter().map(|part| (part, &**element)).collect()
            }
            _ => pattern.children().into_iter().map(|part| (part, ty)).collect(),
        };
        let moves = parts.into_iter().map(|(part, ty)| self.moves(part, ty));
        Ok(moves.collect::<Flow<Vec<_>>>()?.contains(&true))
    }
}

/// The context of the base of a field, an index or a dereference.
fn outer(context: Context<'_>) -> Context<'static> {
    let is_mutable = match context {
        Context::Place(access) | Context::Peeled(access) => access == Access::Mutate,
        Context::Receiver(ty) | Context::Argument(ty) => ty.is_mutable_reference(),
        Context::Matched(patterns) => by_reference(patterns, false) == Some(Access::Mutate),
        Context::Called => true,
        Context::Value | Context::Inspected | Context::Rest => false,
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

fn is_always_copy(ty: &Ty) -> bool {
    match ty {
        Ty::Unknown | Ty::Primitive(_) | Ty::Function(_) | Ty::Text(_) => true,
        Ty::Reference { mutable, .. } => !mutable,
        Ty::Array(element, _) => is_always_copy(element),
        Ty::Data(data) => match &data.kind {
            Kind::User(user) => user.derived.copy,
            Kind::Range(_) => false,
            _ => data.fields.iter().all(is_always_copy),
        },
        Ty::Slice(_) | Ty::Closure(_) | Ty::Iterator(..) => false,
    }
}
