//! Draws programs from the grammar.

use crate::grammar::{self, Form, Kind, Scene};
use crate::program::{Genre, MARK, Node, Piece, Program};
use crate::scalar::Scalar;
use crate::state::Variable;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};
use std::collections::BTreeMap;

/// How many rules a program is made of, besides its leaves.
const RULES: usize = 10;

/// One function in so many has a scene.
const SCENE_PERIOD: u64 = 3;

/// The value of a strategy that belongs to a seed and an index.
pub fn draw<S: Strategy>(strategy: &S, seed: u64, index: u64) -> S::Value {
    sample(strategy, &mut runner([seed, index, 0, 0]))
}

/// The program that belongs to a seed and an index. Scenes take turns, so a short run has all.
pub fn program(genre: Genre, seed: u64, index: u64) -> Program {
    let mut generator = Generator {
        runner: runner([seed, index, genre as u64, 0]),
        palette: [Scalar::Bool; 3],
        settled: true,
        genre,
    };
    let (integers, floats): (&[_], &[_]) = match genre {
        Genre::Block => (&[Scalar::U8, Scalar::U32, Scalar::I64], &[Scalar::F32]),
        _ => (&Scalar::INTEGERS, &Scalar::FLOATS),
    };
    generator.palette = [integers, integers, floats].map(|types| generator.choose(types));

    let in_turn = |scenes: Vec<&'static Scene>, turn: u64| scenes[turn as usize % scenes.len()];
    let (items, body) = match genre {
        Genre::Function if index.is_multiple_of(SCENE_PERIOD) => {
            generator.scene(in_turn(grammar::scenes().collect(), index / SCENE_PERIOD), 3)
        }
        Genre::Function => (Vec::new(), generator.root(Form::Statement, "#S @T = #T;", RULES)),
        Genre::Idiom => (Vec::new(), generator.root(Form::Statement, "@T = #T; @U = #U;", RULES)),
        Genre::Block => (Vec::new(), generator.root(Form::Phase, grammar::BLOCK, 2 * RULES)),
        // With one use, no refusal hides another's result.
        Genre::Unmarked => {
            let marked = grammar::scenes().filter(|scene| scene.items.concat().contains(MARK));
            let (mut items, body) = generator.scene(in_turn(marked.collect(), index), 1);
            generator.unmark(&mut items);
            (items, body)
        }
        Genre::Doubtful => {
            let mixed = grammar::scenes().filter(|scene| scene.has_doubtful_choices());
            generator.scene(in_turn(grammar::DOUBTFUL.iter().chain(mixed).collect(), index), 1)
        }
    };
    Program { genre, items, body, settled: generator.settled }
}

fn runner(key: [u64; 4]) -> TestRunner {
    let random = TestRng::from_seed(RngAlgorithm::ChaCha, &key.map(u64::to_le_bytes).concat());
    TestRunner::new_with_rng(ProptestConfig::default(), random)
}

fn sample<S: Strategy>(strategy: &S, runner: &mut TestRunner) -> S::Value {
    strategy.new_tree(runner).expect("no strategy here rejects values").current()
}

/// What each `^` hole of a rule or of a scene stands for.
type Names = BTreeMap<char, &'static str>;

