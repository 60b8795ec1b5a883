//! Replaces reads of copies by their sources, and tests by their results where those are known.

use super::facts::{DEPTH, Facts, Node, Value};
use super::fold::{boolean, fold, fold_place, rebase};
use super::narrow::Narrow;
use crate::ir::{
    BinaryOp, Expr, LocalId, Place, Projection, Root, Scalar, Statement, Typing, diverges, walk,
};
use crate::passes::Usage;
use std::mem;

/// What a local holds now.
struct Cell {
    value: Value,
    /// What it was copied from. That may have changed since.
    source: Option<Expr>,
}

pub(super) struct Forwarder<'a> {
    pub typing: Typing<'a>,
    usage: &'a Usage,
    facts: Facts,
    /// One for each local, and a last one for all that pointers reach.
    cells: Vec<Cell>,
    undo: Vec<(usize, Cell)>,
    /// The names of copies, each with the source that should take it if it has none.
    pub names: Vec<(LocalId, String)>,
    /// If present, the walk also [narrows](super::narrow) arithmetic.
    pub narrow: Option<Narrow>,
}

impl<'a> Forwarder<'a> {
    pub fn new(typing: Typing<'a>, usage: &'a Usage) -> Self {
        let mut facts = Facts::default();
        let cells =
            (0..=typing.locals.len()).map(|_| Cell { value: facts.unknown(), source: None });
        let cells = cells.collect();
        Self { typing, usage, facts, cells, undo: Vec::new(), names: Vec::new(), narrow: None }
    }

    /// A number that a `u64` does not exceed at this point.
    pub fn maximum(&mut self, expr: &Expr) -> u64 {
        let value = self.number(expr);
        self.facts.maximum(value, Scalar::U64, DEPTH)
    }

    pub fn block(&mut self, block: &mut [Statement]) {
        block.iter_mut().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &mut Statement) {
        for operand in statement.operands_mut() {
            operand.rewrite(&mut |expr| self.simplify(expr));
        }
        if let Statement::Assign(place, _) = statement {
            fold_place(place);
        }
        let Some(mut locals) = self.narrow.take() else { return self.follow(statement) };
        // Facts are easier to draw from the wide form, so it stays until they have been.
        let operands = self.narrow_operands(statement, &mut locals);
        self.narrow = Some(locals);
        self.follow(statement);
        statement.operands_mut().into_iter().zip(operands).for_each(|(old, new)| *old = new);
    }

    /// Brings what is known up to the end of the statement.
    fn follow(&mut self, statement: &mut Statement) {
        match statement {
            Statement::Assign(place, value) => {
                if let Some(local) = place.as_local().filter(|&l| !self.usage[l].addressed) {
                    return self.assign(local, value);
                }
            }
            Statement::Check(condition, ..) => {
                let condition = self.number(condition);
                self.facts.assume(condition, true);
            }
            Statement::If { condition, then, otherwise } => {
                let condition = self.number(condition);
                self.branch(then, Some((condition, true)));
                self.branch(otherwise, Some((condition, false)));
                for (arm, truth) in [(then, true), (otherwise, false)] {
                    if diverges(arm) {
                        self.facts.assume(condition, !truth);
                    } else {
                        self.clobber_all(arm);
                    }
                }
            }
            Statement::Scope(_, body) | Statement::Once(body) => {
                self.branch(body, None);
                self.clobber_all(body);
            }
            Statement::Loop(_, body) => {
                self.clobber_all(body);
                self.branch(body, None);
                self.clobber_all(body);
            }
            Statement::Steps { index, count, body, .. } => {
                let ty = self.typing.scalar(count).expect("a count is an integer");
                let count = self.number(count);
                self.clobber_all(body);
                self.clobber(index.index());
                let index = self.cells[index.index()].value;
                let test = self.facts.value(Node::Binary(BinaryOp::Less, ty, index, count));
                self.branch(body, Some((test, true)));
                self.clobber_all(body);
            }
            Statement::Call { .. }
            | Statement::Break(_)
            | Statement::Continue(_)
            | Statement::Return(_)
            | Statement::Phase { .. }
            | Statement::Atomic { .. }
            | Statement::Thread { .. }
            | Statement::Print(_)
            | Statement::Barrier { .. } => {}
        }
        self.clobber_target(statement);
    }

    /// Walks a block, and then forgets all that it did and showed.
    fn branch(&mut self, block: &mut [Statement], given: Option<(Value, bool)>) {
        let (facts, undo) = (self.facts.mark(), self.undo.len());
        if let Some((condition, truth)) = given {
            self.facts.assume(condition, truth);
        }
        self.block(block);
        self.facts.forget(facts);
        for (index, cell) in self.undo.drain(undo..).rev() {
            self.cells[index] = cell;
        }
    }

