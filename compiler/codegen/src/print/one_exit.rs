//! Gives each loop of a header one exit.
//!
//! Where a loop is left for several places, AMD's compiler makes flags of its own to choose between
//! them, which [`per_lane`](super::per_lane) cannot reach. So all that leaves a loop goes to its end,
//! with the number of the *way* to take from there.

use super::body::Body;
use super::per_lane::per_lane;
use super::text::Text;
use crate::ir::{Label, Statement};

#[derive(Clone, PartialEq)]
pub(super) enum Way {
    Jump(Statement),
    /// With the code in `failure`.
    Failure,
}

/// The ways on from a loop's end.
pub(super) struct Ways {
    /// It holds 0, or 1 plus an index into `taken`.
    variable: Option<String>,
    taken: Vec<Way>,
    /// Whether the code after the loop is reached too.
    goes_on: bool,
}

impl Body<'_, '_> {
    /// What a loop starts with, if it has to have one exit.
    pub fn no_ways_yet(&self, label: Label, body: &[Statement]) -> Option<Ways> {
        self.file.dialect.is_compiled_in_one_go.then(|| {
            let goes_on = body.iter().any(|it| it.any(&|it| *it == Statement::Break(label)));
            Ways { variable: None, taken: Vec::new(), goes_on }
        })
    }

    /// The first leg of a way out of the frames from `outermost` on, if one of them is such a loop.
    pub fn by_a_loops_end(&mut self, outermost: usize, way: Way) -> Option<String> {
        let mut left = self.frames.iter_mut().enumerate().skip(outermost).rev();
        let (position, ways) = left.find_map(|(at, frame)| Some((at, frame.ways.as_mut()?)))?;
        let index = ways.taken.iter().position(|it| *it == way).unwrap_or_else(|| {
            ways.taken.push(way);
            ways.taken.len() - 1
        });
        let variable = ways.variable.get_or_insert_with(|| self.namer.variable("way")).clone();
        Some(format!("{variable} = {}; {}", per_lane(index + 1), self.leave(position, false)))
    }

    /// A loop whose frame has just been left, and the ways on from it.
    pub fn with_ways(&mut self, repeated: Text, ways: Option<Ways>) -> Text {
        let Some(Ways { variable: Some(variable), taken, goes_on }) = ways else { return repeated };
        let mut text = Text::of(format!("{variable} = {};", per_lane(0)));
        text.append(repeated);
        let certain = (!goes_on).then_some(taken.len());
        for (number, way) in (1..).zip(taken) {
            let jump = match way {
                Way::Jump(jump) => self.jump(&jump),
                Way::Failure => self.give_up(),
            };
            let test = format!("if ({}) {{ {jump} }}", per_lane(format!("{variable} == {number}")));
            text.add(if certain == Some(number) { jump } else { test });
        }
        self.needs.ways.push(variable);
        text
    }
}
