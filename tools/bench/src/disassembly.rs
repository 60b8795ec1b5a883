//! Looks for vector instructions in the very code that the CPU backend runs.

use crate::kernels::triad;
use anyhow::{Context, Result, ensure};
use isokern::InstructionSet;
use isokern_backend_cpu::Entry;
use std::mem::MaybeUninit;
use std::process::Command;
use std::{env, io};

/// More than the triad takes.
const MAX_FUNCTION_BYTES: usize = 1 << 14;

/// A line about each instruction set, whether or not this processor has it.
pub fn check_triad() -> Result<Vec<String>> {
    let sets = [
        (InstructionSet::Baseline, "xmm"),
        (InstructionSet::Avx2, "ymm"),
        (InstructionSet::Avx512, "zmm"),
    ];
    let mut notes = Vec::new();
    for (set, register) in sets {
        let start = offset_in_program(Entry::of::<triad>().address(set))?;
        let mut objdump = Command::new("objdump");
        objdump.args(["--disassemble", "--no-show-raw-insn"]).arg(env::current_exe()?);
        objdump.arg(format!("--start-address={start}"));
        objdump.arg(format!("--stop-address={}", start + MAX_FUNCTION_BYTES));
        let listing = match objdump.output() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(vec!["Skipped the disassembly: objdump is not installed".to_owned()]);
            }
            output => String::from_utf8(output?.stdout)?,
        };
        let count = packed_arithmetic(&listing, register);
        ensure!(count > 0, "the triad for {set} has no packed arithmetic on {register} registers");
        notes.push(format!(
            "triad, {set}: {count} packed additions and multiplications on {register}"
        ));
    }
    Ok(notes)
}

fn offset_in_program(function: *const ()) -> Result<usize> {
    let mut info = MaybeUninit::uninit();
    // SAFETY: the call only looks the address up, and fills `info` unless it returns 0.
    let info = unsafe {
        (libc::dladdr(function.cast(), info.as_mut_ptr()) != 0).then(|| info.assume_init())
    };
    Ok(function.addr() - info.context("cannot find this program in memory")?.dli_fbase.addr())
}

/// Counts within the listing's first function.
fn packed_arithmetic(listing: &str, register: &str) -> usize {
    let body = listing
        .lines()
        .skip_while(|line| !line.ends_with(">:"))
        .take_while(|line| !line.is_empty());
    body.filter(|line| {
        (line.contains("addps") || line.contains("mulps")) && line.contains(register)
    })
    .count()
}

#[cfg(test)]
mod tests {
    #[test]
    fn scalar_and_narrow_instructions_and_other_functions_do_not_count() {
        let listing = "Disassembly of section .text:\n\n10 <a>:\n 10: vmulss %xmm0,%xmm1\n \
                       14: vaddps %ymm0,%ymm1\n 18: vaddps %xmm0,%xmm1\n\n20 <b>:\n 20: vmulps %ymm0\n";
        assert_eq!(super::packed_arithmetic(listing, "ymm"), 1);
        assert_eq!(super::packed_arithmetic(listing, "zmm"), 0);
    }
}
