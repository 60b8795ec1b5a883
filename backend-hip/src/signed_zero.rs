//! Keeps the sign of `0.0 - 0.0`.
//!
//! When it selects instructions, LLVM takes `0.0 - x` for `-x` if another operation on floats uses it.
//! It also makes such differences of other sums with zero. Only the optimised module shows which sums
//! have a zero, so there it is hidden in a scalar register.

const SUMS: [&str; 3] = [" = fadd ", " = fsub ", " @llvm.fma."];
const ZERO: &str = " 0.000000e+00";

pub(crate) fn with_signs_of_zero(module: &str) -> String {
    let mut mended = String::new();
    for (number, line) in module.lines().enumerate() {
        let is_sum = line.trim_start().starts_with('%') && SUMS.iter().any(|it| line.contains(it));
        mended += &match is_sum.then(|| type_in(line).zip(zero_in(line))).flatten() {
            None => format!("{line}\n"),
            Some((ty, zero)) => {
                let name = format!(" %rs.zero{number}");
                let line = line.replace(zero, &name);
                format!("{name} = call {ty} asm \"\", \"=s,0\"({ty}{zero})\n{line}\n")
            }
        };
    }
    mended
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
    use super::with_signs_of_zero;

    #[test]
    fn only_the_zeros_of_sums_are_hidden() {
        let kept = "%a = fmul float %x, 0.000000e+00\n%b = fadd float %x, -0.000000e+00\n";
        assert_eq!(with_signs_of_zero(kept), kept);
        for (ty, zero) in [
            ("double", "0.000000e+00"),
            ("<2 x float>", "zeroinitializer"),
            ("<2 x double>", "<double 1.000000e+00, double 0.000000e+00>"),
        ] {
            let expected = format!(
                " %rs.zero0 = call {ty} asm \"\", \"=s,0\"({ty} {zero})\n%a = fsub {ty} %rs.zero0, %x\n"
            );
            assert_eq!(with_signs_of_zero(&format!("%a = fsub {ty} {zero}, %x")), expected);
        }
    }
}