struct Generator {
    runner: TestRunner,
    /// Two integers and a float. With few types, one statement reads what another wrote.
    palette: [Scalar; 3],
    settled: bool,
    genre: Genre,
}

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        sample(&(0..limit), &mut self.runner)
    }

    fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// One of the choices that this genre may draw.
    fn choose_text<'a>(&mut self, choices: impl Iterator<Item = &'a str>) -> &'a str {
        let allowed = choices.filter(|it| self.genre.may_be_refused() || !it.starts_with('?'));
        let allowed = Vec::from_iter(allowed);
        self.choose(&allowed).trim_start_matches('?')
    }

    fn number(&mut self) -> Scalar {
        self.palette[self.below(3)]
    }

    fn root(&mut self, form: Form, rule: &str, rules: usize) -> Node {
        let kind = Kind { form, scalar: self.number() };
        self.expand(rule, kind, rules, false)
    }

    /// The items of a scene, and a body of `uses` statements that use them.
    fn scene(&mut self, scene: &Scene, uses: usize) -> (Vec<String>, Node) {
        let fitting = Vec::from_iter(self.palette.into_iter().filter(|&it| (scene.applies)(it)));
        let kind = Kind { form: Form::Statement, scalar: self.choose(&fitting) };
        let mut names = Names::new();
        let mut fill = |this: &mut Self, rule, rules| {
            let rule = this.spell(rule, kind.scalar, &mut names);
            this.fill(&rule, kind, rules, false)
        };
        let items = scene.items.iter().map(|item| fill(self, item, 0).to_string().trim().into());
        let items = items.filter(|item: &String| !item.is_empty()).collect();
        let pieces = (0..uses).map(|_| {
            let rule = self.choose(scene.uses);
            Piece::Child(fill(self, rule, uses - 1))
        });
        (items, Node { kind, pieces: pieces.collect() })
    }

    /// Removes one mark. Half of the time it is the last, which hides another function if any does.
    fn unmark(&mut self, items: &mut [String]) {
        let marks = items.iter().enumerate();
        let marks =
            marks.flat_map(|(item, text)| text.match_indices(MARK).map(move |it| (item, it.0)));
        let marks = Vec::from_iter(marks);
        let first = self.choose(&[0, marks.len() - 1]);
        let (item, at) = self.choose(&marks[first..]);
        items[item].replace_range(at..at + MARK.len(), "");
    }

    fn node(&mut self, kind: Kind, rules: usize, pure: bool) -> Node {
        if pure && kind.form == Form::Statement {
            return Node { kind, pieces: Vec::new() };
        }
        if rules == 0 {
            return self.leaf(kind, pure);
        }
        let groups = grammar::groups(self.genre, kind);
        let weighted = groups.flat_map(|group| std::iter::repeat_n(group, group.weight as usize));
        let group = self.choose(&Vec::from_iter(weighted));
        match self.choose(group.rules) {
            rule if pure && rule.contains("&mut @") => self.node(kind, rules, pure),
            rule => self.expand(rule, kind, rules - 1, pure),
        }
    }

    fn leaf(&mut self, kind: Kind, pure: bool) -> Node {
        let rule = match kind.form {
            Form::Scalar if self.below(5) == 0 => {
                return Node { kind, pieces: vec![self.literal(kind.scalar)] };
            }
            Form::Scalar | Form::List => {
                return Node { kind, pieces: vec![Piece::Read(self.variable(kind))] };
            }
            Form::Option => "#B.then_some(#T)",
            Form::Pair => "Pair::new(#T, #T)",
            Form::Shape => "Shape::Dot(#T)",
            Form::Items => "#L.into_iter()",
            Form::Statement => "@T = #U as $T;",
            Form::Phase => "shared.tile_$T[#N % TILE] = #T;",
        };
        self.fill(rule, kind, 0, pure)
    }

    fn literal(&mut self, scalar: Scalar) -> Piece {
        Piece::Text(scalar.literal(sample(&scalar.words(), &mut self.runner)))
    }

    fn variable(&mut self, Kind { form, scalar }: Kind) -> Variable {
        match form {
            Form::List => Variable::List(scalar),
            _ => self.choose(&[Variable::First(scalar), Variable::Second(scalar)]),
        }
    }

    fn expand(&mut self, rule: &str, kind: Kind, rules: usize, pure: bool) -> Node {
        let rule = self.spell(rule, kind.scalar, &mut Names::new());
        self.fill(&rule, kind, rules, pure)
    }

    /// Makes the choices of a rule, innermost first, and fills in its names.
    fn spell(&mut self, rule: &str, scalar: Scalar, names: &mut Names) -> String {
        let mut rule = rule.to_owned();
        while let Some((before, after)) = rule.split_once('»') {
            let (before, choices) = before.rsplit_once('«').expect("each choice is opened");
            rule = [before, self.choose_text(choices.split('¦')), after].concat();
        }
        self.settled &= grammar::is_settled(&rule, scalar);
        while let Some(at) = find_hole(&rule, &['^'], char::is_ascii_alphabetic) {
            let letter = char::from(rule.as_bytes()[at + 1]);
            while !names.contains_key(&letter) {
                let (letters, pool) = grammar::pool(letter);
                let name = self.choose_text(pool.split_whitespace()).trim_start_matches("()");
                if letters.chars().all(|other| names.get(&other) != Some(&name)) {
                    names.insert(letter, name);
                }
            }
            rule.replace_range(at..at + 2, names[&letter]);
        }
        rule
    }

    /// Fills the other holes of a rule, and shares `rules` more among them.
    fn fill(&mut self, rule: &str, kind: Kind, rules: usize, pure: bool) -> Node {
        let is_child = |pair: &&[u8]| b"#~".contains(&pair[0]) && pair[1].is_ascii_uppercase();
        let mut shares = vec![0; rule.as_bytes().windows(2).filter(is_child).count()];
        for _ in 0..if shares.is_empty() { 0 } else { rules } {
            let hole = self.below(shares.len());
            shares[hole] += 1;
        }
        let (other, integer) = (self.number(), self.palette[self.below(2)]);
        // They differ because a pattern such as `|@T, @U|` may not bind one name twice.
        let mut names = [Variable::First, Variable::Second];
        names.rotate_left(self.below(2));

        let (mut pieces, mut rest) = (Vec::new(), rule);
        while let Some(at) = find_hole(rest, &['#', '~', '@', '$', '`'], char::is_ascii_uppercase) {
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
                b'H' => (Form::Phase, kind.scalar),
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

/// Where the first of `sigils` stands before a letter. Elsewhere they are Rust's own.
fn find_hole(rule: &str, sigils: &[char], is_letter: fn(&char) -> bool) -> Option<usize> {
    let mut places = rule.match_indices(sigils).map(|(at, _)| at);
    places.find(|at| rule[at + 1..].starts_with(|next| is_letter(&next)))
}
