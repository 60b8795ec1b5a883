//! Keeps AMD's compiler from overwriting a value on its way out of a loop.
//!
//! Where a loop is left for several places, that compiler moves the choice between their values into
//! the loop. If one is alike for a whole wave, it then reuses its register while some lanes still need
//! it. So all that leaves a loop goes to its end, with the number of the *way* to take from there.
//!
//! This makes the fault rare. The HIP backend cures it in the compiler instead.

use super::body::Body;
use super::text::Text;
use crate::ir::{Label, Statement};

/// It is no instruction, but may not be copied. So the optimiser cannot give each way its own end again.
const MEET: &str = "\
#if defined(__AMDGCN__) && (defined(__HIP_DEVICE_COMPILE__) || defined(__OPENCL_C_VERSION__))
__builtin_amdgcn_wave_barrier();
#endif";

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
        (self.file.dialect.needs_one_exit && !self.file.is_serial).then(|| {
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
        Some(format!("{variable} = {}; {}", index + 1, self.leave(position, false)))
    }

    /// A loop whose frame has just been left, and the ways on from it.
    pub fn with_ways(&mut self, repeated: Text, ways: Option<Ways>) -> Text {
        let Some(Ways { variable, taken, goes_on }) = ways else { return repeated };
        let mut text =
            Text::of(variable.as_ref().map(|it| format!("{it} = 0;")).unwrap_or_default());
        text.append(repeated);
        text.add(self.file.helper("void", "rs_meet".to_owned(), "", MEET) + "();");
        let Some(variable) = variable else { return text };
        let certain = (!goes_on).then_some(taken.len());
        for (number, way) in (1..).zip(taken) {
            let jump = match way {
                Way::Jump(jump) => self.jump(&jump),
                Way::Failure => self.give_up(),
            };
            let test = format!("if ({variable} == {number}) {{ {jump} }}");
            text.add(if certain == Some(number) { jump } else { test });
        }
        self.needs.ways.push(variable);
        text
    }
}
