//! Prints with `goto` what would otherwise nest too deeply. C compilers stop at 256 braces.
//!
//! All that such a statement mentions is declared before it, so no jump passes an initialiser.

use super::body::{Body, Construct, Frame};
use super::text::Text;
use crate::ir::Statement;

/// In blocks, each of which has at most two pairs of braces.
pub(super) const MAX_DEPTH: usize = 48;

impl Body<'_, '_> {
    pub fn is_too_deep(&self) -> bool {
        self.depth > MAX_DEPTH
    }

    /// `None` for a statement that cannot be inside another of its kind.
    pub fn flat(&mut self, statement: &Statement) -> Option<Text> {
        let mut text = Text::default();
        let (frame, body, exit) = match statement {
            Statement::If { condition, then, otherwise } => {
                let [other, end] = ["otherwise", "done"].map(|name| self.namer.variable(name));
                text.add(format!("if ({}) goto {other};", self.negated(condition)));
                text.append(self.block(then));
                text.add(format!("goto {end};\n{other}:;"));
                text.append(self.block(otherwise));
                text.add(format!("{end}:;"));
                return Some(text);
            }
            Statement::Loop(label, body) => {
                let next = self.namer.variable("next");
                text.add(format!("{next}:;"));
                let (next, ways) = (Some(next), self.no_ways_yet(*label, body));
                let frame = Frame { next, ways, ..Frame::new(Construct::Loop(*label)) };
                (frame, body, self.own_exit(*label, body))
            }
            Statement::Scope(label, body) => (Frame::new(Construct::Scope(*label)), body, None),
            _ => return None,
        };
        self.frames.push(Frame { is_loop: false, ..frame });
        text.append(self.never_taken(exit));
        text.append(self.block(body));
        let Frame { end, next, ways, .. } = self.frames.pop().expect("it was pushed above");
        text.add(next.map(|next| format!("goto {next};")).unwrap_or_default());
        text.add(end.map(|end| format!("{end}:;")).unwrap_or_default());
        Some(self.with_ways(text, ways))
    }
}
