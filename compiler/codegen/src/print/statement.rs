use super::body::{Body, Construct, Frame};
use super::declarations::initialised;
use super::operators::unsigned;
use super::text::Text;
use super::unroll;
use crate::ir::{AtomicOp, BinaryOp, Expr, LocalId, Place, Scalar, Statement};

impl Body<'_, '_> {
    pub fn block(&mut self, block: &[Statement]) -> Text {
        let (mut text, is_declared) = (Text::default(), self.is_too_deep());
        self.depth += 1;
        if self.is_too_deep() && !is_declared {
            for local in self.declarations.all_due(block) {
                text.add(format!("{};", self.declare(local)));
            }
        }
        for (position, statement) in block.iter().enumerate() {
            if self.is_too_deep() {
                text.append(
                    self.flat(statement).unwrap_or_else(|| self.statement(statement, false)),
                );
                continue;
            }
            let mut due = self.declarations.due(statement);
            let is_fallible_call = matches!(statement, Statement::Call { function, .. }
                if self.file.effects[function.index()].fails);
            let declares = !is_fallible_call
                && initialised(statement)
                    .is_some_and(|local| due.extract_if(.., |due| *due == local).count() > 0);
            for local in due {
                text.add(format!("{};", self.declare(local)));
            }
            text.append(match statement {
                Statement::Loop(..) => self.repeat(block, position),
                _ => self.statement(statement, declares),
            });
        }
        self.depth -= 1;
        text
    }

    /// With `declares`, the statement also declares the local that it assigns.
    pub fn statement(&mut self, statement: &Statement, declares: bool) -> Text {
        let target = statement.target().map(|local| match declares {
            true => self.declare(local),
            false => self.name(local),
        });
        let assign = |value: String| match &target {
            Some(target) => Text::of(format!("{target} = {value};")),
            None => Text::of(format!("{value};")),
        };
        match statement {
            Statement::Assign(place, value) if declares => {
                let (local, value) = (place.as_local().expect("it is whole"), self.expr(value).1);
                assign(self.first_value(local, value))
            }
            Statement::Assign(place, value) => {
                let (target, value) = (self.place(place), self.update(place, value));
                Text::of(format!("{target} {value};"))
            }
            Statement::Call { result, function, arguments } => {
                let arguments: Vec<_> = arguments.iter().map(|value| self.expr(value).1).collect();
                if self.file.effects[function.index()].fails {
                    return self.fallible_call(*function, arguments, *result);
                }
                assign(format!("{}({})", self.file.function(*function), arguments.join(", ")))
            }
            Statement::If { condition, then, otherwise } => self.branch(condition, then, otherwise),
            Statement::Loop(..) => unreachable!("its block prints a loop"),
            Statement::Scope(label, body) => self.framed(Construct::Scope(*label), "", body),
            Statement::Break(_) | Statement::Continue(_) | Statement::Return(None) => {
                Text::of(self.jump(statement))
            }
            Statement::Return(Some(value)) => self.return_value(value),
            Statement::Check(condition, check, values) => self.check(condition, *check, values),
            Statement::Atomic { op, pointer, value, previous, location } => {
                assign(self.atomic(op, pointer, value, previous.is_some())).at(*location)
            }
            Statement::Print(pieces) => self.printf(pieces),
            Statement::Phase { .. } => unreachable!("the passes expand every phase"),
            Statement::Steps { index, count, body, rounds } => {
                self.apart(Some(*index), |this| this.steps(*index, count, body, *rounds))
            }
            Statement::Once(body) => {
                self.apart(None, |this| this.framed(Construct::Once, "if (thread == 0)", body))
            }
            Statement::Barrier { heeds_failures: false } => Text::of(self.file.barrier()),
            Statement::Barrier { .. } => self.stop_if_any_failed(),
            Statement::Thread { op, .. } => assign(self.thread_op(op, false)),
        }
    }

    /// The loop at `position`, whose rounds the statements before it may fix.
    fn repeat(&mut self, block: &[Statement], position: usize) -> Text {
        let Statement::Loop(label, body) = &block[position] else { unreachable!("it is a loop") };
        let (mut head, rest) = match &body[..] {
            [Statement::If { condition, then, otherwise }, rest @ ..]
                if *then == [Statement::Break(*label)] && otherwise.is_empty() =>
            {
                (format!("while ({})", self.negated(condition)), rest)
            }
            whole => ("for (;;)".to_owned(), whole),
        };
        let mut frame =
            Frame { ways: self.no_ways_yet(*label, body), ..Frame::new(Construct::Loop(*label)) };
        if self.file.dialect.unrolls && unroll::is_barred(self.typing, block, position) {
            head.insert_str(0, "#pragma unroll 1\n");
        } else if unroll::is_wanted(self.file, block, position) {
            head.insert_str(0, "#pragma unroll\n");
            frame.ways = None;
            self.file.fills_wide_vectors |= unroll::fills_a_wide_vector(block, position);
        }
        let exit = self.own_exit(*label, body);
        self.framed_after(frame, &head, exit, rest)
    }

