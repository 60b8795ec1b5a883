//! Checks the IR's own rules, so that a fault in an earlier stage is an error that names it, and
//! not a panic or wrong code.

use crate::Error;
use crate::ir::{
    BinaryOp, Expr, Function, FunctionId, Label, LocalId, Module, Piece, Place, Projection, Root,
    Scalar, Statement, ThreadOp, Type, TypeId, UnaryOp,
};
use std::collections::HashSet;

pub fn verify(module: &Module, stage: &str) -> Result<(), Error> {
    for (id, function) in module.functions.iter() {
        let mut verifier =
            Verifier { module, id, function, open: Vec::new(), seen: HashSet::new() };
        verifier.block(&function.body).map_err(|fault| Error::Internal {
            location: function.location,
            detail: format!("after `{stage}`, in `{}`, {fault}", function.name),
        })?;
    }
    Ok(())
}

type Verdict<T = ()> = Result<T, String>;

/// A type that need not be in the module's table.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Scalar(Scalar),
    Pointer(TypeId),
    Aggregate(TypeId),
}

struct Verifier<'a> {
    module: &'a Module,
    id: FunctionId,
    function: &'a Function,
    open: Vec<Label>,
    seen: HashSet<Label>,
}

impl Verifier<'_> {
    fn block(&mut self, block: &[Statement]) -> Verdict {
        for statement in block {
            self.statement(statement).map_err(|fault| {
                let shown: String = format!("{statement:?}").chars().take(400).collect();
                format!("{fault}: {shown}")
            })?;
            let depth = self.open.len();
            if let Statement::Loop(label, _) | Statement::Scope(label, _) = statement {
                require(self.seen.insert(*label), "a label is used twice")?;
                self.open.push(*label);
            }
            statement.blocks().into_iter().try_for_each(|inner| self.block(inner))?;
            self.open.truncate(depth);
        }
        Ok(())
    }

    fn statement(&self, statement: &Statement) -> Verdict {
        match statement {
            Statement::Assign(place, value) => self.expect(value, self.kind(self.place(place)?)),
            Statement::Call { result, function, arguments } => {
                let callee = self.callee(*function, arguments.iter().collect())?;
                let Some(result) = result else { return Ok(()) };
                let ty = callee.result.ok_or("the callee has no result")?;
                self.same(self.kind(ty), self.local(*result))
            }
            Statement::Phase { count, body, environment, .. } => {
                self.callee(*body, vec![environment, count]).map(drop)
            }
            Statement::If { condition, .. } => self.expect(condition, Kind::Scalar(Scalar::Bool)),
            Statement::Check(condition, _, values) => {
                values
                    .iter()
                    .try_for_each(|value| self.expect(value, Kind::Scalar(Scalar::U64)))?;
                self.expect(condition, Kind::Scalar(Scalar::Bool))
            }
            Statement::Break(label) | Statement::Continue(label) => {
                require(self.open.contains(label), "a jump is outside its label")
            }
            Statement::Return(value) => match (value, self.function.result) {
                (Some(value), Some(ty)) => self.expect(value, self.kind(ty)),
                (value, ty) => {
                    require(value.is_none() && ty.is_none(), "a result is missing or unwanted")
                }
            },
            Statement::Atomic { pointer, previous, .. } => {
                let cell = self.kind(self.pointee(pointer)?);
                let is_word = |s: Scalar| s.size() >= 4 && !s.is_float();
                require(matches!(cell, Kind::Scalar(s) if is_word(s)), "no atomic has this type")?;
                statement.operands()[1..].iter().try_for_each(|value| self.expect(value, cell))?;
                previous.map_or(Ok(()), |local| self.same(self.local(local), cell))
            }
            Statement::Print(pieces) => pieces.iter().try_for_each(|piece| match piece {
                Piece::Text(_) => Ok(()),
                Piece::Value(value) | Piece::Digits(value) | Piece::Spelled(value) => {
                    self.scalar(value).map(drop)
                }
            }),
            Statement::Thread { op, result } => self.same(self.thread(op)?, self.local(*result)),
            Statement::Steps { index, count, .. } => {
                self.index(count).and(self.index(&Expr::local(*index)))
            }
            Statement::Loop(..)
            | Statement::Scope(..)
            | Statement::Barrier { .. }
            | Statement::Once(_) => Ok(()),
        }
    }

    fn thread(&self, op: &ThreadOp) -> Verdict<Kind> {
        let [boolean, word, long] = [Scalar::Bool, Scalar::U32, Scalar::U64].map(Kind::Scalar);
        match op {
            ThreadOp::Index | ThreadOp::Count | ThreadOp::WarpSize => Ok(word),
            ThreadOp::IsAlone | ThreadOp::HasWarps => Ok(boolean),
            ThreadOp::OwnCopy(pointer) => self.value(pointer),
            ThreadOp::Shuffle { value, lane } => self.expect(lane, word).and(self.value(value)),
            ThreadOp::Ballot(vote) => self.expect(vote, boolean).map(|()| long),
            ThreadOp::OwnSlot(slots) => {
                let first = Projection::Element(Expr::Literal(Scalar::U64, 0));
                let place = Place {
                    path: vec![Projection::Field(0), first],
                    ..Place::pointee(slots.clone())
                };
                self.place(&place).map(Kind::Pointer)
            }
        }
    }

    fn callee(&self, id: FunctionId, arguments: Vec<&Expr>) -> Verdict<&Function> {
        require(id.index() < self.id.index(), "a callee comes after its caller")?;
        let callee = &self.module.functions[id];
        require(arguments.len() == callee.parameters.len(), "the count of arguments is wrong")?;
        for (argument, &parameter) in arguments.into_iter().zip(&callee.parameters) {
            self.expect(argument, self.kind(callee.locals[parameter].ty))?;
        }
        Ok(callee)
    }

    fn value(&self, expr: &Expr) -> Verdict<Kind> {
        let scalar = match expr {
            Expr::Literal(scalar, bits) => {
                require(bits & !scalar.mask() == 0, "a literal is not zero-extended")?;
                *scalar
            }
            Expr::Zero(ty) => return Ok(self.kind(*ty)),
            Expr::Read(place) => return Ok(self.kind(self.place(place)?)),
            Expr::Address(place) => return Ok(Kind::Pointer(self.place(place)?)),
            Expr::Offset(pointer, count) => {
                self.index(count)?;
                return Ok(Kind::Pointer(self.pointee(pointer)?));
            }
            Expr::Compose(ty, parts) => {
                let expected = match &self.module.types[*ty] {
                    Type::Array { element, len } => vec![*element; *len as usize],
                    Type::Struct { fields, .. } => fields.iter().map(|field| field.ty).collect(),
                    _ => return Err("only structs and arrays are composed".to_owned()),
                };
                require(parts.len() == expected.len(), "the count of parts is wrong")?;
                let mut parts = parts.iter().zip(expected);
                parts.try_for_each(|(part, ty)| self.expect(part, self.kind(ty)))?;
                return Ok(Kind::Aggregate(*ty));
            }
            Expr::Select(operands) => {
                self.expect(&operands[0], Kind::Scalar(Scalar::Bool))?;
                let kind = self.value(&operands[1])?;
                return self.expect(&operands[2], kind).map(|()| kind);
            }
            Expr::Unary(op, operand) => unary(*op, self.scalar(operand)?)?,
            Expr::Binary(op, left, right) => binary(*op, self.scalar(left)?, self.scalar(right)?)?,
            Expr::MulAdd(operands) => {
                let scalar = self.scalar(&operands[0])?;
                operands[1..].iter().try_for_each(|x| self.expect(x, Kind::Scalar(scalar)))?;
                require(scalar.is_float(), "only floats are fused").map(|()| scalar)?
            }
            Expr::Cast(to, operand) => {
                let is_valid = *to != Scalar::Bool || self.scalar(operand)? == Scalar::Bool;
                self.scalar(operand)
                    .and(require(is_valid, "nothing is cast to `bool`"))
                    .map(|()| *to)?
            }
            Expr::Bitcast(to, operand) => {
                use Scalar::{F32, F64, U32, U64};
                let pair = (self.scalar(operand)?, *to);
                let is_valid = matches!(pair, (F32, U32) | (U32, F32) | (F64, U64) | (U64, F64));
                require(is_valid, "no bit cast has these types").map(|()| *to)?
            }
        };
        Ok(Kind::Scalar(scalar))
    }

    fn place(&self, place: &Place) -> Verdict<TypeId> {
        let root = match &place.root {
            Root::Local(local) => self.function.locals[*local].ty,
            Root::Constant(constant) => self.module.constants[*constant].ty,
            Root::Pointee(pointer) => self.pointee(pointer)?,
        };
        place.path.iter().try_fold(root, |ty, step| match (&self.module.types[ty], step) {
            (Type::Struct { fields, .. }, Projection::Field(index)) if *index < fields.len() => {
                Ok(fields[*index].ty)
            }
            (Type::Array { element, .. }, Projection::Element(index)) => {
                self.index(index).map(|()| *element)
            }
            _ => Err(format!("{} has no {step:?}", self.name(self.kind(ty)))),
        })
    }

    fn index(&self, index: &Expr) -> Verdict {
        require(matches!(self.scalar(index)?, Scalar::U32 | Scalar::U64), "an index has this type")
    }

    fn pointee(&self, pointer: &Expr) -> Verdict<TypeId> {
        match self.value(pointer)? {
            Kind::Pointer(to) => Ok(to),
            other => Err(format!("{} is not a pointer", self.name(other))),
        }
    }

    fn scalar(&self, expr: &Expr) -> Verdict<Scalar> {
        match self.value(expr)? {
            Kind::Scalar(scalar) => Ok(scalar),
            other => Err(format!("{} is not a scalar", self.name(other))),
        }
    }

    fn expect(&self, expr: &Expr, expected: Kind) -> Verdict {
        self.same(self.value(expr)?, expected)
    }

    fn same(&self, found: Kind, expected: Kind) -> Verdict {
        if found == expected {
            return Ok(());
        }
        Err(format!("{} stands where {} should", self.name(found), self.name(expected)))
    }

    fn local(&self, local: LocalId) -> Kind {
        self.kind(self.function.locals[local].ty)
    }

    fn kind(&self, ty: TypeId) -> Kind {
        match self.module.types[ty] {
            Type::Scalar(scalar) => Kind::Scalar(scalar),
            Type::Pointer(to) | Type::PointerInto(_, to) => Kind::Pointer(to),
            Type::Array { .. } | Type::Struct { .. } => Kind::Aggregate(ty),
        }
    }

    fn name(&self, kind: Kind) -> String {
        match kind {
            Kind::Scalar(scalar) => format!("{scalar:?}"),
            Kind::Pointer(to) => format!("*{}", self.name(self.kind(to))),
            Kind::Aggregate(ty) => match &self.module.types[ty] {
                Type::Array { element, len } => {
                    format!("[{}; {len}]", self.name(self.kind(*element)))
                }
                Type::Struct { name, .. } => format!("{name} {ty:?}"),
                other => format!("{other:?}"),
            },
        }
    }
}

