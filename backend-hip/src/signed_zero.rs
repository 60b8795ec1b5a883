//! Keeps the sign of `0.0 - 0.0`.
//!
//! When it selects instructions, LLVM takes `0.0 - x` for `-x` if another operation on floats uses it.
//! It also makes such differences of other sums with zero. Only the optimised module shows which sums
//! have a zero, so there each gets a fence, which is no instruction.

use std::collections::BTreeSet;

const SUMS: [&str; 3] = ["fadd ", "fsub ", "@llvm.fma."];
const ZEROS: [&str; 2] = [" 0.000000e+00", " zeroinitializer"];

pub(crate) fn with_signs_of_zero(module: &str) -> String {
    let (mut fenced, mut declarations) = (String::new(), BTreeSet::new());
    for (number, line) in module.lines().enumerate() {
        fenced += &match sum_with_zero(line) {
            None => format!("{line}\n"),
            Some((result, sum, (ty, suffix))) => {
                let fence = format!("{ty} @llvm.arithmetic.fence.{suffix}");
                declarations.insert(format!("declare {fence}({ty})\n"));
                format!("%rs.sum{number} = {sum}\n{result} = call {fence}({ty} %rs.sum{number})\n")
            }
        };
    }
    fenced.extend(declarations);
    fenced
}

/// The name of its result, the instruction, and its type.
fn sum_with_zero(line: &str) -> Option<(&str, &str, (String, String))> {
    let (result, sum) = line.trim_start().split_once(" = ")?;
    let has = |parts: &[&str]| parts.iter().any(|part| sum.contains(part));
    let is_sum = result.starts_with('%') && has(&SUMS) && !sum.contains("atomicrmw");
    (is_sum && has(&ZEROS)).then(|| Some((result, sum, type_in(sum)?)))?
}

/// The first type of floats, as an instruction and as the name of an intrinsic spell it.
fn type_in(instruction: &str) -> Option<(String, String)> {
    let words = Vec::from_iter(instruction.split([' ', '<', '>']));
    let at = words.iter().position(|word| matches!(*word, "float" | "double"))?;
    let (scalar, suffix) = (words[at], if words[at] == "float" { "f32" } else { "f64" });
    Some(match words[..at] {
        [.., lanes, "x"] => (format!("<{lanes} x {scalar}>"), format!("v{lanes}{suffix}")),
        _ => (scalar.to_owned(), suffix.to_owned()),
    })
}
