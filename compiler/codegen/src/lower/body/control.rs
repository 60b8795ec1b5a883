//! Blocks, branches, loops and jumps.

use super::pattern::{Choices, borrows_mutably};
use super::place::is_place;
use crate::ir::{self, Statement as Ir};
use crate::lower::frame::{Frame, Join};
use crate::lower::types::{Kind, Ty};
use crate::lower::value::{TypedPlace, Value};
use crate::lower::{Flow, Stop};
use isokern_syntax::{Arm, BindingMode, Expr, ExprKind, Label, Pattern, Statement, TypeRef};

impl Frame<'_> {
    pub(super) fn block(
        &mut self,
        statements: &[Statement],
        tail: Option<&Expr>,
        hint: Option<&Ty>,
    ) -> Flow<Value> {
        for statement in statements {
            match statement {
                Statement::Expr(expr) => self.expr(expr).map(drop),
                Statement::Let { pattern, ty, value, otherwise, line } => self
                    .at_line(*line, |frame| {
                        frame.declaration(pattern, ty, value.as_deref(), otherwise.as_deref())
                    }),
            }?;
        }
        match tail {
            Some(tail) => self.hinted(tail, hint),
            None => Ok(self.unit()),
        }
    }

    fn declaration(
        &mut self,
        pattern: &Pattern,
        ty: &TypeRef,
        value: Option<&Expr>,
        otherwise: Option<&Expr>,
    ) -> Flow<()> {
        let expected = self.resolve(self.source, ty)?;
        let Some(value) = value else {
            if let (Pattern::Bind(id, ..), Some(expected)) = (pattern, &expected) {
                self.declare(*id, expected);
            }
            return Ok(());
        };
        let is_plain =
            otherwise.is_none() && matches!(pattern, Pattern::Bind(_, BindingMode::Default, None));
        let may_coerce = expected.as_ref().is_some_and(|ty| ty.target().is_some());
        let place = if is_place(value) && !is_plain && !may_coerce {
            self.place(value, borrows_mutably(pattern))?
        } else {
            let value = self.expr_as(value, expected.as_ref().unwrap_or(&Ty::Unknown))?;
            self.learn(self.source, ty, &value.ty);
            match pattern {
                Pattern::Bind(id, ..) if is_plain => return self.bind_variable(*id, value),
                _ => self.temporary(value),
            }
        };
        if let Some(otherwise) = otherwise {
            let matches = self.test(pattern, &place, &Choices::new())?;
            self.branch(matches, |_| Ok(()), |frame| frame.expr(otherwise).map(drop))?;
        }
        self.bind(pattern, &place, &Choices::new())
    }

    /// Goes on, with what the condition binds, only if it holds.
    pub(super) fn require(&mut self, condition: &Expr, otherwise: ir::Label) -> Flow<()> {
        match &condition.kind {
            ExprKind::And(left, right) if binds(condition) => {
                self.require(left, otherwise)?;
                self.require(right, otherwise)
            }
            ExprKind::Let(pattern, value) => {
                let place = self.place(value, borrows_mutably(pattern))?;
                self.require_match(pattern, &place, &Choices::new(), otherwise)
            }
            _ => {
                let holds = self.expr(condition)?;
                self.leave_unless(holds.expr, otherwise)
            }
        }
    }

    fn require_match(
        &mut self,
        pattern: &Pattern,
        place: &TypedPlace,
        choices: &Choices,
        otherwise: ir::Label,
    ) -> Flow<()> {
        let matches = self.test(pattern, place, choices)?;
        self.leave_unless(matches, otherwise)?;
        self.bind(pattern, place, choices)
    }

    /// Lowers a branch, which has the value `()` if it is not there.
    fn deliver_expr(&mut self, join: &mut Join, branch: Option<&Expr>) -> Flow<()> {
        let value = self.block(&[], branch, join.expected.clone().as_ref())?;
        self.deliver(join, value)
    }

    pub(super) fn conditional(
        &mut self,
        whole: &Expr,
        condition: &Expr,
        then: &Expr,
        otherwise: Option<&Expr>,
        hint: Option<&Ty>,
    ) -> Flow<Value> {
        let mut join = Join::new(whole, hint);
        if binds(condition) {
            self.scope(|frame, done| {
                frame.scope(|frame, failed| {
                    frame.require(condition, failed)?;
                    frame.deliver_expr(&mut join, Some(then))?;
                    frame.leave(done)
                })?;
                frame.deliver_expr(&mut join, otherwise)
            })?;
        } else {
            let (condition, shared) =
                (self.expr(condition)?.expr, std::cell::RefCell::new(&mut join));
            self.branch(
                condition,
                |frame| frame.deliver_expr(&mut shared.borrow_mut(), Some(then)),
                |frame| frame.deliver_expr(&mut shared.borrow_mut(), otherwise),
            )?;
        }
        Ok(self.joined(join))
    }

    pub(super) fn selection(
        &mut self,
        whole: &Expr,
        value: &Expr,
        arms: &[Arm],
        hint: Option<&Ty>,
    ) -> Flow<Value> {
        let place = self.place(value, arms.iter().any(|arm| borrows_mutably(&arm.pattern)))?;
        let (mut join, none) = (Join::new(whole, hint), Choices::new());
        self.scope(|frame, done| {
            for (position, arm) in arms.iter().enumerate() {
                let mut take = |frame: &mut Self| {
                    frame.deliver_expr(&mut join, Some(&arm.body))?;
                    frame.leave(done)
                };
                if let Some(guard) = &arm.guard {
                    frame.scope(|frame, next| {
                        frame.guarded(&arm.pattern, guard, &place, next)?;
                        take(frame)
                    })?;
                } else {
                    // rustc has checked that the arms leave nothing out.
                    let is_last = position + 1 == arms.len();
                    let matches = if is_last {
                        ir::Expr::TRUE
                    } else {
                        frame.test(&arm.pattern, &place, &none)?
                    };
                    frame.when(matches, |frame| {
                        frame.bind(&arm.pattern, &place, &none)?;
                        take(frame)
                    })?;
                }
            }
            frame.unreachable()
        })?;
        Ok(self.joined(join))
    }

    /// Rust tries the guard with the bindings of each alternative that matches.
    fn guarded(
        &mut self,
        pattern: &Pattern,
        guard: &Expr,
        place: &TypedPlace,
        otherwise: ir::Label,
    ) -> Flow<()> {
        let alternatives = self.alternatives(pattern)?;
        self.scope(|frame, matched| {
            let Some((last, earlier)) = alternatives.split_last() else {
                return frame.leave(otherwise);
            };
            for choices in earlier {
                frame.scope(|frame, next| {
                    frame.require_match(pattern, place, choices, next)?;
                    frame.require(guard, next)?;
                    frame.leave(matched)
                })?;
            }
            frame.require_match(pattern, place, last, otherwise)?;
            frame.require(guard, otherwise)
        })
    }

    pub(super) fn labelled(
        &mut self,
        whole: &Expr,
        label: Label,
        hint: Option<&Ty>,
        body: impl FnOnce(&mut Self) -> Flow<Value>,
    ) -> Flow<Value> {
        self.scope(|frame, done| {
            frame.targets.insert(label, (done, Join::new(whole, hint)));
            let value = body(frame)?;
            frame.deliver_to(label, value).map(drop)
        })?;
        self.value_of(label)
    }

    pub(super) fn looped(
        &mut self,
        whole: &Expr,
        label: Label,
        hint: Option<&Ty>,
        body: impl FnOnce(&mut Self, ir::Label) -> Flow<()>,
    ) -> Flow<Value> {
        self.repeat(|frame, done| {
            frame.targets.insert(label, (done, Join::new(whole, hint)));
            body(frame, done)
        })?;
        self.value_of(label)
    }

    pub(super) fn iteration(
        &mut self,
        whole: &Expr,
        label: Label,
        pattern: &Pattern,
        items: &Expr,
        body: &Expr,
    ) -> Flow<Value> {
        let items = self.expr(items)?;
        let iterator = self.iterator_over(items)?;
        let iterator = self.temporary(iterator);
        self.looped(whole, label, None, |frame, done| {
            let item = frame.next(&iterator, done)?;
            frame.bind_value(pattern, item)?;
            frame.expr(body).map(drop)
        })
    }

    fn target(&self, label: Label) -> Flow<(ir::Label, Join)> {
        self.targets.get(&label).cloned().map_or_else(|| self.internal("a jump has no target"), Ok)
    }

    fn deliver_to(&mut self, label: Label, value: Value) -> Flow<ir::Label> {
        let (target, mut join) = self.target(label)?;
        self.deliver(&mut join, value)?;
        self.targets.insert(label, (target, join));
        Ok(target)
    }

    fn value_of(&mut self, label: Label) -> Flow<Value> {
        let (_, join) = self.target(label)?;
        Ok(self.joined(join))
    }

    pub(super) fn jump_out(&mut self, label: Label, value: Option<&Expr>) -> Flow<Value> {
        let (_, Join { expected, .. }) = self.target(label)?;
        let value = self.block(&[], value, expected.as_ref())?;
        let target = self.deliver_to(label, value)?;
        self.leave(target)
    }

    pub(super) fn jump_back(&mut self, label: Label) -> Flow<Value> {
        self.body.push(Ir::Continue(self.target(label)?.0));
        Err(Stop::Diverged)
    }

    /// `operand?`
    pub(super) fn attempt(&mut self, operand: &Expr) -> Flow<Value> {
        let operand = self.expr(operand)?;
        let operand = self.temporary(operand);
        let (Ty::Data(data), Some(Ty::Data(result))) = (&operand.ty, self.result.expected.clone())
        else {
            return self.refuse(
                "in device code, `?` needs a result that is written as `Option` or `Result`",
            );
        };
        let failure = usize::from(data.kind == Kind::Result);
        self.when(operand.is_variant(data, failure), |frame| {
            let mut error = Vec::new();
            if data.kind == Kind::Result {
                error.push(frame.convert_from(operand.field(1).read(), &result.fields[1])?);
            }
            let failed = frame.variant(&result, failure, error);
            frame.return_value(failed)
        })?;
        Ok(operand.field(0).read())
    }
}

fn binds(condition: &Expr) -> bool {
    match &condition.kind {
        ExprKind::And(left, right) => binds(left) || binds(right),
        kind => matches!(kind, ExprKind::Let(..)),
    }
}
