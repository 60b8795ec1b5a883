//! Assertions and printing.

use crate::ir::{self, Statement};
use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::Ty;
use crate::lower::value::Value;
use isokern_syntax::{Expr, Piece};

impl Frame<'_> {
    pub(super) fn assertion(&mut self, condition: Option<&Expr>, message: &Expr) -> Flow<Value> {
        let condition = condition.map(|condition| self.expr(condition)).transpose()?;
        let Ty::Text(message) = self.expr(message)?.ty else {
            return self.refuse("in device code, a message is a string literal");
        };
        match condition.and_then(|condition| self.as_scalar(&condition)) {
            Some((_, holds)) => self.check(holds, &message),
            None => self.fail(&message)?,
        }
        Ok(self.unit())
    }

    pub(super) fn print(&mut self, values: &[Expr], pieces: &[Piece]) -> Flow<Value> {
        let values = self.in_order(values.len(), |frame, i| frame.expr(&values[i]))?;
        let lower = |piece: &Piece| match piece {
            Piece::Text(text) => Ok(ir::Piece::Text(text.clone())),
            Piece::Value(position) => {
                match (&values[*position].ty, self.as_scalar(&values[*position])) {
                    (_, Some((_, value))) => Ok(ir::Piece::Value(value)),
                    (Ty::Text(text), _) => Ok(ir::Piece::Text(text.to_string())),
                    (ty, _) => self.refuse(format!(
                        "a device prints numbers and `bool`, not `{ty}`; print its parts"
                    )),
                }
            }
        };
        let pieces = pieces.iter().map(lower).collect::<Flow<_>>()?;
        self.body.push(Statement::Print(pieces));
        Ok(self.unit())
    }
}
