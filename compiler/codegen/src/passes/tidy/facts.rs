//! Names values rather than variables, and remembers what has been tested about them.

use crate::ir::{BinaryOp, ConstantId, LocalId, Scalar, UnaryOp};
use std::collections::HashMap;

/// How many steps a proof may take. Each one branches.
pub(super) const DEPTH: u32 = 5;

/// Two expressions with the same `Value` have the same bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Value(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Unknown,
    Literal(Scalar, u64),
    Unary(UnaryOp, Value),
    /// With the type of the operands.
    Binary(BinaryOp, Scalar, Value, Value),
    /// To and from.
    Cast(Scalar, Scalar, Value),
    Select(Value, Value, Value),
    LocalAddress(LocalId),
    ConstantAddress(ConstantId),
    /// Of a value, or of what an address points to, as is `Element`.
    Field(Value, usize),
    Element(Value, Value),
    Offset(Value, Value),
    /// An address, and the state of all memory.
    Load(Value, Value),
}

/// An integer that another does not exceed.
#[derive(Clone, Copy)]
struct Limit {
    value: Value,
    strict: bool,
}

enum Learned {
    Truth(Value),
    Limit(Value),
}

#[derive(Default)]
pub(super) struct Facts {
    nodes: Vec<Node>,
    values: HashMap<Node, Value>,
    truths: HashMap<Value, bool>,
    limits: HashMap<Value, Vec<Limit>>,
    learned: Vec<Learned>,
}

impl Facts {
    pub fn unknown(&mut self) -> Value {
        self.nodes.push(Node::Unknown);
        Value(self.nodes.len() - 1)
    }

    /// Spells every comparison of integers with `Less`, `Equal` and `Not`.
    pub fn value(&mut self, node: Node) -> Value {
        use BinaryOp::*;
        match node {
            Node::Binary(Greater, ty, a, b) => self.value(Node::Binary(Less, ty, b, a)),
            Node::Binary(op @ (LessEqual | GreaterEqual | NotEqual), ty, a, b)
                if !ty.is_float() =>
            {
                let opposite = op.opposite().expect("these are comparisons");
                let opposite = self.value(Node::Binary(opposite, ty, a, b));
                self.value(Node::Unary(UnaryOp::Not, opposite))
            }
            // The length of `a..a + b`.
            Node::Binary(Subtract, ty, sum, taken)
                if let Node::Binary(Add, _, a, b) = self.nodes[sum.0]
                    && a == taken
                    && !ty.is_float() =>
            {
                b
            }
            _ => *self.values.entry(node).or_insert_with(|| {
                self.nodes.push(node);
                Value(self.nodes.len() - 1)
            }),
        }
    }

    /// A point to [`forget`](Self::forget) back to.
    pub fn mark(&self) -> usize {
        self.learned.len()
    }

    pub fn forget(&mut self, mark: usize) {
        for learned in self.learned.drain(mark..) {
            match learned {
                Learned::Truth(value) => drop(self.truths.remove(&value)),
                Learned::Limit(value) => drop(self.limits.entry(value).or_default().pop()),
            }
        }
    }

    pub fn assume(&mut self, condition: Value, truth: bool) {
        if self.truths.contains_key(&condition) {
            return;
        }
        self.truths.insert(condition, truth);
        self.learned.push(Learned::Truth(condition));
        let decided = Node::Literal(Scalar::Bool, (!truth).into());
        match (self.nodes[condition.0], truth) {
            (Node::Unary(UnaryOp::Not, inner), _) => self.assume(inner, !truth),
            (Node::Binary(BinaryOp::And, _, a, b), true)
            | (Node::Binary(BinaryOp::Or, _, a, b), false) => {
                self.assume(a, truth);
                self.assume(b, truth);
            }
            (Node::Select(test, then, otherwise), _) if self.nodes[otherwise.0] == decided => {
                self.assume(test, true);
                self.assume(then, truth);
            }
            (Node::Select(test, then, otherwise), _) if self.nodes[then.0] == decided => {
                self.assume(test, false);
                self.assume(otherwise, truth);
            }
            (Node::Binary(_, ty, ..), _) if ty.is_float() => {}
            (Node::Binary(BinaryOp::Less, _, a, b), true) => self.limit(a, b, true),
            (Node::Binary(BinaryOp::Less, _, a, b), false) => self.limit(b, a, false),
            (Node::Binary(BinaryOp::Equal, _, a, b), true) => {
                self.limit(a, b, false);
                self.limit(b, a, false);
            }
            (Node::Binary(BinaryOp::Equal, ty, a, b), false) if !ty.is_signed() => {
                for (zero, other) in [(a, b), (b, a)] {
                    if self.nodes[zero.0] == Node::Literal(ty, 0) {
                        self.limit(zero, other, true);
                    }
                }
            }
            _ => {}
        }
    }

