//! Keeps the ones of a 64-bit `or`.
//!
//! LLVM splits it after it has selected instructions, and then takes `x | -1` in one half for `x`.
//! So it becomes a choice of bits, between hidden ones and the second operand.

use super::hidden;

/// With a constant operand it is split early, and rightly.
pub(super) fn mend(instruction: &str, own: &str) -> Option<String> {
    let forms = [" = or i64 ", " = or disjoint i64 "];
    let (result, operands) = forms.iter().find_map(|it| instruction.split_once(it))?;
    let mut operands = operands.split(", ").filter(|it| it.starts_with('%'));
    let (a, b, ones) = (operands.next()?, operands.next()?, hidden("i64", "-1"));
    Some(format!(
        "{own}.ones = {ones}\n\
         {own}.unset = xor i64 {own}.ones, {b}\n\
         {own}.added = and i64 {a}, {own}.unset\n\
         {result} = xor i64 {own}.added, {b}"
    ))
}
