//! Leaving loops, scopes and functions.
//!
//! A `goto` only ever leaves braces and lands right after them, so it passes no declaration.

use super::body::{Body, Construct, Frame, Role};
use super::one_exit::Way;
use super::text::Text;
use crate::ir::{Expr, Statement};

impl Body<'_, '_> {
    /// `head { body }`, with the labels that jumps out of it need.
    pub fn framed(&mut self, construct: Construct, head: &str, body: &[Statement]) -> Text {
        self.framed_after(Frame::new(construct), head, None, body)
    }

    /// The same, after a loop's [own exit](super::own_exit).
    pub fn framed_after(
        &mut self,
        frame: Frame,
        head: &str,
        exit: Option<Statement>,
        body: &[Statement],
    ) -> Text {
        self.frames.push(frame);
        let mut inner = self.never_taken(exit);
        inner.append(self.block(body));
        let Frame { end, next, ways, .. } = self.frames.pop().expect("it was pushed above");
        if let Some(next) = next {
            let mut round = Text::default();
            round.block("", inner);
            round.add(format!("{next}:;"));
            inner = round;
        }
        let mut text = Text::default();
        text.block(head, inner);
        text.add(end.map(|end| format!("{end}:;")).unwrap_or_default());
        self.with_ways(text, ways)
    }

    /// A `Break`, a `Continue`, or a `Return` whose value, if any, is in `result`.
    pub fn jump(&mut self, jump: &Statement) -> String {
        let find = |test: &dyn Fn(Construct) -> bool| {
            self.frames.iter().rposition(|frame| test(frame.construct))
        };
        let target = match *jump {
            Statement::Break(to) | Statement::Continue(to) => {
                find(&|it| it == Construct::Loop(to) || it == Construct::Scope(to))
            }
            _ => None,
        };
        let stretch = find(&|it| it == Construct::Stretch);
        let outermost = target.or(stretch).map_or(0, |position| position + 1);
        if let Some(first_leg) = self.by_a_loops_end(outermost, Way::Jump(jump.clone())) {
            return first_leg;
        }
        match (target, stretch) {
            (Some(target), _) => self.leave(target, matches!(jump, Statement::Continue(_))),
            (_, Some(at)) => format!("skip = {}; {}", self.skip_code(jump), self.leave(at, false)),
            _ if self.role == Role::Fallible => format!("return {};", self.hidden(0)),
            _ if self.function.result.is_some() => "return result;".to_owned(),
            _ => "return;".to_owned(),
        }
    }

    pub fn return_value(&mut self, value: &Expr) -> Text {
        let value = self.expr(value);
        let value = self.hidden(value);
        let place = match self.role {
            Role::Fallible => "*result",
            _ if self.frames.iter().any(|frame| frame.ways.is_some()) => "result",
            _ => return Text::of(format!("return {value};")),
        };
        self.needs.result |= self.role != Role::Fallible;
        Text::of(format!("{place} = {value};\n{}", self.jump(&Statement::Return(None))))
    }

    /// Goes to the end of the frame at `position`, or to its next round.
    pub fn leave(&mut self, position: usize, continues: bool) -> String {
        if self.frames.iter().rposition(|frame| frame.is_loop) == Some(position) {
            return if continues { "continue;" } else { "break;" }.to_owned();
        }
        let frame = &mut self.frames[position];
        let (name, stem) =
            if continues { (&mut frame.next, "next") } else { (&mut frame.end, "done") };
        format!("goto {};", name.get_or_insert_with(|| self.namer.variable(stem)))
    }
}
