//! Answers what a kernel asks about its threads, as far as that is known when it is printed.

use super::Geometry;
use super::inline::replace_each;
use crate::PrintOptions;
use crate::ir::{Expr, Module, Scalar, Statement, ThreadOp};

/// A block of one thread gets all the answers that the CPU backend gives.
pub(super) fn answer(module: &mut Module, options: &PrintOptions, geometry: Geometry) {
    let &PrintOptions { serial, has_warps, .. } = options;
    let truth = |holds: bool| Expr::Literal(Scalar::Bool, holds.into());
    let number = |count: u32| Expr::Literal(Scalar::U32, count.into());
    let answer = |op: &ThreadOp| match op {
        ThreadOp::IsAlone => Some(truth(serial)),
        ThreadOp::HasWarps => Some(truth(has_warps && !serial)),
        ThreadOp::Index => serial.then(|| number(0)),
        ThreadOp::Count => geometry.block_size.map(number),
        ThreadOp::WarpSize => {
            geometry.block_size.filter(|_| serial || geometry.is_group).map(number)
        }
        ThreadOp::Shuffle { value, .. } => serial.then(|| value.clone()),
        ThreadOp::Ballot(vote) => serial.then(|| Expr::Cast(Scalar::U64, Box::new(vote.clone()))),
        ThreadOp::OwnSlot(_) | ThreadOp::OwnCopy(_) => None,
    };
    for id in module.functions.ids() {
        replace_each(&mut module.functions[id].body, &mut |statement| match &statement {
            Statement::Barrier { .. } if serial => Vec::new(),
            Statement::Thread { op, result } if let Some(answer) = answer(op) => {
                vec![Statement::set(*result, answer)]
            }
            _ => vec![statement],
        });
    }
}
