//! Builds control flow. Each builder diverges if nothing can come after what it has built.

use super::{Frame, reached};
use crate::ir::{Expr, Label, Statement};
use crate::lower::value::{Value, add, both, either, index, less};
use crate::lower::{Flow, Stop};

impl Frame<'_> {
    /// The statements that `build` emits, and its result unless they diverge.
    pub fn nested<T>(
        &mut self,
        build: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<(Vec<Statement>, Option<T>)> {
        let outer = std::mem::take(&mut self.body);
        let result = build(self);
        Ok((std::mem::replace(&mut self.body, outer), reached(result)?))
    }

    /// A condition that is already known leaves out the other branch.
    pub fn branch(
        &mut self,
        condition: Expr,
        then: impl FnOnce(&mut Self) -> Flow<()>,
        otherwise: impl FnOnce(&mut Self) -> Flow<()>,
    ) -> Flow<()> {
        if let Expr::Literal(_, truth) = condition {
            return if truth == 1 { then(self) } else { otherwise(self) };
        }
        let ((then, first), (otherwise, second)) = (self.nested(then)?, self.nested(otherwise)?);
        self.body.push(Statement::If { condition, then, otherwise });
        first.or(second).ok_or(Stop::Diverged)
    }

    pub fn when(&mut self, condition: Expr, then: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        self.branch(condition, then, |_| Ok(()))
    }

    pub fn scope(&mut self, build: impl FnOnce(&mut Self, Label) -> Flow<()>) -> Flow<()> {
        let label = self.label();
        let (mut body, end) = self.nested(|frame| build(frame, label))?;
        if self.left.contains(&label) {
            self.body.push(Statement::Scope(label, body));
            return Ok(());
        }
        self.body.append(&mut body);
        end.ok_or(Stop::Diverged)
    }

    pub fn repeat(&mut self, build: impl FnOnce(&mut Self, Label) -> Flow<()>) -> Flow<()> {
        let label = self.label();
        let (body, _) = self.nested(|frame| build(frame, label))?;
        self.body.push(Statement::Loop(label, body));
        if self.left.contains(&label) { Ok(()) } else { Err(Stop::Diverged) }
    }

    /// A loop over the indices below `count`, which the loop must not change.
    pub fn count_up(
        &mut self,
        count: Expr,
        build: impl FnOnce(&mut Self, Expr) -> Flow<()>,
    ) -> Flow<()> {
        let counter = self.temporary(Value::count(index(0)));
        self.repeat(|frame, done| {
            frame.leave_unless(less(counter.expr(), count), done)?;
            build(frame, counter.expr())?;
            frame.set(&counter, add(counter.expr(), index(1)));
            Ok(())
        })
    }

    pub fn leave<T>(&mut self, label: Label) -> Flow<T> {
        self.left.insert(label);
        self.body.push(Statement::Break(label));
        Err(Stop::Diverged)
    }

    pub fn leave_unless(&mut self, condition: Expr, label: Label) -> Flow<()> {
        let failed = match condition {
            Expr::Literal(scalar, truth) => Expr::Literal(scalar, truth ^ 1),
            other => other.inverted(),
        };
        self.when(failed, |frame| frame.leave(label))
    }

    /// `left && right`, where `right` may need statements.
    pub fn and_then(
        &mut self,
        left: Expr,
        right: impl FnOnce(&mut Self) -> Flow<Expr>,
    ) -> Flow<Expr> {
        self.short_circuit(left, true, right)
    }

    /// The same, or else `left || right`.
    pub fn short_circuit(
        &mut self,
        left: Expr,
        is_and: bool,
        right: impl FnOnce(&mut Self) -> Flow<Expr>,
    ) -> Flow<Expr> {
        let (mut then, value) = self.nested(right)?;
        if let Some(value) = value.clone().filter(|_| then.is_empty()) {
            return Ok(if is_and { both(left, value) } else { either(left, value) });
        }
        let result = self.temporary(Value::truth(left));
        then.extend(value.map(|value| Statement::Assign(result.at.clone(), value)));
        let condition = if is_and { result.expr() } else { result.expr().inverted() };
        self.body.push(Statement::If { condition, then, otherwise: Vec::new() });
        Ok(result.expr())
    }

    fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels)
    }
}
