//! The IR as text, for people and for snapshots. Nothing reads it back.

use super::{
    AtomicOp, Expr, Function, FunctionId, LocalId, Module, Piece, Place, Projection, Root,
};
use super::{Scalar, Statement, ThreadOp, Type, TypeId};
use std::fmt;

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut reached = vec![false; self.functions.len()];
        reached[self.entry.function.index()] = true;
        for (id, function) in self.functions.iter().rev() {
            if !reached[id.index()] {
                continue;
            }
            super::walk(&function.body, &mut |statement| {
                if let Statement::Call { function, .. } | Statement::Phase { body: function, .. } =
                    statement
                {
                    reached[function.index()] = true;
                }
            });
            let names = Names { module: self, function };
            let typed = |&it: &LocalId| {
                format!("{}: {}", names.local(it), names.ty(function.locals[it].ty))
            };
            let result =
                function.result.map(|ty| format!(" -> {}", names.ty(ty))).unwrap_or_default();
            writeln!(
                f,
                "fn {}({}){result}",
                names.function(id),
                list(&function.parameters, typed)
            )?;
            names.block(f, &function.body, 1)?;
        }
        Ok(())
    }
}

struct Names<'a> {
    module: &'a Module,
    function: &'a Function,
}

impl Names<'_> {
    fn block(&self, f: &mut fmt::Formatter<'_>, block: &[Statement], depth: usize) -> fmt::Result {
        let indent = "  ".repeat(depth);
        for statement in block {
            writeln!(f, "{indent}{}", self.statement(statement))?;
            for (position, inner) in statement.blocks().into_iter().enumerate() {
                if position > 0 && !inner.is_empty() {
                    writeln!(f, "{indent}else")?;
                }
                self.block(f, inner, depth + 1)?;
            }
        }
        Ok(())
    }

    fn statement(&self, statement: &Statement) -> String {
        let operands = list(statement.operands(), |operand| self.expr(operand));
        let target =
            |local: &Option<LocalId>| local.map(|it| self.local(it) + " = ").unwrap_or_default();
        match statement {
            Statement::Assign(place, value) => {
                format!("{} = {}", self.place(place), self.expr(value))
            }
            Statement::Call { result, function, .. } => {
                format!("{}{}({operands})", target(result), self.function(*function))
            }
            Statement::If { .. } => format!("if {operands}"),
            Statement::Loop(label, _) => format!("loop '{}", label.0),
            Statement::Scope(label, _) => format!("scope '{}", label.0),
            Statement::Break(label) => format!("break '{}", label.0),
            Statement::Continue(label) => format!("continue '{}", label.0),
            Statement::Return(_) => format!("return {operands}").trim_end().to_owned(),
            Statement::Check(_, check, _) => {
                format!("check {operands} {:?}", self.module.checks[*check].message.summary())
            }
            Statement::Phase { body, .. } => format!("phase {}({operands})", self.function(*body)),
            Statement::Atomic { op: AtomicOp::CompareSwap(_), previous, .. } => {
                format!("{}atomic CompareSwap({operands})", target(previous))
            }
            Statement::Atomic { op, previous, .. } => {
                format!("{}atomic {op:?}({operands})", target(previous))
            }
            Statement::Print(pieces) => {
                let piece = |piece: &Piece| match piece {
                    Piece::Text(text) => format!("{text:?}"),
                    Piece::Value(value) => self.expr(value),
                    Piece::Digits(value) => format!("digits({})", self.expr(value)),
                    Piece::Spelled(place) => format!("spelled({})", self.expr(place)),
                };
                format!("print {}", list(pieces, piece))
            }
            Statement::Barrier { heeds_failures: true } => {
                "barrier, and stop after a failure".into()
            }
            Statement::Barrier { heeds_failures: false } => "barrier".into(),
            Statement::Thread { op, result } => {
                let name = match op {
                    ThreadOp::Index => "index",
                    ThreadOp::Count => "count",
                    ThreadOp::WarpSize => "warp_size",
                    ThreadOp::IsAlone => "is_alone",
                    ThreadOp::HasWarps => "has_warps",
                    ThreadOp::OwnCopy(_) => "own_copy",
                    ThreadOp::Shuffle { .. } => "shuffle",
                    ThreadOp::Ballot(_) => "ballot",
                    ThreadOp::OwnSlot(_) => "own_element",
                };
                format!("{} = thread.{name}({operands})", self.local(*result))
            }
            Statement::Steps { index, .. } => format!("steps {} < {operands}", self.local(*index)),
            Statement::Once(_) => "once".into(),
        }
    }

    fn expr(&self, expr: &Expr) -> String {
        let all = |operands: &[Expr]| list(operands, |operand| self.expr(operand));
        match expr {
            Expr::Literal(Scalar::F32, bits) => format!("{:?}_F32", f32::from_bits(*bits as u32)),
            Expr::Literal(Scalar::F64, bits) => format!("{:?}_F64", f64::from_bits(*bits)),
            Expr::Literal(scalar, bits) => format!("{}_{scalar:?}", scalar.value(*bits)),
            Expr::Zero(ty) => format!("zero {}", self.ty(*ty)),
            Expr::Read(place) => self.place(place),
            Expr::Address(place) => format!("&{}", self.place(place)),
            Expr::Offset(pointer, count) => {
                format!("Offset({}, {})", self.expr(pointer), self.expr(count))
            }
            Expr::Compose(ty, parts) => format!("{} {{{}}}", self.ty(*ty), all(parts)),
            Expr::Unary(op, operand) => format!("{op:?}({})", self.expr(operand)),
            Expr::Binary(op, a, b) => format!("{op:?}({}, {})", self.expr(a), self.expr(b)),
            Expr::MulAdd(operands) => format!("MulAdd({})", all(&**operands)),
            Expr::Cast(to, operand) => format!("{to:?}({})", self.expr(operand)),
            Expr::Bitcast(to, operand) => format!("Bitcast{to:?}({})", self.expr(operand)),
            Expr::Select(operands) => format!("Select({})", all(&**operands)),
        }
    }

    fn place(&self, place: &Place) -> String {
        let root = match &place.root {
            Root::Local(local) => self.local(*local),
            Root::Constant(id) => format!("{}{id:?}", self.module.constants[*id].name),
            Root::Pointee(pointer) => format!("(*{})", self.expr(pointer)),
        };
        place.path.iter().fold(root, |text, step| match step {
            Projection::Field(index) => format!("{text}.{index}"),
            Projection::Element(index) => format!("{text}[{}]", self.expr(index)),
        })
    }

    fn local(&self, id: LocalId) -> String {
        format!("{}{id:?}", self.function.locals[id].name.as_deref().unwrap_or(""))
    }

    fn function(&self, id: FunctionId) -> String {
        format!("{}{id:?}", self.module.functions[id].name)
    }

    fn ty(&self, ty: TypeId) -> String {
        match &self.module.types[ty] {
            Type::Scalar(scalar) => format!("{scalar:?}"),
            Type::Array { element, len } => format!("[{}; {len}]", self.ty(*element)),
            Type::Struct { name, .. } => name.clone(),
            Type::Pointer(to) => format!("*{}", self.ty(*to)),
            Type::PointerInto(space, to) => format!("*{space:?} {}", self.ty(*to)),
        }
    }
}

fn list<T>(items: impl IntoIterator<Item = T>, show: impl FnMut(T) -> String) -> String {
    Vec::from_iter(items.into_iter().map(show)).join(", ")
}
