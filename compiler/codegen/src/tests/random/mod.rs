//! Random kernels that are well typed, free of races, and sure to end.

mod expr;
mod statement;
mod world;

pub use world::{UNITS, interesting};

use crate::ir::{
    Arena, Constant, Entry, Expr, Function, FunctionId, Inlining, Label, Local, LocalId, Module,
    Place, Statement, TypeId, Unit,
};
use crate::{Check, Location};
use fastrand::Rng;
use std::mem;
use world::World;

/// Each of these means something to a vendor's compiler, or to the printer.
const NAMES: &[&str] = &[
    "kernel",
    "global",
    "int",
    "float4",
    "threadIdx",
    "NAN",
    "__x",
    "r#type",
    "größe",
    "status",
    "p",
    "t",
    "t_2",
    "min",
    "sqrt",
    "result",
    "failure",
    "thread",
    "done",
    "u32",
    "image2d_t",
    "x",
];

/// A kernel `fn(*(state: *State, input: *Cell), *State, index, count)` that changes `state[index]`.
pub fn kernel(seed: u64, unit: Unit) -> Module {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        world: World::new(),
        constants: Arena::default(),
        functions: Arena::default(),
        checks: Arena::default(),
        callable: Vec::new(),
        draft: Draft::default(),
        has_phases: unit == Unit::Block,
    };
    let table = generator.world.table;
    let value = generator.composed(table, &mut |this, ty| this.constant(ty));
    generator.constants.push(Constant { name: "M_PI".to_owned(), ty: table, value });
    for _ in 0..generator.rng.usize(1..6) {
        generator.helper();
    }
    let function = generator.entry();

    let Generator { world, constants, functions, checks, .. } = generator;
    let (name, arguments, shared) = ("random<'_>".to_owned(), world.arguments, world.state);
    let entry = Entry::new(name, unit, function, arguments, shared);
    Module { types: world.types, constants, functions, checks, entry }
}

struct Generator {
    rng: Rng,
    world: World,
    constants: Arena<Constant>,
    functions: Arena<Function>,
    checks: Arena<Check>,
    callable: Vec<FunctionId>,
    draft: Draft,
    has_phases: bool,
}

/// The function being made.
#[derive(Default)]
struct Draft {
    locals: Arena<Local>,
    result: Option<TypeId>,
    /// What the next statement may use.
    roots: Vec<Root>,
    /// The labels around the next statement, and whether each is a loop's.
    labels: Vec<(Label, bool)>,
    label_count: u32,
    /// Whether a pointer could outlive the call, so that none may point to a local.
    leaks_pointers: bool,
    /// Where the block's output and its shared memory are, if the function may start a phase.
    states: Vec<Place>,
    /// Tests made so far. Repeating one gives the passes something to prove.
    conditions: Vec<Expr>,
}

#[derive(Clone)]
struct Root {
    place: Place,
    ty: TypeId,
    is_writable: bool,
}

impl Generator {
    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    fn local(&mut self, ty: TypeId) -> LocalId {
        let name = self.one_in(3).then(|| self.pick(NAMES).to_owned());
        self.draft.locals.push(Local { name, ty })
    }

    fn offer(&mut self, place: Place, ty: TypeId, is_writable: bool) {
        self.draft.roots.push(Root { place, ty, is_writable });
    }

    fn location(line: usize) -> Location {
        Location { file: "src\\odd ??/\n*/.rs", line: line as u32 }
    }

    /// Makes a function, while the draft of any other waits.
    fn function(
        &mut self,
        parameters: &[TypeId],
        result: Option<TypeId>,
        body: impl FnOnce(&mut Self, &[LocalId]) -> Vec<Statement>,
    ) -> FunctionId {
        let waiting = mem::replace(&mut self.draft, Draft { result, ..Draft::default() });
        let parameters: Vec<_> = parameters.iter().map(|&ty| self.local(ty)).collect();
        let body = body(self, &parameters);
        let locals = mem::replace(&mut self.draft, waiting).locals;
        let inlining = if self.one_in(4) { Inlining::Never } else { Inlining::Always };
        let file = self.pick(&["a/lib.rs", "b/lib.rs", "c/lib.rs"]);
        let (name, location) = (self.pick(NAMES).to_owned(), Location { file, line: 0 });
        self.functions.push(Function { name, location, inlining, parameters, result, locals, body })
    }

    fn helper(&mut self) {
        // Every function can reach a value of each type that a pointer may point to.
        let mut parameters = vec![self.world.record_pointer];
        parameters.extend((0..self.rng.usize(..3)).map(|_| self.any_type()));
        let result = self.rng.bool().then(|| self.any_type());
        let result = result.filter(|&ty| ty != self.world.holder_pointer);
        let id = self.function(&parameters, result, |this, locals| {
            let pointers = |ty: &TypeId| this.world.types.pointer_count(*ty);
            this.draft.leaks_pointers = result.iter().any(|ty| pointers(ty) > 0)
                || parameters.contains(&this.world.holder_pointer);
            for (&local, &ty) in locals.iter().zip(&parameters) {
                this.offer(Place::local(local), ty, true);
            }
            let mut body = this.block(2);
            body.push(this.leave());
            body
        });
        self.callable.push(id);
    }

    fn entry(&mut self) -> FunctionId {
        let World { arguments, state, index, cell, .. } = self.world;
        let parameters = [self.world.pointer(arguments), self.world.pointer(state), index, index];
        self.function(&parameters, None, |this, locals| {
            let own = |field| {
                let first = Expr::Read(Place::pointee(Expr::local(locals[0])).field(field));
                Place::pointee(Expr::Offset(Box::new(first), Box::new(Expr::local(locals[2]))))
            };
            let (output, shared) = (own(0), Place::pointee(Expr::local(locals[1])));
            this.offer(output.clone(), state, true);
            this.offer(own(1), cell, false);
            if this.has_phases {
                this.offer(shared.clone(), state, true);
                this.draft.states = vec![output.clone(), shared];
            }
            let mut body = Vec::new();
            for _ in 0..3 {
                this.statements(&mut body, 2);
                this.publish(&output, &mut body);
            }
            body
        })
    }
}
