//! Leaving loops, scopes and functions.
//!
//! A `goto` only ever leaves braces and lands right after them, so it passes no declaration.

use super::body::{Body, Construct, Frame, Role};
use super::text::Text;
use crate::ir::Statement;

impl Body<'_, '_> {
    /// `head { body }`, with the labels that jumps out of it need.
    pub fn framed(&mut self, construct: Construct, head: &str, body: &[Statement]) -> Text {
        self.framed_after(construct, head, None, body)
    }

    /// The same, after a loop's [own exit](super::own_exit).
    pub fn framed_after(
        &mut self,
        construct: Construct,
        head: &str,
        exit: Option<Statement>,
        body: &[Statement],
    ) -> Text {
        let is_loop = matches!(construct, Construct::Loop(_) | Construct::Steps);
        self.frames.push(Frame { construct, is_loop, end: None, next: None });
        let mut inner = self.never_taken(exit);
        inner.append(self.block(body));
        let Frame { end, next, .. } = self.frames.pop().expect("it was pushed above");
        if let Some(next) = next {
            let mut round = Text::default();
            round.block("", inner);
            round.add(format!("{next}:;"));
            inner = round;
        }
        let mut text = Text::default();
        text.block(head, inner);
        text.add(end.map(|end| format!("{end}:;")).unwrap_or_default());
        text
    }

    /// A `Break`, a `Continue`, or a `Return` without a value.
    pub fn jump(&mut self, jump: &Statement) -> String {
        let within = match *jump {
            Statement::Break(label) => self
                .leave(Construct::Loop(label), false)
                .or_else(|| self.leave(Construct::Scope(label), false)),
            Statement::Continue(label) => self.leave(Construct::Loop(label), true),
            _ => None,
        };
        if let Some(code) = within {
            return code;
        }
        match self.leave(Construct::Stretch, false) {
            Some(leave) => format!("skip = {}; {leave}", self.skip_code(jump)),
            None if self.role == Role::Fallible => "return 0;".to_owned(),
            None => "return;".to_owned(),
        }
    }

    /// Goes to the end of a construct or to its next round, if the statement is inside it.
    fn leave(&mut self, construct: Construct, continues: bool) -> Option<String> {
        let position = self.frames.iter().rposition(|frame| frame.construct == construct)?;
        if self.frames.iter().rposition(|frame| frame.is_loop) == Some(position) {
            return Some(if continues { "continue;" } else { "break;" }.to_owned());
        }
        let frame = &mut self.frames[position];
        let (name, stem) =
            if continues { (&mut frame.next, "next") } else { (&mut frame.end, "done") };
        Some(format!("goto {};", name.get_or_insert_with(|| self.namer.variable(stem))))
    }
}
