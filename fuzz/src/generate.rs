//! Draws programs from the grammar.

use crate::grammar::{self, Form, Kind};
use crate::program::{Node, Piece};
use crate::scalar::Scalar;
use crate::state::Variable;
use proptest::prelude::*;
use proptest::strategy::{NewTree, ValueTree};
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

/// How many rules a program is made of, besides its leaves.
const RULES: usize = 10;

const SIGILS: [char; 5] = ['#', '~', '@', '$', '`'];

/// The value of a strategy that belongs to a seed and an index.
pub fn draw<S: Strategy>(strategy: &S, seed: u64, index: u64) -> S::Value {
    let key = [seed, index, 0, 0].map(u64::to_le_bytes).concat();
    let random = TestRng::from_seed(RngAlgorithm::ChaCha, &key);
    sample(strategy, &mut TestRunner::new_with_rng(ProptestConfig::default(), random))
}

fn sample<S: Strategy>(strategy: &S, runner: &mut TestRunner) -> S::Value {
    strategy.new_tree(runner).expect("no strategy here rejects values").current()
}

/// Shrinking is left to `shrink`, which can try many candidates for one run of the compilers.
#[derive(Debug)]
pub struct Programs;

impl Strategy for Programs {
    type Tree = Just<Node>;
    type Value = Node;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let mut generator = Generator { runner, palette: [Scalar::Bool; 3] };
        generator.palette = [
            generator.choose(&Scalar::INTEGERS),
            generator.choose(&Scalar::INTEGERS),
            generator.choose(&Scalar::FLOATS),
        ];
        let kind = Kind { form: Form::Statement, scalar: generator.number() };
        Ok(Just(generator.fill("#S @T = #T;", kind, RULES, false)))
    }
}

struct Generator<'a> {
    runner: &'a mut TestRunner,
    /// Two integers and a float. With few types, one statement reads what another wrote.
    palette: [Scalar; 3],
}

impl Generator<'_> {
    fn below(&mut self, limit: usize) -> usize {
        sample(&(0..limit), self.runner)
    }

    fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn number(&mut self) -> Scalar {
        self.palette[self.below(3)]
    }

    fn node(&mut self, kind: Kind, rules: usize, pure: bool) -> Node {
        if pure && kind.form == Form::Statement {
            return Node { kind, pieces: Vec::new() };
        }
        if rules == 0 {
            return self.leaf(kind, pure);
        }
        let groups = grammar::groups(kind);
        let weighted = groups.flat_map(|group| std::iter::repeat_n(group, group.weight as usize));
        let group = self.choose(&Vec::from_iter(weighted));
        match self.choose(group.rules) {
            rule if pure && rule.contains("&mut @") => self.node(kind, rules, pure),
            rule => self.fill(rule, kind, rules - 1, pure),
        }
    }

    fn leaf(&mut self, kind: Kind, pure: bool) -> Node {
        let piece = match kind.form {
            Form::Scalar if self.below(5) == 0 => self.literal(kind.scalar),
            Form::Scalar | Form::List => Piece::Read(self.variable(kind)),
            Form::Option => return self.fill("#B.then_some(#T)", kind, 0, pure),
            Form::Pair => return self.fill("Pair::new(#T, #T)", kind, 0, pure),
            Form::Shape => return self.fill("Shape::Dot(#T)", kind, 0, pure),
            Form::Items => return self.fill("#L.into_iter()", kind, 0, pure),
            Form::Statement => return self.fill("@T = #U as $T;", kind, 0, pure),
        };
        Node { kind, pieces: vec![piece] }
    }

    fn literal(&mut self, scalar: Scalar) -> Piece {
        Piece::Text(scalar.literal(sample(&scalar.words(), self.runner)))
    }

    fn variable(&mut self, Kind { form, scalar }: Kind) -> Variable {
        match form {
            Form::List => Variable::List(scalar),
            _ => self.choose(&[Variable::First(scalar), Variable::Second(scalar)]),
        }
    }

    /// Fills the holes of a rule, and shares `rules` more among them.
    fn fill(&mut self, rule: &str, kind: Kind, rules: usize, pure: bool) -> Node {
        let mut shares = vec![0; rule.matches(['#', '~']).count()];
        for _ in 0..if shares.is_empty() { 0 } else { rules } {
            let hole = self.below(shares.len());
            shares[hole] += 1;
        }
        let (other, integer) = (self.number(), self.palette[self.below(2)]);
        // They differ because a pattern such as `|@T, @U|` may not bind one name twice.
        let mut names = [Variable::First, Variable::Second];
        names.rotate_left(self.below(2));

        let (mut pieces, mut rest) = (Vec::new(), rule);
        while let Some(at) = rest.find(SIGILS) {
            let (sigil, letter) = (rest.as_bytes()[at], rest.as_bytes()[at + 1]);
            let (form, scalar) = match letter {
                b'T' => (Form::Scalar, kind.scalar),
                b'U' => (Form::Scalar, other),
                b'I' => (Form::Scalar, integer),
                b'F' => (Form::Scalar, self.palette[2]),
                b'B' => (Form::Scalar, Scalar::Bool),
                b'N' => (Form::Scalar, Scalar::Usize),
                b'W' => (Form::Scalar, Scalar::U32),
                b'L' => (Form::List, kind.scalar),
                b'M' => (Form::List, other),
                b'O' => (Form::Option, kind.scalar),
                b'P' => (Form::Option, other),
                b'Q' => (Form::Pair, kind.scalar),
                b'E' => (Form::Shape, kind.scalar),
                b'R' => (Form::Items, kind.scalar),
                b'V' => (Form::Items, other),
                b'S' => (Form::Statement, self.number()),
                _ => panic!("unknown hole in the rule {rule}"),
            };
            let filling = match sigil {
                b'@' if form == Form::List => Piece::Written(Variable::List(scalar)),
                b'@' => Piece::Written(names[usize::from(letter == b'T')](scalar)),
                b'$' => Piece::Text(scalar.to_string()),
                b'`' => self.literal(scalar),
                _ => {
                    let share = shares.pop().expect("each hole has a share");
                    Piece::Child(self.node(Kind { form, scalar }, share, pure || sigil == b'~'))
                }
            };
            pieces.extend([Piece::Text(rest[..at].into()), filling]);
            rest = &rest[at + 2..];
        }
        pieces.push(Piece::Text(rest.into()));
        Node { kind, pieces }
    }
}
