//! Keeps the ones of a 64-bit `or`.
//!
//! LLVM splits it after it has selected instructions, and then takes `x | -1` in one half for `x`.
//! If the halves are apart before that, it simplifies them rightly.

pub(crate) fn with_halves_apart(module: &str) -> String {
    let mut mended = String::new();
    for (number, line) in module.lines().enumerate() {
        mended += &in_halves(line, &format!("%rs.or{number}")).unwrap_or(format!("{line}\n"));
    }
    mended
}

/// A constant operand needs no help.
fn in_halves(line: &str, own: &str) -> Option<String> {
    let forms = [" = or i64 ", " = or disjoint i64 "];
    let (result, operands) = forms.iter().find_map(|it| line.split_once(it))?;
    let mut operands = operands.split(", ").filter(|it| it.starts_with('%'));
    let (a, b) = (operands.next()?, operands.next()?);
    let half = |at: u32| {
        format!(
            "{own}.a{at} = extractelement <2 x i32> {own}.a, i32 {at}\n\
             {own}.b{at} = extractelement <2 x i32> {own}.b, i32 {at}\n\
             {own}.half{at} = or i32 {own}.a{at}, {own}.b{at}\n"
        )
    };
    Some(format!(
        "{own}.a = bitcast i64 {a} to <2 x i32>\n\
         {own}.b = bitcast i64 {b} to <2 x i32>\n\
         {}{}\
         {own}.low = insertelement <2 x i32> poison, i32 {own}.half0, i32 0\n\
         {own}.both = insertelement <2 x i32> {own}.low, i32 {own}.half1, i32 1\n\
         {result} = bitcast <2 x i32> {own}.both to i64\n",
        half(0),
        half(1),
    ))
}
