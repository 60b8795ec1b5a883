//! Tests the bounds of all of a phase's steps before the first, since a loop with a check in it is
//! not vectorised.
//!
//! If that test holds, a copy of the phase without checks runs. Otherwise the phase runs as written,
//! and so fails exactly as it would have.

use super::inline::replace_each;
use super::{Effects, Usage};
use crate::ir::{
    BinaryOp, Expr, LocalId, Module, Place, Projection, Scalar, Statement, Typing, size, walk,
};
use std::collections::{HashMap, HashSet};

/// In statements and expression nodes. A check costs a longer step little, and a copy much.
const LONGEST_STEP: usize = 300;
/// In nodes. Each local that is followed can double an expression.
const LONGEST_START: usize = 40;
/// The product of two such numbers does not wrap.
const MOST_STEPS_OR_STRIDE: u64 = u32::MAX as u64;

pub(super) fn hoist_checks(module: &mut Module) {
    let effects = Effects::of_functions(module);
    let entry = &module.functions[module.entry.function];
    let (typing, usage) = (Typing::new(module, entry), Usage::of(entry));
    let mut body = entry.body.clone();
    replace_each(&mut body, &mut |statement| {
        let Statement::Steps { index, count, body, rounds } = &statement else {
            return vec![statement];
        };
        let (checks, rest): (Vec<_>, Vec<_>) =
            body.iter().cloned().partition(|it| matches!(it, Statement::Check(..)));
        let is_worthwhile = !checks.is_empty()
            && size(body) <= LONGEST_STEP
            && typing.scalar(count) == Some(Scalar::U64)
            && !Effects::of_block(&rest, typing, &effects).fails;
        let test =
            is_worthwhile.then(|| Phase::new(typing, &usage, *index, body).test(count, body));
        let Some(condition) = test.flatten() else { return vec![statement] };
        let unchecked =
            Statement::Steps { index: *index, count: count.clone(), body: rest, rounds: *rounds };
        vec![Statement::If { condition, then: vec![unchecked], otherwise: vec![statement] }]
    });
    module.functions[module.entry.function].body = body;
}

/// A `u64` that is `start + stride * step`, with wrapping.
#[derive(Clone)]
struct Line {
    /// It can be evaluated before the phase.
    start: Expr,
    stride: u64,
}

struct Phase<'a> {
    typing: Typing<'a>,
    usage: &'a Usage,
    /// The locals that a step assigns.
    changing: HashSet<LocalId>,
    lines: HashMap<LocalId, Line>,
}

impl<'a> Phase<'a> {
    fn new(typing: Typing<'a>, usage: &'a Usage, index: LocalId, step: &[Statement]) -> Self {
        let mut changing = HashSet::from([index]);
        walk(step, &mut |statement| changing.extend(statement.target()));
        let lines = HashMap::from([(index, Line { start: word(0), stride: 1 })]);
        Self { typing, usage, changing, lines }
    }

    /// A condition under which no check of any step fails.
    fn test(mut self, count: &Expr, step: &[Statement]) -> Option<Expr> {
        let last = Expr::binary(BinaryOp::Subtract, count.clone(), word(1));
        let mut tests = vec![less(last.clone(), word(MOST_STEPS_OR_STRIDE))];
        for statement in step {
            match statement {
                Statement::Assign(place, value) => {
                    let is_set_once = |&local: &LocalId| {
                        self.usage[local].writes == 1 && !self.usage[local].addressed
                    };
                    self.lines.extend(place.as_local().filter(is_set_once).zip(self.line(value)));
                }
                Statement::Check(Expr::Binary(BinaryOp::Less, position, limit), ..) => {
                    let Line { start, stride } = self.line(position)?;
                    let limit = self.line(limit).filter(|limit| limit.stride == 0)?.start;
                    if stride > MOST_STEPS_OR_STRIDE {
                        return None;
                    }
                    let room = combine(BinaryOp::Subtract, limit.clone(), start.clone());
                    let reach = combine(BinaryOp::Multiply, last.clone(), word(stride));
                    tests.extend([less(start, limit), less(reach, room)]);
                }
                Statement::Check(..) => return None,
                _ => {}
            }
        }
        tests.into_iter().reduce(|all, test| Expr::binary(BinaryOp::And, all, test))
    }

    fn line(&self, expr: &Expr) -> Option<Line> {
        if self.typing.scalar(expr) != Some(Scalar::U64) {
            return None;
        }
        if self.is_fixed(expr) {
            return Some(Line { start: expr.clone(), stride: 0 });
        }
        let (op, a, b) = match expr {
            Expr::Read(place) => return self.lines.get(&place.as_local()?).cloned(),
            Expr::Binary(op, a, b) => (*op, self.line(a)?, self.line(b)?),
            _ => return None,
        };
        let stride = match (op, &a, &b) {
            (BinaryOp::Add, ..) => a.stride.wrapping_add(b.stride),
            (BinaryOp::Subtract, ..) => a.stride.wrapping_sub(b.stride),
            (BinaryOp::Multiply, Line { stride: 0, .. }, Line { stride: 0, .. }) => 0,
            (BinaryOp::Multiply, Line { start: Expr::Literal(_, factor), stride: 0 }, other)
            | (BinaryOp::Multiply, other, Line { start: Expr::Literal(_, factor), stride: 0 }) => {
                other.stride.wrapping_mul(*factor)
            }
            _ => return None,
        };
        let start = combine(op, a.start, b.start);
        (start.node_count() <= LONGEST_START).then_some(Line { start, stride })
    }

    /// Whether it is the same in every step, and harmless to evaluate before any check.
    fn is_fixed(&self, expr: &Expr) -> bool {
        let is_steady = |place: &Place| {
            self.usage.register(place).is_some_and(|local| !self.changing.contains(&local))
                && place.path.iter().all(|step| matches!(step, Projection::Field(_)))
        };
        !expr.any(&|node| match node {
            Expr::Read(place) => !is_steady(place),
            Expr::Binary(op, ..) => matches!(op, BinaryOp::Divide | BinaryOp::Remainder),
            _ => false,
        })
    }
}

fn word(value: u64) -> Expr {
    Expr::Literal(Scalar::U64, value)
}

fn less(low: Expr, high: Expr) -> Expr {
    Expr::binary(BinaryOp::Less, low, high)
}

/// Leaves out an operand that changes nothing.
fn combine(op: BinaryOp, left: Expr, right: Expr) -> Expr {
    match (op, left, right) {
        (BinaryOp::Add | BinaryOp::Subtract, same, Expr::Literal(_, 0))
        | (BinaryOp::Add, Expr::Literal(_, 0), same)
        | (BinaryOp::Multiply, same, Expr::Literal(_, 1)) => same,
        (op, left, right) => Expr::binary(op, left, right),
    }
}