    fn steps(
        &mut self,
        index: LocalId,
        count: &Expr,
        body: &[Statement],
        rounds: Option<u64>,
    ) -> Text {
        /// More slots than this would not stay in registers anyway.
        const MOST_UNROLLED: u64 = 32;
        let (declaration, name) = (self.declare(index), self.name(index));
        let more = self.binary(BinaryOp::Less, &Expr::local(index), count);
        if self.file.is_serial {
            let head = format!("for ({declaration} = 0; {more}; {name}++)");
            return self.framed(Construct::Steps, &head, body);
        }
        let is_one_round = matches!((count, self.file.geometry.block_size),
            (Expr::Literal(_, steps), Some(threads)) if *steps <= threads.into());
        let rounds = rounds.or((is_one_round && self.file.dialect.is_cpp).then_some(1));
        let Some(rounds) = rounds.filter(|&rounds| rounds <= MOST_UNROLLED) else {
            let head = format!("for ({declaration} = thread; {more}; {name} += threads)");
            return self.framed(Construct::Steps, &head, body);
        };
        let mut round =
            Text::of(format!("{declaration} = thread + round * threads;\nif (!({more})) break;"));
        round.append(self.framed(Construct::Steps, "", body));
        let mut text = Text::of("#pragma unroll");
        text.block(&format!("for (u32 round = 0; round < {rounds}; round++)"), round);
        text
    }

    /// The operator and the right side of an assignment.
    fn update(&mut self, place: &Place, value: &Expr) -> String {
        if let Expr::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), left, right) = value
            && !self.file.dialect.is_compiled_in_one_go
            && matches!(&**left, Expr::Read(read) if read == place)
            && matches!(self.scalar(left), Scalar::U32 | Scalar::U64 | Scalar::F32 | Scalar::F64)
        {
            return format!(
                "{}= {}",
                if *op == BinaryOp::Add { '+' } else { '-' },
                self.expr(right)
            );
        }
        let value = self.expr(value);
        format!("= {}", self.hidden(value))
    }

    pub fn negated(&mut self, condition: &Expr) -> String {
        let test = if let Expr::Binary(op, left, right) = condition
            && let Some(opposite) = op.opposite().filter(|_| !self.scalar(left).is_float())
        {
            self.binary(opposite, left, right)
        } else {
            self.expr(&condition.clone().inverted())
        };
        self.hidden(test)
    }

    fn branch<'s>(
        &mut self,
        mut condition: &'s Expr,
        mut then: &'s [Statement],
        mut otherwise: &'s [Statement],
    ) -> Text {
        let mut text = Text::default();
        let mut keyword = "if";
        loop {
            let test = self.expr(condition);
            text.add(format!("{keyword} ({}) {{", self.hidden(test)));
            text.indented(self.block(then));
            // A local that both inner arms share needs the braces, to be declared in.
            match otherwise {
                [inner @ Statement::If { condition: c, then: t, otherwise: o }]
                    if !self.declarations.has_due(inner) =>
                {
                    (keyword, condition, then, otherwise) = ("} else if", c, t, o);
                }
                _ => break,
            }
        }
        if !otherwise.is_empty() {
            text.add("} else {");
            text.indented(self.block(otherwise));
        }
        text.add("}");
        text
    }

    fn atomic(&mut self, op: &AtomicOp, pointer: &Expr, value: &Expr, returns: bool) -> String {
        let (scalar, dialect) = (self.scalar(value), self.file.dialect);
        self.file.uses_wide_atomics |= scalar.size() == 8;
        let expected = if let AtomicOp::CompareSwap(expected) = op { Some(expected) } else { None };
        let mut operands: Vec<_> =
            [pointer].into_iter().chain(expected).chain([value]).map(|e| self.expr(e)).collect();

        // Only the comparisons depend on the sign, and CUDA has no signed form of most others.
        let as_unsigned = scalar.is_signed() && !matches!(op, AtomicOp::Min | AtomicOp::Max);
        if as_unsigned {
            let space = self.typing.pointer(pointer).0.expect("every pointer has a space");
            let ty = self.file.scalar(unsigned(scalar));
            let types = [format!("{}{ty}*", (dialect.qualifier)(space)), ty.into(), ty.into()];
            operands = operands.into_iter().zip(types).map(|(code, ty)| code.cast(&ty)).collect();
        }
        let operands: Vec<_> = operands.into_iter().map(|code| code.1).collect();
        let call = format!("{}({})", (dialect.atomic)(op, scalar), operands.join(", "));
        if as_unsigned && returns { format!("({}){call}", self.file.scalar(scalar)) } else { call }
    }
}
