//! Lowers a long chain of `else if` as a list, like the arms of a `match`.
//!
//! Nested, it would cost each pass time that grows with the square of its length.

use crate::ir::Label;
use crate::lower::Flow;
use crate::lower::frame::{Frame, Join};
use crate::lower::types::Ty;
use crate::lower::value::Value;
use isokern_syntax::{Expr, ExprKind};
use std::iter::successors;

/// In conditions, and in the blocks between them.
const LONG: usize = 24;

pub(super) fn is_long(conditional: &Expr) -> bool {
    successors(Some(conditional), |link| rest(link)).nth(LONG).is_some()
}

fn rest(link: &Expr) -> Option<&Expr> {
    match &link.kind {
        ExprKind::If { otherwise: rest, .. } | ExprKind::Block { label: None, tail: rest, .. } => {
            rest.as_deref()
        }
        _ => None,
    }
}

impl Frame<'_> {
    pub(super) fn long_chain(&mut self, whole: &Expr, hint: Option<&Ty>) -> Flow<Value> {
        let mut join = Join::new(whole, hint);
        self.scope(|frame, done| {
            for link in successors(Some(whole), |link| rest(link)) {
                frame.at_line(link.line, |frame| frame.link(link, &mut join, done))?;
            }
            frame.arm(None, &mut join, done)
        })?;
        Ok(self.joined(join))
    }

    fn link(&mut self, link: &Expr, join: &mut Join, done: Label) -> Flow<()> {
        match &link.kind {
            ExprKind::If { condition, then, .. } => self.scope(|frame, next| {
                frame.require(condition, next)?;
                frame.arm(Some(then), join, done)
            }),
            ExprKind::Block { label: None, statements, .. } => {
                self.block(statements, None, None).map(drop)
            }
            _ => self.arm(Some(link), join, done),
        }
    }

    fn arm(&mut self, body: Option<&Expr>, join: &mut Join, done: Label) -> Flow<()> {
        let value = self.block(&[], body, join.expected.clone().as_ref())?;
        self.deliver(join, value)?;
        self.leave(done)
    }
}