    fn assign(&mut self, local: LocalId, value: &Expr) {
        let name = &self.typing.locals[local].name;
        let only_fields =
            |place: &Place| place.path.iter().all(|step| matches!(step, Projection::Field(_)));
        let is_cheap = match value {
            Expr::Literal(..) => true,
            // Once nothing holds a local's address, it can be split and forwarded in its turn.
            Expr::Address(place) => match &place.root {
                Root::Local(_) | Root::Constant(_) => true,
                Root::Pointee(pointer) => pointer.node_count() == 1 && only_fields(place),
            },
            // A named variable that changes reads better as itself.
            Expr::Read(_) if name.is_some() && self.usage[local].writes > 1 => false,
            // The copy is all that names this part of a tuple of arguments.
            Expr::Read(place) if name.is_some() && self.is_in_unnamed_parameter(place) => false,
            Expr::Read(place) => {
                !self.usage.is_memory(place)
                    && (only_fields(place) || self.typing.scalar(value).is_none())
            }
            _ => false,
        };
        if let (true, Some(name), Expr::Read(place)) = (is_cheap, name, value) {
            self.names.extend(place.as_local().map(|source| (source, name.clone())));
        }
        let cell = Cell { value: self.number(value), source: is_cheap.then(|| value.clone()) };
        self.set(local.index(), cell);
    }

    fn is_in_unnamed_parameter(&self, place: &Place) -> bool {
        let is_unnamed =
            |local| self.usage[local].is_parameter && self.typing.locals[local].name.is_none();
        !place.path.is_empty() && place.root_local().is_some_and(is_unnamed)
    }

    fn set(&mut self, index: usize, cell: Cell) {
        self.undo.push((index, mem::replace(&mut self.cells[index], cell)));
    }

    fn clobber(&mut self, index: usize) {
        let value = self.facts.unknown();
        self.set(index, Cell { value, source: None });
    }

    fn clobber_target(&mut self, statement: &Statement) {
        if let Some(local) = statement.target() {
            self.clobber(local.index());
        }
        if self.usage.writes_memory(statement) {
            self.clobber(self.cells.len() - 1);
        }
    }

    fn clobber_all(&mut self, block: &[Statement]) {
        walk(block, &mut |statement| self.clobber_target(statement));
    }

    fn simplify(&mut self, expr: &mut Expr) {
        fold(expr, self.typing);
        if let Expr::Read(place) = expr
            && let Some(local) = self.usage.register(place)
            && let Some(source) = self.cells[local.index()].source.clone()
            && self.number(&source) == self.cells[local.index()].value
        {
            match source {
                Expr::Read(base) => rebase(place, base),
                other => *expr = other,
            }
            fold(expr, self.typing);
        }
        if self.typing.scalar(expr) == Some(Scalar::Bool) {
            let value = self.number(expr);
            if let Some(truth) = self.facts.decide(value) {
                *expr = boolean(truth);
            }
        }
    }

    fn number(&mut self, expr: &Expr) -> Value {
        let typing = self.typing;
        let scalar = |expr| typing.scalar(expr).expect("operators take scalars");
        let node = match expr {
            Expr::Literal(scalar, bits) => Node::Literal(*scalar, *bits),
            Expr::Address(place) => return self.address(place),
            Expr::Read(place) if self.usage.is_memory(place) => {
                Node::Load(self.address(place), self.cells[self.cells.len() - 1].value)
            }
            Expr::Read(place) => match place.root_local() {
                Some(local) => return self.project(self.cells[local.index()].value, place),
                None => {
                    let unchanging = self.facts.value(Node::Literal(Scalar::U8, 0));
                    Node::Load(self.address(place), unchanging)
                }
            },
            Expr::Offset(pointer, count) => Node::Offset(self.number(pointer), self.number(count)),
            Expr::Unary(op, operand) => Node::Unary(*op, self.number(operand)),
            Expr::Binary(op, a, b) => Node::Binary(*op, scalar(a), self.number(a), self.number(b)),
            Expr::Cast(to, operand) => Node::Cast(*to, scalar(operand), self.number(operand)),
            Expr::Select(operands) => {
                let [test, then, otherwise] = operands.each_ref().map(|expr| self.number(expr));
                Node::Select(test, then, otherwise)
            }
            Expr::Zero(_) | Expr::Compose(..) | Expr::MulAdd(_) | Expr::Bitcast(..) => {
                return self.facts.unknown();
            }
        };
        self.facts.value(node)
    }

    fn address(&mut self, place: &Place) -> Value {
        let root = match &place.root {
            Root::Local(local) => self.facts.value(Node::LocalAddress(*local)),
            Root::Constant(constant) => self.facts.value(Node::ConstantAddress(*constant)),
            Root::Pointee(pointer) => self.number(pointer),
        };
        self.project(root, place)
    }

    fn project(&mut self, root: Value, place: &Place) -> Value {
        place.path.iter().fold(root, |whole, projection| {
            let node = match projection {
                Projection::Field(index) => Node::Field(whole, *index),
                Projection::Element(index) => Node::Element(whole, self.number(index)),
            };
            self.facts.value(node)
        })
    }
}
