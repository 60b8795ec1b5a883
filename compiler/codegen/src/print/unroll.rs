//! Finds the short loops to unroll. PoCL unrolls none unless asked, and then neither keeps a small
//! array in registers nor vectorises the loop around it. NVRTC and hiprtc stop short of
//! the loops over a tile, whose reads of shared memory then stay single.

use super::file::File;
use crate::ir::{BinaryOp, Expr, Statement, Type, Typing, size, walk};

const MOST_ROUNDS: u64 = 16;
/// In statements and expression nodes, once unrolled.
const LONGEST_ON_A_PROCESSOR: usize = 2500;
const LONGEST: usize = 12_000;
/// In bytes, far more than registers hold.
const MOST_COPIED: u64 = 4096;

/// Whether the loop at `position` copies so many arrays or structs that it must not be unrolled. NVRTC
/// takes each copy for one instruction, and then needs many minutes for `[[x; 32]; 512]`.
pub(super) fn is_barred(typing: Typing<'_>, block: &[Statement], position: usize) -> bool {
    let Statement::Loop(_, body) = &block[position] else { return false };
    rounds(&block[..position], body).is_some_and(|rounds| {
        let mut copied = 0;
        walk(body, &mut |statement| {
            if let Statement::Assign(place, _) = statement
                && let ty = typing.place(place)
                && matches!(typing.types[ty], Type::Array { .. } | Type::Struct { .. })
                && !place.path.is_empty()
            {
                copied += typing.types.layout(ty).size as u64;
            }
        });
        rounds.saturating_mul(copied) > MOST_COPIED
    })
}

/// Whether the statement at `position` is such a loop. The answer is only ever a hint.
pub(super) fn is_wanted(file: &File<'_>, block: &[Statement], position: usize) -> bool {
    let longest = match (file.is_serial, file.dialect.unrolls) {
        (true, _) => LONGEST_ON_A_PROCESSOR,
        (false, true) => LONGEST,
        (false, false) => return false,
    };
    matches!(block[position], Statement::Loop(..))
        && unrolled_size(block, position).is_some_and(|size| size <= longest)
}

/// Whether the loop at `position` has a round for each `f32` in 512 bits.
pub(super) fn fills_a_wide_vector(block: &[Statement], position: usize) -> bool {
    matches!(&block[position], Statement::Loop(_, body) if rounds(&block[..position], body) >= Some(16))
}

/// `None` if it holds a call, or a loop that stays.
fn unrolled_size(block: &[Statement], position: usize) -> Option<usize> {
    let statement = &block[position];
    let copies = match statement {
        Statement::Loop(_, body) => {
            rounds(&block[..position], body).filter(|&rounds| rounds <= MOST_ROUNDS)? as usize
        }
        Statement::Call { .. } | Statement::Steps { .. } => return None,
        _ if statement.blocks().is_empty() => return Some(size(&block[position..=position])),
        _ => 1,
    };
    let inner = statement
        .blocks()
        .into_iter()
        .flat_map(|inner| (0..inner.len()).map(|position| unrolled_size(inner, position)));
    inner.sum::<Option<usize>>()?.checked_mul(copies).filter(|&size| size <= LONGEST)
}

/// Of a loop that counts up by one, from one literal to another.
fn rounds(before: &[Statement], body: &[Statement]) -> Option<u64> {
    let [Statement::If { condition, then, .. }, .., Statement::Assign(counter, next)] = body else {
        return None;
    };
    let is_counter = |expr: &Expr| matches!(expr, Expr::Read(place) if place == counter);
    let local = counter.as_local()?;
    let latest = before.iter().rfind(|it| it.any(&|inner| inner.target() == Some(local)))?;
    match (latest, condition, &then[..], next) {
        (
            Statement::Assign(_, Expr::Literal(_, start)),
            Expr::Binary(BinaryOp::GreaterEqual, tested, end),
            [Statement::Break(_)],
            Expr::Binary(BinaryOp::Add, advanced, step),
        ) if is_counter(tested) && is_counter(advanced) => {
            let (&Expr::Literal(_, end), Expr::Literal(_, 1)) = (&**end, &**step) else {
                return None;
            };
            end.checked_sub(*start)
        }
        _ => None,
    }
}
