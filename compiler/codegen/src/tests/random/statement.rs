use super::Generator;
use super::world::{LANES, SCALARS, World, record};
use crate::Check;
use crate::ir::{AtomicOp, BinaryOp, Expr, Label, Place, Projection, Scalar, Statement, TypeId};

impl Generator {
    /// A block whose locals and tests end with it.
    pub fn block(&mut self, depth: u32) -> Vec<Statement> {
        let (roots, conditions) = (self.draft.roots.len(), self.draft.conditions.len());
        let mut block = Vec::new();
        self.statements(&mut block, depth);
        if !self.draft.labels.is_empty() && self.one_in(4) {
            block.push(self.jump());
        }
        self.draft.roots.truncate(roots);
        self.draft.conditions.truncate(conditions);
        block
    }

    pub fn statements(&mut self, out: &mut Vec<Statement>, depth: u32) {
        for _ in 0..self.rng.usize(..4 + depth as usize) {
            self.statement(out, depth);
        }
    }

    fn statement(&mut self, out: &mut Vec<Statement>, depth: u32) {
        let ty = self.any_type();
        match (self.rng.u32(..20), depth.checked_sub(1)) {
            (0 | 1, Some(depth)) => {
                let condition = self.condition(1);
                let then = self.block(depth);
                let otherwise = if self.rng.bool() { self.block(depth) } else { Vec::new() };
                out.push(Statement::If { condition, then, otherwise });
            }
            (2, Some(depth)) => self.counted_loop(out, depth),
            (3, Some(depth)) => {
                let (label, body) = self.labelled(false, |this, _| this.block(depth));
                out.push(Statement::Scope(label, body));
            }
            (4, Some(depth)) => self.tested_option(out, depth),
            (5, _) => {
                let then = vec![self.jump()];
                out.push(Statement::If {
                    condition: self.condition(1),
                    then,
                    otherwise: Vec::new(),
                });
            }
            (6 | 7, _) => self.call(out),
            (8, _) if self.one_in(3) => {
                let condition = self.condition(1);
                out.push(self.check(condition));
            }
            (9 | 10, _) if !self.draft.states.is_empty() => self.phase(out),
            (11, _) if !self.draft.states.is_empty() => self.uniform_atomic(out),
            _ if !self.can_make(ty) => {}
            (..15, _) => {
                let value = self.value(ty, 2);
                self.define(out, ty, value);
            }
            _ => {
                let place = self.place(ty, true, false);
                out.extend(place.map(|place| Statement::Assign(place, self.value(ty, 2))));
            }
        }
    }

    fn define(&mut self, out: &mut Vec<Statement>, ty: TypeId, value: Expr) {
        let local = self.local(ty);
        out.push(Statement::set(local, value));
        self.offer(Place::local(local), ty, true);
    }

    fn check(&mut self, condition: Expr) -> Statement {
        let (message, location) = ("odd */ \\".into(), Self::location(self.checks.len() + 1));
        // The condition's operands are as safe to evaluate as it is.
        let bits = |it: &Expr| Expr::Cast(Scalar::U64, Box::new(it.clone()));
        let values = match &condition {
            Expr::Binary(_, left, right) => vec![bits(left), bits(right)],
            _ => Vec::new(),
        };
        Statement::Check(condition, self.checks.push(Check { message, location }), values)
    }

    pub fn leave(&mut self) -> Statement {
        let result = self.draft.result;
        Statement::Return(result.map(|ty| self.value(ty, 1)))
    }

    fn jump(&mut self) -> Statement {
        match self.rng.choice(&self.draft.labels).copied() {
            Some((label, true)) if self.rng.bool() => Statement::Continue(label),
            Some((label, _)) if !self.one_in(8) => Statement::Break(label),
            _ => self.leave(),
        }
    }

    fn labelled<T>(
        &mut self,
        is_loop: bool,
        inside: impl FnOnce(&mut Self, Label) -> T,
    ) -> (Label, T) {
        let label = Label(self.draft.label_count);
        self.draft.label_count += 1;
        self.draft.labels.push((label, is_loop));
        let made = inside(self, label);
        self.draft.labels.pop();
        (label, made)
    }

    /// As `for i in 0..end` is lowered.
    fn counted_loop(&mut self, out: &mut Vec<Statement>, depth: u32) {
        let [next, end, i] = [(); 3].map(|()| self.local(self.world.index));
        let literal = |value| Expr::Literal(Scalar::U64, value);
        out.extend([Statement::set(next, literal(0)), Statement::set(end, self.index(5))]);
        let (label, body) = self.labelled(true, |this, label| {
            let step = Expr::binary(BinaryOp::Add, Expr::local(i), literal(1));
            let mut body = vec![Statement::If {
                condition: Expr::binary(BinaryOp::Less, Expr::local(next), Expr::local(end)),
                then: vec![Statement::set(i, Expr::local(next)), Statement::set(next, step)],
                otherwise: vec![Statement::Break(label)],
            }];
            this.offer(Place::local(i), this.world.index, true);
            body.extend(this.block(depth));
            this.draft.roots.pop();
            body
        });
        out.push(Statement::Loop(label, body));
    }

