//! Keeps the signs of zeros.
//!
//! When it selects instructions, LLVM takes `0.0 - x` for `-x` if another operation on floats uses it.
//! It also makes such differences of other sums with zero, and takes `x < 0.0 ? x : 0.0` for a minimum,
//! which prefers `-0.0`. Only the optimised module shows which sums and orders have a zero, so there it
//! is hidden in a scalar register.

const SUMS: [&str; 3] = [" = fadd ", " = fsub ", " @llvm.fma."];
const ORDERS: [&str; 4] = [" fcmp ol", " fcmp og", " fcmp ul", " fcmp ug"];
const ZERO: &str = " 0.000000e+00";
const NEGATIVE_ZERO: &str = " -0.000000e+00";

pub(crate) fn with_signs_of_zero(module: &str) -> String {
    let mut mended = String::new();
    for (number, line) in module.lines().enumerate() {
        let is_one_of = |kinds: &[&str]| {
            line.trim_start().starts_with('%') && kinds.iter().any(|it| line.contains(it))
        };
        let zero = if is_one_of(&ORDERS) {
            zero_in(line, ZERO).or(zero_in(line, NEGATIVE_ZERO))
        } else {
            is_one_of(&SUMS).then(|| zero_in(line, ZERO)).flatten()
        };
        mended += &match zero.and_then(|zero| Some((type_in(line)?, zero))) {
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
fn zero_in<'a>(instruction: &'a str, zero: &'a str) -> Option<&'a str> {
    let starts = [" <float ", " <double "].into_iter().flat_map(|it| instruction.match_indices(it));
    let mut vectors = starts.filter_map(|(at, _)| instruction[at..].split_inclusive('>').next());
    let whole = [" zeroinitializer", zero].into_iter().find(|it| instruction.contains(it));
    vectors.find(|it| it.contains(zero)).or(whole)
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
    fn a_sum_has_its_zero_hidden_and_a_product_has_not() {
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