fn unary(op: UnaryOp, operand: Scalar) -> Verdict<Scalar> {
    use UnaryOp::*;
    let (is_valid, result) = match op {
        Negate => (operand != Scalar::Bool, operand),
        Not => (!operand.is_float(), operand),
        CountOnes | LeadingZeros => (matches!(operand, Scalar::U32 | Scalar::U64), Scalar::U32),
        Abs | Sqrt | Floor | Ceil | Trunc | RoundTiesEven => (operand.is_float(), operand),
    };
    is_valid.then_some(result).ok_or_else(|| format!("{op:?} does not take {operand:?}"))
}

fn binary(op: BinaryOp, left: Scalar, right: Scalar) -> Verdict<Scalar> {
    use BinaryOp::*;
    let is_integer = |scalar: Scalar| !scalar.is_float() && scalar != Scalar::Bool;
    let is_valid = match op {
        ShiftLeft | ShiftRight => is_integer(left) && is_integer(right),
        _ if left != right => false,
        Add | Subtract | Multiply | Divide | Remainder => left != Scalar::Bool,
        MultiplyHigh => left == Scalar::U64,
        And | Or | Xor => !left.is_float(),
        Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual => true,
    };
    let result = if op.is_comparison() { Scalar::Bool } else { left };
    is_valid.then_some(result).ok_or_else(|| format!("{op:?} does not take {left:?} and {right:?}"))
}

fn require(holds: bool, fault: &str) -> Verdict {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}