    /// An `Option` that one branch makes and the next statement tests.
    fn tested_option(&mut self, out: &mut Vec<Statement>, depth: u32) {
        let (ty, tag) = (self.world.option, |value| Expr::Literal(Scalar::U8, value));
        let (option, condition) = (self.local(ty), self.condition(1));
        let [then, otherwise] = [1, self.rng.u64(..2)].map(|variant| {
            let value = Expr::Compose(ty, vec![tag(variant), self.number(Scalar::U32, 1)]);
            [self.block(0), vec![Statement::set(option, value)]].concat()
        });
        out.push(Statement::If { condition, then, otherwise });
        self.offer(Place::local(option), ty, true);
        let found = Expr::Read(Place::local(option).field(0));
        let condition = Expr::binary(BinaryOp::Equal, found, tag(1));
        out.push(match self.one_in(6) {
            true => self.check(condition),
            false => Statement::If { condition, then: self.block(depth), otherwise: self.block(0) },
        });
    }

    fn call(&mut self, out: &mut Vec<Statement>) {
        let Some(function) = self.rng.choice(&self.callable).copied() else { return };
        let callee = &self.functions[function];
        let parameters: Vec<_> = callee.parameters.iter().map(|&p| callee.locals[p].ty).collect();
        let returned = callee.result.filter(|_| !self.one_in(5));
        if parameters.iter().all(|&ty| self.can_make(ty)) {
            let arguments = parameters.into_iter().map(|ty| self.value(ty, 1)).collect();
            let result = returned.map(|ty| self.local(ty));
            out.push(Statement::Call { result, function, arguments });
            result
                .zip(returned)
                .into_iter()
                .for_each(|(l, ty)| self.offer(Place::local(l), ty, true));
        }
    }

    /// Each step reads one array, and writes its own lane of another or updates any lane of it.
    fn phase(&mut self, out: &mut Vec<Statement>) {
        let World { lanes, index, record: scratch, .. } = self.world;
        let (pointer, word) = (self.world.pointer(lanes), self.world.scalar(Scalar::U32));
        let captured = self.world.pointer(self.world.cell);
        let closure = record(&mut self.world.types, "closure", &[pointer, pointer, captured]);
        let op = self.one_in(3).then(|| self.pick(&[AtomicOp::Add, AtomicOp::Max, AtomicOp::Xor]));

        let body = self.function(&[closure, index], None, |this, locals| {
            let field = |index| Place::pointee(Expr::Read(Place::local(locals[0]).field(index)));
            this.offer(field(0), lanes, false);
            this.offer(field(2), this.world.cell, false);
            this.offer(Place::local(locals[1]), index, false);
            let mut body = Vec::new();
            this.define(&mut body, scratch, Expr::Zero(scratch));
            this.statements(&mut body, 1);

            let (mut lane, value) = (field(1), this.value(word, 2));
            let own = if op.is_some() { this.index(LANES) } else { Expr::local(locals[1]) };
            lane.path.push(Projection::Element(own));
            let (pointer, location) = (Expr::Address(lane.clone()), Self::location(0));
            body.push(match op {
                Some(op) => Statement::Atomic { op, pointer, value, previous: None, location },
                None => Statement::Assign(lane, value),
            });
            body
        });

        let states = self.draft.states.clone();
        let source = self.rng.usize(1..=2);
        let arrays =
            [source, 3 - source].map(|field| Expr::Address(self.pick(&states).field(field)));
        let environment =
            Expr::Compose(closure, [&arrays[..], &[self.value(captured, 1)]].concat());
        let count = self.index(LANES + 1);
        out.push(Statement::Phase { count, body, environment, location: Self::location(0) });
    }

    fn uniform_atomic(&mut self, out: &mut Vec<Statement>) {
        use AtomicOp::*;
        let scalar = self.pick(&[Scalar::U32, Scalar::I32, Scalar::U64, Scalar::I64]);
        let (ty, field) = (self.world.scalar(scalar), SCALARS.iter().position(|&s| s == scalar));
        let cell = self.pick(&self.draft.states.clone()).field(0).field(field.unwrap());
        let expected = self.value(ty, 0);
        let op = self.pick(&[Add, Min, Max, And, Or, Xor, Swap, CompareSwap(expected)]);
        let (value, previous) = (self.value(ty, 1), self.rng.bool().then(|| self.local(ty)));
        let (pointer, location) = (Expr::Address(cell), Self::location(0));
        out.push(Statement::Atomic { op, pointer, value, previous, location });
        previous.into_iter().for_each(|local| self.offer(Place::local(local), ty, true));
    }

    /// Stores values of several types, so that what came before can be seen.
    pub fn publish(&mut self, state: &Place, out: &mut Vec<Statement>) {
        for (field, scalar) in SCALARS.into_iter().enumerate() {
            if self.rng.bool() {
                out.push(Statement::Assign(
                    state.clone().field(0).field(field),
                    self.number(scalar, 1),
                ));
            }
        }
    }
}
