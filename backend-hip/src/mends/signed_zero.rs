//! Keeps the signs of zeros.
//!
//! When it selects instructions, LLVM takes `0.0 - x` for `-x` if another operation on floats uses it.
//! It also makes such differences of other sums with zero. Only the optimised module shows which sums
//! have a zero, so there it is hidden in a scalar register.

use super::hidden;

const SUMS: [&str; 3] = [" = fadd ", " = fsub ", " @llvm.fma."];
const ZERO: &str = " 0.000000e+00";

pub(super) fn mend(instruction: &str, own: &str) -> Option<String> {
    let is_sum =
        instruction.trim_start().starts_with('%') && SUMS.iter().any(|it| instruction.contains(it));
    let zero = is_sum.then(|| zero_in(instruction))??;
    let hidden = hidden(&type_in(instruction)?, zero.trim_start());
    Some(format!("{own} = {hidden}\n{}", instruction.replace(zero, &format!(" {own}"))))
}

/// A constant operand that is zero or has a lane that is, with the space before it.
fn zero_in(instruction: &str) -> Option<&str> {
    let starts = [" <float ", " <double "].into_iter().flat_map(|it| instruction.match_indices(it));
    let mut vectors = starts.filter_map(|(at, _)| instruction[at..].split_inclusive('>').next());
    let whole = [" zeroinitializer", ZERO].into_iter().find(|it| instruction.contains(it));
    vectors.find(|it| it.contains(ZERO)).or(whole)
}

/// The first type of floats that it names.
fn type_in(instruction: &str) -> Option<String> {
    let words = Vec::from_iter(instruction.split([' ', '<', '>']));
    let at = words.iter().position(|word| matches!(*word, "float" | "double"))?;
    Some(match words[..at] {
        [.., lanes, "x"] => format!("<{lanes} x {}>", words[at]),
        _ => words[at].to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use crate::mends::mended;

    #[test]
    fn a_sum_has_its_zero_hidden_and_a_product_has_not() {
        let kept = "%a = fmul float %x, 0.000000e+00\n%b = fadd float %x, -0.000000e+00\n";
        assert_eq!(mended(kept), kept);
        for (ty, zero) in [
            ("double", "0.000000e+00"),
            ("<2 x float>", "zeroinitializer"),
            ("<2 x double>", "<double 1.000000e+00, double 0.000000e+00>"),
        ] {
            let expected = format!(
                "%rs.0 = call {ty} asm \"\", \"=s,0\"({ty} {zero})\n%a = fsub {ty} %rs.0, %x\n"
            );
            assert_eq!(mended(&format!("%a = fsub {ty} {zero}, %x")), expected);
        }
    }
}
