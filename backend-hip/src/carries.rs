//! Keeps the overflow of `sum + carry`.
//!
//! When it selects instructions, LLVM adds both terms of `sum` and the carry in one, whose overflow is
//! that of all three. So a flag that is widened for such an addition is hidden.

const WIDENS_A_FLAG: &str = " = zext i1 ";
const TELLS_OVERFLOW: &str = ".with.overflow.i32(";

pub(crate) fn with_carries_apart(module: &str) -> String {
    let (mut mended, mut flags) = (String::new(), Vec::new());
    for (number, line) in module.lines().enumerate() {
        if line.trim_start().starts_with("define ") {
            flags.clear();
        }
        flags.extend(line.split_once(WIDENS_A_FLAG).map(|(name, _)| name.trim()));
        let operands = line.split_once(TELLS_OVERFLOW).map_or("", |(_, operands)| operands);
        let flag = operands.split([' ', ',', ')']).find(|word| flags.contains(word));
        mended += &match flag {
            None => format!("{line}\n"),
            Some(flag) => {
                let (zero, carry) = (format!("%rs.nought{number}"), format!("%rs.carry{number}"));
                let line = [',', ')'].iter().fold(line.to_owned(), |line, end| {
                    line.replace(&format!("{flag}{end}"), &format!("{carry}{end}"))
                });
                format!(
                    "{zero} = call i32 asm \"\", \"=s,0\"(i32 0)\n{carry} = xor i32 {flag}, {zero}\n{line}\n"
                )
            }
        };
    }
    mended
}