    fn limit(&mut self, low: Value, value: Value, strict: bool) {
        self.limits.entry(low).or_default().push(Limit { value, strict });
        self.learned.push(Learned::Limit(low));
    }

    /// What a `bool` must be, if that follows from the facts.
    pub fn decide(&self, condition: Value) -> Option<bool> {
        if let Some(&truth) = self.truths.get(&condition) {
            return Some(truth);
        }
        let below = |a, b, ty, strict| self.is_below(a, b, ty, strict, DEPTH);
        match self.nodes[condition.0] {
            Node::Unary(UnaryOp::Not, inner) => self.decide(inner).map(|truth| !truth),
            Node::Binary(_, ty, ..) if ty.is_float() => None,
            Node::Binary(BinaryOp::Less, ty, a, b) if below(a, b, ty, true) => Some(true),
            Node::Binary(BinaryOp::Less, ty, a, b) if below(b, a, ty, false) => Some(false),
            Node::Binary(BinaryOp::Equal, _, a, b) if a == b => Some(true),
            Node::Binary(BinaryOp::Equal, ty, a, b)
                if self.nodes[b.0] == Node::Literal(ty, 0)
                    && !ty.is_signed()
                    && below(a, b, ty, false) =>
            {
                Some(true)
            }
            Node::Binary(BinaryOp::Equal, ty, a, b) => {
                (below(a, b, ty, true) || below(b, a, ty, true)).then_some(false)
            }
            _ => None,
        }
    }

    /// Whether `low < high`, or `low <= high` if not strict.
    fn is_below(&self, low: Value, high: Value, ty: Scalar, strict: bool, depth: u32) -> bool {
        if low == high {
            return !strict;
        }
        if !ty.is_signed() {
            let (least, most) = match self.nodes[high.0] {
                Node::Literal(_, bits) => (bits, self.maximum(low, ty, depth)),
                _ => (0, self.maximum(low, ty, 0)),
            };
            if most < least || (most == least && !strict) {
                return true;
            }
            // This is what a check for overflow asks.
            if let Node::Binary(BinaryOp::Add, _, a, b) = self.nodes[high.0]
                && !strict
                && a == low
            {
                let [a, b] = [a, b].map(|term| self.maximum(term, ty, depth));
                if a <= ty.mask() - b {
                    return true;
                }
            }
        }
        let through =
            |limit: Limit| self.is_below(limit.value, high, ty, strict && !limit.strict, depth - 1);
        depth > 0 && self.limits_of(low).any(through)
    }

    fn limits_of(&self, value: Value) -> impl Iterator<Item = Limit> {
        /// Enough for an index below the lesser of a tile and what is left.
        const STEPS: u32 = 2;
        let of_sum = match self.nodes[value.0] {
            Node::Binary(BinaryOp::Add, ty, start, count) if !ty.is_signed() => {
                self.limit_of_sum(start, count, STEPS)
            }
            _ => None,
        };
        of_sum.into_iter().chain(self.nearest_limits(value))
    }

