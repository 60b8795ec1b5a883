//! Keeps the ones of a 64-bit `or`.
//!
//! LLVM splits it after it has selected instructions, and then takes `x | -1` in one half for `x`.
//! So it becomes a choice of bits, between hidden ones and the second operand.

pub(crate) fn without_wide_ors(module: &str) -> String {
    let mut mended = String::new();
    for (number, line) in module.lines().enumerate() {
        mended += &as_choice(line, &format!("%rs.or{number}")).unwrap_or(format!("{line}\n"));
    }
    mended
}

/// With a constant operand it is split early, and rightly.
fn as_choice(line: &str, own: &str) -> Option<String> {
    let forms = [" = or i64 ", " = or disjoint i64 "];
    let (result, operands) = forms.iter().find_map(|it| line.split_once(it))?;
    let mut operands = operands.split(", ").filter(|it| it.starts_with('%'));
    let (a, b) = (operands.next()?, operands.next()?);
    Some(format!(
        "{own}.ones = call i64 asm \"\", \"=s,0\"(i64 -1)\n\
         {own}.unset = xor i64 {own}.ones, {b}\n\
         {own}.added = and i64 {a}, {own}.unset\n\
         {result} = xor i64 {own}.added, {b}\n"
    ))
}
