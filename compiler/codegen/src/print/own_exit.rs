//! Keeps AMD's compiler from losing the lanes that leave a loop.
//!
//! If all that ends a loop is a flag from a loop inside it, that compiler reads the flag only as the
//! last inner round left it. A lane that had left the inner loop earlier then takes the wrong way.
//! So such a loop gets an exit of its own, which is never taken.

use super::body::Body;
use super::text::Text;
use crate::ir::{BinaryOp, Expr, Label, Statement, walk};

impl Body<'_, '_> {
    /// The jump for each round of a loop to start with, if it needs one.
    ///
    /// It goes where one of the loop's own goes. Ending the thread instead leaves the loop's counters
    /// undefined on that path, and the compiler then gives all lanes the count of the last.
    pub fn own_exit(&self, label: Label, body: &[Statement]) -> Option<Statement> {
        if !self.file.dialect.may_reach_amd || self.file.is_serial || !may_lack_one(label, body) {
            return None;
        }
        let (mut inner, mut first) = (Vec::new(), None);
        walk(body, &mut |statement| match *statement {
            _ if first.is_some() => {}
            Statement::Loop(own, _) | Statement::Scope(own, _) => inner.push(own),
            Statement::Continue(to) if to == label => {}
            Statement::Break(to) | Statement::Continue(to) if !inner.contains(&to) => {
                first = Some(statement.clone());
            }
            Statement::Return(_) => {
                first = Some(Statement::Return(self.function.result.map(Expr::Zero)))
            }
            _ => {}
        });
        first
    }

    pub fn never_taken(&mut self, jump: Option<Statement>) -> Text {
        let Some(jump) = jump else { return Text::default() };
        let never = self.file.opaque_false();
        let mut text = Text::of("#ifdef __AMDGCN__");
        text.block(&format!("if ({never}())"), self.statement(&jump, false));
        text.add("#endif");
        text
    }
}

fn may_lack_one(label: Label, body: &[Statement]) -> bool {
    let has = |test: &dyn Fn(&Statement) -> bool| body.iter().any(|it| it.any(&test));
    // The compiler may make an inner loop of the rounds that end early.
    let continues = has(&|it| *it == Statement::Continue(label));
    let may_nest = has(&|it| {
        matches!(it, Statement::Loop(..) | Statement::Steps { .. } | Statement::Call { .. })
    });
    continues || (may_nest && !is_counted(label, body))
}

/// Whether it counts up by one to a limit. That is an exit of its own, and one that cannot fold away.
fn is_counted(label: Label, body: &[Statement]) -> bool {
    let [Statement::If { condition, then, .. }, ..] = body else { return false };
    let Expr::Binary(BinaryOp::GreaterEqual, counter, _) = condition else { return false };
    let Expr::Read(place) = &**counter else { return false };
    let Some(local) = place.as_local() else { return false };
    let is_step = |statement: &Statement| {
        matches!(statement, Statement::Assign(to, Expr::Binary(BinaryOp::Add, from, step))
            if to == place && from == counter && matches!(**step, Expr::Literal(_, 1)))
    };
    let mut writes = 0;
    walk(body, &mut |statement| writes += usize::from(statement.target() == Some(local)));
    *then == [Statement::Break(label)] && writes == 1 && body.iter().any(is_step)
}