    /// `start + count` does not exceed `end` if `count` does not exceed `end - start`.
    fn limit_of_sum(&self, start: Value, count: Value, steps: u32) -> Option<Limit> {
        if let Node::Binary(BinaryOp::Subtract, _, end, taken) = self.nodes[count.0]
            && taken == start
            && self.is_tested_below(start, end)
        {
            return Some(Limit { value: end, strict: false });
        }
        let steps = steps.checked_sub(1)?;
        self.nearest_limits(count).find_map(|above| {
            let limit = self.limit_of_sum(start, above.value, steps)?;
            Some(Limit { strict: limit.strict || above.strict, ..limit })
        })
    }

    /// The latest tests, and the limits that follow from how the value is made.
    fn nearest_limits(&self, value: Value) -> impl Iterator<Item = Limit> {
        const LATEST: usize = 3;
        let limit = |value, strict| Some(Limit { value, strict });
        let made = match self.nodes[value.0] {
            Node::Binary(_, ty, ..) if ty.is_signed() => [None, None],
            Node::Binary(BinaryOp::Remainder, _, _, divisor) => [limit(divisor, true), None],
            Node::Binary(BinaryOp::And, _, a, b) => [limit(a, false), limit(b, false)],
            Node::Binary(BinaryOp::Divide | BinaryOp::ShiftRight, _, a, _) => {
                [limit(a, false), None]
            }
            Node::Binary(BinaryOp::Subtract, _, a, b) if self.is_tested_below(b, a) => {
                [limit(a, false), None]
            }
            Node::Select(test, a, b) if self.holds_if_lesser(test, a, b) => {
                [limit(a, false), limit(b, false)]
            }
            _ => [None, None],
        };
        let tested = self.limits.get(&value).into_iter().flatten().rev().take(LATEST);
        made.into_iter().flatten().chain(tested.copied())
    }

    fn is_tested_below(&self, low: Value, high: Value) -> bool {
        self.limits.get(&low).is_some_and(|limits| limits.iter().any(|limit| limit.value == high))
    }

    /// Whether `test` is `a < b` or `a <= b`.
    fn holds_if_lesser(&self, test: Value, a: Value, b: Value) -> bool {
        let is_less = |test: Value, pair| match self.nodes[test.0] {
            Node::Binary(BinaryOp::Less, _, low, high) => (low, high) == pair,
            _ => false,
        };
        match self.nodes[test.0] {
            Node::Unary(UnaryOp::Not, inner) => is_less(inner, (b, a)),
            _ => is_less(test, (a, b)),
        }
    }

    /// A number that an unsigned value does not exceed.
    pub fn maximum(&self, value: Value, ty: Scalar, depth: u32) -> u64 {
        let node = self.nodes[value.0];
        if let Node::Literal(_, bits) = node {
            return bits;
        }
        let Some(depth) = depth.checked_sub(1) else { return ty.mask() };
        let of = |value| self.maximum(value, ty, depth);
        let made = match node {
            Node::Cast(_, from, operand) if !from.is_signed() && !from.is_float() => {
                Some(self.maximum(operand, from, depth))
            }
            Node::Select(_, a, b) => Some(of(a).max(of(b))),
            Node::Unary(UnaryOp::CountOnes | UnaryOp::LeadingZeros, _) => Some(u64::BITS.into()),
            Node::Binary(op, _, a, b) => match (op, self.nodes[b.0]) {
                (BinaryOp::Add | BinaryOp::Or | BinaryOp::Xor, _) => of(a).checked_add(of(b)),
                (BinaryOp::Multiply, _) => of(a).checked_mul(of(b)),
                (BinaryOp::MultiplyHigh, _) => {
                    Some(((u128::from(of(a)) * u128::from(of(b))) >> ty.bits()) as u64)
                }
                (BinaryOp::Divide, Node::Literal(_, divisor)) => of(a).checked_div(divisor),
                (BinaryOp::ShiftRight, Node::Literal(_, amount)) => {
                    Some(of(a) >> (amount % u64::from(ty.bits())))
                }
                _ => None,
            },
            _ => None,
        };
        let limited = |limit: Limit| of(limit.value).saturating_sub(limit.strict.into());
        self.limits_of(value).map(limited).chain(made).fold(ty.mask(), u64::min)
    }
}
