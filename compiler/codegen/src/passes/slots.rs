//! Gives each thread the part of a `PerItem` that its own steps use.
//!
//! A thread's first step has the first slot, its second step the second, and so on. The steps of a
//! phase are unrolled, so each slot can be a register.

use crate::ir::{
    Arena, BinaryOp, Expr, Local, Module, Place, Projection, Scalar, Statement, ThreadOp, Type,
    TypeId, Typing, walk, walk_mut,
};
use std::collections::HashSet;

/// Shortens the arrays of slots for blocks of exactly this size. Returns whether there are any.
pub(super) fn share_out(module: &mut Module, block_size: u32) -> bool {
    let mut holders = HashSet::new();
    for (_, function) in module.functions.iter() {
        walk(&function.body, &mut |statement| {
            if let Statement::Thread { op: ThreadOp::OwnSlot(slots), .. } = statement {
                holders.insert(Typing::new(module, function).pointer(slots).1);
            }
        });
    }
    for &holder in &holders {
        let mut shortened = module.types[holder].clone();
        if let Type::Struct { fields, .. } = &mut shortened
            && let Type::Array { element, len } = module.types[fields[0].ty]
        {
            let len = len.div_ceil(block_size.into()).max(1);
            // The alignment is for the host's cache lines.
            fields[0].align = 1;
            fields[0].ty = module.types.intern(Type::Array { element, len });
        }
        module.types.redefine(holder, shortened);
    }
    !holders.is_empty()
}

/// Resolves the slots that one step uses. If it uses any, returns the statement that must precede
/// the phase, and the most steps that a thread can have.
pub(super) fn resolve(
    step: &mut Vec<Statement>,
    module: &Module,
    locals: &mut Arena<Local>,
    word: TypeId,
) -> Option<(Statement, u64)> {
    let [taken, slot] = ["steps_taken", "slot"]
        .map(|name| locals.push(Local { name: Some(name.to_owned()), ty: word }));
    let typing = Typing { types: &module.types, constants: &module.constants, locals };
    let mut lengths = Vec::new();
    walk_mut(step, &mut |statement| {
        if let Statement::Thread { op: ThreadOp::OwnCopy(pointer), result } = statement {
            *statement = Statement::set(*result, pointer.take());
        }
        if let Statement::Thread { op: ThreadOp::OwnSlot(slots), result } = statement {
            let mut place = Place::pointee(slots.take()).field(0);
            if let Type::Array { len, .. } = module.types[typing.place(&place)] {
                lengths.push(len);
            }
            place.path.push(Projection::Element(Expr::local(slot)));
            *statement = Statement::set(*result, Expr::Address(place));
        }
    });
    let most = lengths.into_iter().min()?;
    let next = Expr::binary(BinaryOp::Add, Expr::local(taken), Expr::Literal(Scalar::U64, 1));
    step.splice(..0, [Statement::set(slot, Expr::local(taken)), Statement::set(taken, next)]);
    Some((Statement::set(taken, Expr::Literal(Scalar::U64, 0)), most))
}
