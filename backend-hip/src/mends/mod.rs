//! Rewrites the instructions of an optimised module that LLVM would go on to select wrongly.

mod carries;
mod signed_zero;
mod wide_or;

/// The module is LLVM's text, with one instruction to a line.
pub(crate) fn mended(module: &str) -> String {
    let (mut text, mut flags) = (String::new(), Vec::new());
    for (number, line) in module.lines().enumerate() {
        if line.trim_start().starts_with("define ") {
            flags.clear();
        }
        flags.extend(carries::widened_flag(line));
        // The name, or the start of the names, of the values that a mend adds.
        let own = format!("%rs.{number}");
        let replacement = signed_zero::mend(line, &own)
            .or_else(|| carries::mend(line, &own, &flags))
            .or_else(|| wide_or::mend(line, &own));
        text.extend([replacement.as_deref().unwrap_or(line), "\n"]);
    }
    text
}

/// An instruction that gives the constant in a scalar register, which LLVM cannot see into.
fn hidden(ty: &str, constant: &str) -> String {
    format!("call {ty} asm \"\", \"=s,0\"({ty} {constant})")
}
