//! Makes a code object from bitcode, and repeats one of LLVM's passes on the way.
//!
//! To mask lanes, LLVM chains a function's branches, and lets a value that is alike for a whole wave
//! pass through choices whose other side is undefined. A pass then has to remove those choices, or the
//! value's register is reused while some lanes still need it. That pass runs once, though each choice
//! that it removes can show another to be of that kind.

use crate::action::{Action, perform};
use crate::mends::mended;
use isokern_runtime::Failure;

/// It rises whenever these steps make other code, so that no cache gives the old.
pub(crate) const REVISION: u32 = 4;

const PASS: &str = "amdgpu-rewrite-undef-for-phi";
/// Leaves out the optimiser, which has had its turn.
const UNCHANGED: &str = "-disable-llvm-passes";

pub(crate) fn code_object(
    bitcode: &[u8],
    architecture: &str,
    options: &[&str],
) -> Result<Vec<u8>, Failure> {
    let [stop, repeat, resume] =
        ["stop-after", "start-before", "start-after"].map(|it| format!("-{it}={PASS}"));
    let generate = |module: &[u8], part: &[&str]| {
        perform(Action::Generate, module, architecture, &[options, part].concat())
    };
    let once_more = ["-Xclang", UNCHANGED, "-mllvm", &repeat, "-mllvm", &stop];
    let choices = |module: &str| module.matches(" = phi ").count();
    let mut module = module_in(&generate(bitcode, &["-mllvm", &stop])?)?;
    loop {
        let next = module_in(&generate(module.as_bytes(), &once_more)?)?;
        if choices(&next) == choices(&module) {
            break;
        }
        module = next;
    }
    let object = generate(mended(&module).as_bytes(), &["-Xclang", UNCHANGED, "-mllvm", &resume])?;
    perform(Action::Link, &object, architecture, &[])
}

/// What LLVM writes where it stops is YAML, whose first document is the module.
fn module_in(stopped: &[u8]) -> Result<String, Failure> {
    let stopped = String::from_utf8_lossy(stopped);
    let module = stopped.strip_prefix("--- |\n").and_then(|rest| rest.split_once("\n...\n"));
    let missing = || Failure::compile(format!("ROCm's compiler did not stop after {PASS}"));
    Ok(module.ok_or_else(missing)?.0.to_owned())
}
