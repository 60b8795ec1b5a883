//! Keeps the overflow of `sum + carry`.
//!
//! When it selects instructions, LLVM adds both terms of `sum` and the carry in one, whose overflow is
//! that of all three. So a flag that is widened for such an addition is hidden.

use super::hidden;

/// The value that an instruction makes of a flag.
pub(super) fn widened_flag(instruction: &str) -> Option<&str> {
    Some(instruction.split_once(" = zext i1 ")?.0.trim())
}

pub(super) fn mend(instruction: &str, own: &str, flags: &[&str]) -> Option<String> {
    let (_, operands) = instruction.split_once(".with.overflow.i32(")?;
    let flag = operands.split([' ', ',', ')']).find(|word| flags.contains(word))?;
    let instruction = [',', ')'].iter().fold(instruction.to_owned(), |text, end| {
        text.replace(&format!("{flag}{end}"), &format!("{own}{end}"))
    });
    let zero = hidden("i32", "0");
    Some(format!("{own}.zero = {zero}\n{own} = xor i32 {flag}, {own}.zero\n{instruction}"))
}
