use super::body::{Body, Frame, Role};
use super::declarations::initialised;
use super::operators::unsigned;
use super::text::{Text, comment, short};
use crate::ir::{AtomicOp, BinaryOp, CheckId, Expr, FunctionId, Label, LocalId, Statement};
use crate::passes::Effects;
use std::ptr;

impl Body<'_, '_> {
    pub fn block(&mut self, block: &[Statement]) -> Text {
        let mut text = Text::default();
        for statement in block {
            let mut due = self.declarations.due(statement);
            let is_fallible_call = matches!(statement, Statement::Call { function, .. }
                if self.file.effects[function.index()].fails);
            let declares = !is_fallible_call
                && initialised(statement)
                    .is_some_and(|local| due.extract_if(.., |due| *due == local).count() > 0);
            for local in due {
                text.add(format!("{};", self.declare(local)));
            }
            text.append(self.statement(statement, declares));
        }
        text
    }

    /// With `declares`, the statement also declares the local that it assigns.
    fn statement(&mut self, statement: &Statement, declares: bool) -> Text {
        let target = statement.target().map(|local| match declares {
            true => self.declare(local),
            false => self.name(local),
        });
        let assign = |value: String| match &target {
            Some(target) => Text::of(format!("{target} = {value};")),
            None => Text::of(format!("{value};")),
        };
        match statement {
            Statement::Assign(_, value) if declares => assign(self.expr(value).1),
            Statement::Assign(place, value) => {
                Text::of(format!("{} = {};", self.place(place), self.expr(value)))
            }
            Statement::Call { result, function, arguments } => {
                let arguments: Vec<_> = arguments.iter().map(|value| self.expr(value).1).collect();
                if self.file.effects[function.index()].fails {
                    return self.fallible_call(*function, arguments, *result);
                }
                assign(format!("{}({})", self.file.function(*function), arguments.join(", ")))
            }
            Statement::If { condition, then, otherwise } => self.branch(condition, then, otherwise),
            Statement::Loop(label, body) => match &body[..] {
                [Statement::If { condition, then, otherwise }, rest @ ..]
                    if *then == [Statement::Break(*label)] && otherwise.is_empty() =>
                {
                    let head = format!("while ({})", self.negated(condition));
                    self.framed(Some(*label), &head, rest)
                }
                _ => self.framed(Some(*label), "for (;;)", body),
            },
            Statement::Scope(label, body) => self.framed(Some(*label), "", body),
            Statement::Break(label) => Text::of(self.jump(Some(*label), false)),
            Statement::Continue(label) => Text::of(self.jump(Some(*label), true)),
            Statement::Return(value) => Text::of(match (self.role, value) {
                (Role::Fallible, None) => "return 0;".to_owned(),
                (Role::Fallible, Some(value)) => {
                    format!("*result = {};\nreturn 0;", self.expr(value))
                }
                (Role::Infallible, Some(value)) => format!("return {};", self.expr(value)),
                (Role::Infallible | Role::Entry, _) => "return;".to_owned(),
            }),
            Statement::Check(condition, check) => self.check(condition, *check),
            Statement::Atomic { op, pointer, value, previous, location } => {
                assign(self.atomic(op, pointer, value, previous.is_some())).at(*location)
            }
            Statement::Print(pieces) => self.printf(pieces),
            Statement::Phase { .. } => unreachable!("the passes expand every phase"),
            Statement::Steps { index, count, body } => {
                let is_last =
                    self.function.body.last().is_some_and(|last| ptr::eq(last, statement));
                self.steps(*index, count, body, is_last)
            }
            Statement::Once { body, broadcast } => self.once(body, *broadcast),
            Statement::Barrier => Text::of(self.file.dialect.barrier),
        }
    }

