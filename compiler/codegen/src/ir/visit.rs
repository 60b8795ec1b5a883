//! The one place that knows where expressions and statements nest.

use super::{AtomicOp, Expr, LocalId, Piece, Place, Projection, Root, Statement, ThreadOp};

/// Defines the accessors of children, once for `&` and once for `&mut`.
macro_rules! children {
    ($operands:ident, $blocks:ident, $iter:ident $(, $mut:tt)?) => {
        impl Place {
            /// The pointer and the indices that say where the place is.
            pub fn $operands(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                let mut operands = Vec::new();
                if let Root::Pointee(pointer) = &$($mut)? self.root {
                    operands.push(&$($mut)? **pointer);
                }
                for projection in &$($mut)? self.path {
                    if let Projection::Element(index) = projection {
                        operands.push(index);
                    }
                }
                operands
            }
        }

        impl Expr {
            pub fn $operands(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                match self {
                    Self::Literal(..) | Self::Zero(_) => Vec::new(),
                    Self::Read(place) | Self::Address(place) => place.$operands(),
                    Self::Unary(_, a) | Self::Cast(_, a) | Self::Bitcast(_, a) => vec![a],
                    Self::Offset(a, b) | Self::Binary(_, a, b) => vec![a, b],
                    Self::Compose(_, parts) => parts.$iter().collect(),
                    Self::MulAdd(three) | Self::Select(three) => three.$iter().collect(),
                }
            }
        }

        impl Statement {
            /// What the statement itself evaluates, apart from the statements inside it.
            pub fn $operands(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                match self {
                    Self::Assign(place, value) => {
                        place.$operands().into_iter().chain([value]).collect()
                    }
                    Self::Call { arguments, .. } => arguments.$iter().collect(),
                    Self::Check(condition, _, values) => {
                        [condition].into_iter().chain(values).collect()
                    }
                    Self::If { condition: operand, .. }
                    | Self::Return(Some(operand))
                    | Self::Steps { count: operand, .. } => vec![operand],
                    Self::Phase { count, environment, .. } => vec![count, environment],
                    Self::Atomic { op: AtomicOp::CompareSwap(expected), pointer, value, .. } => {
                        vec![pointer, expected, value]
                    }
                    Self::Atomic { pointer, value, .. } => vec![pointer, value],
                    Self::Thread { op, .. } => match op {
                        ThreadOp::Index | ThreadOp::Count | ThreadOp::WarpSize => Vec::new(),
                        ThreadOp::IsAlone | ThreadOp::HasWarps => Vec::new(),
                        ThreadOp::Shuffle { value, lane } => vec![value, lane],
                        ThreadOp::Ballot(vote) => vec![vote],
                        ThreadOp::OwnSlot(pointer) | ThreadOp::OwnCopy(pointer) => vec![pointer],
                    },
                    Self::Print(pieces) => pieces
                        .$iter()
                        .filter_map(|piece| match piece {
                            Piece::Text(_) => None,
                            Piece::Value(value) | Piece::Digits(value) | Piece::Spelled(value) => {
                                Some(value)
                            }
                        })
                        .collect(),
                    Self::Loop(..)
                    | Self::Scope(..)
                    | Self::Break(_)
                    | Self::Continue(_)
                    | Self::Return(None)
                    | Self::Once(_)
                    | Self::Barrier { .. } => Vec::new(),
                }
            }

            pub fn $blocks(&$($mut)? self) -> Vec<&$($mut)? Vec<Statement>> {
                match self {
                    Self::If { then, otherwise, .. } => vec![then, otherwise],
                    Self::Loop(_, body)
                    | Self::Scope(_, body)
                    | Self::Steps { body, .. }
                    | Self::Once(body) => vec![body],
                    Self::Assign(..)
                    | Self::Call { .. }
                    | Self::Break(_)
                    | Self::Continue(_)
                    | Self::Return(_)
                    | Self::Check(..)
                    | Self::Phase { .. }
                    | Self::Atomic { .. }
                    | Self::Thread { .. }
                    | Self::Print(_)
                    | Self::Barrier { .. } => Vec::new(),
                }
            }
        }
    };
}

children!(operands, blocks, iter);
children!(operands_mut, blocks_mut, iter_mut, mut);

impl Expr {
    /// Visits this expression and then all that it is made of.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.operands().into_iter().for_each(|operand| operand.walk(visit));
    }

    /// Visits all that this expression is made of, and then itself.
    pub fn rewrite(&mut self, visit: &mut impl FnMut(&mut Self)) {
        self.operands_mut().into_iter().for_each(|operand| operand.rewrite(visit));
        visit(self);
    }

    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.operands().into_iter().any(|operand| operand.any(test))
    }

    pub fn node_count(&self) -> usize {
        1 + self.operands().into_iter().map(Self::node_count).sum::<usize>()
    }
}

impl Statement {
    /// The local that the statement itself assigns, wholly or in part.
    pub fn target(&self) -> Option<LocalId> {
        match self {
            Self::Assign(place, _) => place.root_local(),
            Self::Call { result: local, .. } | Self::Atomic { previous: local, .. } => *local,
            Self::Steps { index: local, .. } | Self::Thread { result: local, .. } => Some(*local),
            _ => None,
        }
    }

    /// Whether the statement itself waits for other threads.
    pub fn waits(&self) -> bool {
        matches!(
            self,
            Self::Barrier { .. }
                | Self::Thread { op: ThreadOp::Shuffle { .. } | ThreadOp::Ballot(_), .. }
        )
    }

    /// Visits every node of the statement's own operands.
    pub fn walk_operands<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        self.operands().into_iter().for_each(|operand| operand.walk(visit));
    }

    /// Visits each place that the statement itself names, the inner ones first.
    pub fn rewrite_places(&mut self, visit: &mut impl FnMut(&mut Place)) {
        for operand in self.operands_mut() {
            operand.rewrite(&mut |expr| {
                if let Expr::Read(place) | Expr::Address(place) = expr {
                    visit(place);
                }
            });
        }
        if let Self::Assign(place, _) = self {
            visit(place);
        }
    }

    /// Whether the test holds of this statement or of one inside it.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.blocks().into_iter().flatten().any(|inner| inner.any(test))
    }
}

/// Visits each statement, and then those inside it.
pub fn walk<'a>(block: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        statement.blocks().into_iter().for_each(|inner| walk(inner, visit));
    }
}

pub fn walk_mut(block: &mut [Statement], visit: &mut impl FnMut(&mut Statement)) {
    for statement in block {
        visit(statement);
        statement.blocks_mut().into_iter().for_each(|inner| walk_mut(inner, visit));
    }
}

/// Whether control plainly never reaches the end of the block.
pub fn diverges(block: &[Statement]) -> bool {
    match block.last() {
        Some(Statement::Break(_) | Statement::Continue(_) | Statement::Return(_)) => true,
        Some(Statement::Check(condition, ..)) => *condition == Expr::FALSE,
        Some(Statement::If { then, otherwise, .. }) => diverges(then) && diverges(otherwise),
        Some(last @ Statement::Loop(label, _)) => !last.any(&|s| *s == Statement::Break(*label)),
        _ => false,
    }
}

/// The count of statements and expression nodes, apart from those that only a failure evaluates.
pub fn size(block: &[Statement]) -> usize {
    let mut size = 0;
    walk(block, &mut |statement| {
        size += 1 + match statement {
            Statement::Check(condition, ..) => condition.node_count(),
            other => other.operands().into_iter().map(Expr::node_count).sum(),
        };
    });
    size
}
