//! Removes what naive lowering and inlining leave behind.
//!
//! The aim is source that a person can read, and checks that cost nothing where they cannot fail.
//! Optimisation proper is the vendor's job. No float arithmetic is ever folded or reordered.

mod dead;
mod facts;
mod fold;
mod forward;
mod fuse;
mod narrow;
mod split;
mod structure;
mod thread;

use super::Usage;
use crate::ir::{FunctionId, Module, Typing};
use forward::Forwarder;
use std::mem;

/// Each round undoes about one level of closures, references or nested structs.
const MAX_ROUNDS: usize = 40;

pub(super) fn tidy(module: &mut Module, id: FunctionId) {
    let Module { types, constants, functions, .. } = module;
    let function = &mut functions[id];
    for _ in 0..MAX_ROUNDS {
        let before = function.body.clone();

        let usage = Usage::of(function);
        let typing = Typing { types, constants, locals: &function.locals };
        structure::restructure(&mut function.body, typing, &usage);
        split::split_structs(function, types);

        let usage = Usage::of(function);
        fuse::fuse_temporaries(&mut function.body, &function.locals, &usage);
        let mut body = mem::take(&mut function.body);
        let typing = Typing { types, constants, locals: &function.locals };
        let mut forwarder = Forwarder::new(typing, &usage);
        forwarder.block(&mut body);
        for (local, name) in forwarder.names {
            function.locals[local].name.get_or_insert(name);
        }
        function.body = body;

        let usage = Usage::of(function);
        dead::remove_dead_stores(&mut function.body, &usage);
        if function.body == before {
            break;
        }
    }
}

/// Gives 32 bits to the indices that need no more. It expects a tidy function, and leaves one.
pub(super) fn narrow(module: &mut Module, id: FunctionId) {
    let function = &module.functions[id];
    let (usage, mut body) = (Usage::of(function), function.body.clone());
    let mut forwarder = Forwarder::new(Typing::new(module, function), &usage);
    forwarder.narrow = Some(narrow::Narrow::new());
    forwarder.block(&mut body);
    let locals = forwarder.narrow.unwrap_or_default();
    module.functions[id].body = body;
    narrow::narrow_locals(module, id, locals);
    tidy(module, id);
}