    fn negated(&mut self, condition: &Expr) -> String {
        if let Expr::Binary(op, left, right) = condition
            && let Some(opposite) = op.opposite().filter(|_| !self.scalar(left).is_float())
        {
            return self.binary(opposite, left, right).1;
        }
        self.expr(&condition.clone().inverted()).1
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
            text.add(format!("{keyword} ({}) {{", self.expr(condition)));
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

    /// A loop with the given head, or a scope if that is empty.
    ///
    /// A `goto` only ever leaves braces and lands right after them, so it passes no declaration.
    fn framed(&mut self, label: Option<Label>, head: &str, body: &[Statement]) -> Text {
        self.frames.push(Frame { label, is_loop: !head.is_empty(), end: None, next: None });
        let mut inner = self.block(body);
        let Frame { end, next, .. } = self.frames.pop().expect("it was pushed above");
        if let Some(next) = next {
            let mut round = Text::default();
            round.block("", inner);
            round.add(format!("{next}:;"));
            inner = round;
        }
        let mut text = Text::default();
        text.block(head, inner);
        text.add(end.map(|end| format!("{end}:;")).unwrap_or_default());
        text
    }

    fn jump(&mut self, label: Option<Label>, continues: bool) -> String {
        let position = self.frames.iter().rposition(|frame| frame.label == label);
        let position = position.expect("a jump is inside what it leaves");
        if self.frames.iter().rposition(|frame| frame.is_loop) == Some(position) {
            return if continues { "continue;" } else { "break;" }.to_owned();
        }
        let frame = &mut self.frames[position];
        let (name, stem) =
            if continues { (&mut frame.next, "next") } else { (&mut frame.end, "done") };
        format!("goto {};", name.get_or_insert_with(|| self.namer.variable(stem)))
    }

    fn check(&mut self, condition: &Expr, id: CheckId) -> Text {
        let check = &self.file.module.checks[id];
        let code = self.file.status_code(id);
        let mut line = self.fail(&code.to_string());
        if *condition != Expr::FALSE {
            line = format!("if ({}) {line}", self.negated(condition));
        }
        let remark = comment(&format!("{}: {}", short(check.location), check.message));
        Text::of(format!("{line} {remark}")).at(check.location)
    }

    /// The statement that gives up with a status code.
    fn fail(&mut self, code: &str) -> String {
        if self.role != Role::Entry {
            return format!("return {code};");
        }
        // A thread goes on to its other steps, or what fails would depend on the block's size.
        let leave = if self.frames.iter().any(|frame| frame.label.is_none()) {
            self.needs.failed = true;
            format!("failed = true; {}", self.jump(None, true))
        } else {
            "return;".to_owned()
        };
        format!("{{ {}(status, {code}); {leave} }}", self.file.report())
    }

    fn fallible_call(
        &mut self,
        function: FunctionId,
        mut arguments: Vec<String>,
        result: Option<LocalId>,
    ) -> Text {
        let mut text = Text::default();
        if let Some(ty) = self.file.module.functions[function].result {
            let name = result.map(|local| self.name(local)).unwrap_or_else(|| {
                let name = self.namer.variable("unused");
                text.add(format!("{} {name};", self.file.ty(ty)));
                name
            });
            arguments.push(format!("&{name}"));
        }
        self.needs.failure = true;
        text.add(format!("failure = {}({});", self.file.function(function), arguments.join(", ")));
        text.add(format!("if (failure) {}", self.fail("failure")));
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

    fn steps(&mut self, index: LocalId, count: &Expr, body: &[Statement], is_last: bool) -> Text {
        let (declaration, name) = (self.declare(index), self.name(index));
        let more = self.binary(BinaryOp::Less, &Expr::local(index), count);
        let mut text = self.framed(
            None,
            &format!("for ({declaration} = thread; {more}; {name} += threads)"),
            body,
        );
        if is_last {
            return text;
        }
        if Effects::of_block(body, self.typing, &self.file.effects).fails {
            self.needs.flag = !self.file.dialect.is_cpp;
            let flag = if self.needs.flag { ", &block_memory.as.flag" } else { "" };
            text.add(format!("if ({}(failed{flag})) return;", self.file.any_failed()));
        } else {
            text.add(self.file.dialect.barrier);
        }
        text
    }

    fn once(&mut self, body: &[Statement], broadcast: Option<LocalId>) -> Text {
        let (mut text, mut inner) = (Text::default(), self.block(body));
        let mut after = Text::default();
        if let Some(local) = broadcast {
            self.needs.broadcast = true;
            let (name, ty) = (self.name(local), self.file.ty(self.function.locals[local].ty));
            let barrier = self.file.dialect.barrier;
            inner.add(format!("block_memory.as.broadcast = (u64){name};"));
            after.add(format!("{barrier}\n{name} = ({ty})block_memory.as.broadcast;\n{barrier}"));
        }
        text.block("if (thread == 0)", inner);
        text.append(after);
        text
    }
}
