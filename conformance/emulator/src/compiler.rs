use isokern_runtime::{Failure, Source, Target};
use std::path::Path;
use std::process::{Command, Output};
use std::sync::OnceLock;
use std::{env, fs, io};

const COMMON: &[&str] = &[
    "-std=c++17",
    "-shared",
    "-fPIC",
    "-pipe",
    "-w",
    "-fvisibility=hidden",
    "-fno-builtin",
    "-fno-exceptions",
    "-fno-asynchronous-unwind-tables",
    "-fno-math-errno",
    "-fsanitize=signed-integer-overflow,shift,integer-divide-by-zero,float-cast-overflow",
    "-fno-sanitize-recover=all",
    // The shim has the sanitizer's handlers.
    "-nodefaultlibs",
    "-lm",
    "-lc",
];
const EXACT: &[&str] = &["-O1", "-ffp-contract=off"];
/// GCC fuses only from `-O2` on, and only if it may use the processor's instruction.
const FAST: &[&str] = &["-O2", "-ffp-contract=fast", "-march=native"];

/// The first line of what the C++ compiler says of itself, or why there is none.
///
/// The compiler is `$CXX`, or `c++`.
pub fn compiler_version() -> Result<String, Failure> {
    static VERSION: OnceLock<Result<String, Failure>> = OnceLock::new();
    let ask = || {
        let output = run(compiler().arg("--version"))?;
        let text = String::from_utf8_lossy(&output.stdout);
        let line = text.lines().next().filter(|_| output.status.success());
        line.map(str::to_owned).ok_or_else(|| unavailable("it does not tell its version"))
    };
    VERSION.get_or_init(ask).clone()
}

/// Builds a shared library at `library`, with its source beside it.
pub(crate) fn compile(source: Source<'_>, target: Target, library: &Path) -> Result<(), Failure> {
    if source.text.contains('\0') {
        return Err(Failure::compile("the source has a NUL character"));
    }
    let file = library.with_extension("cpp");
    fs::write(&file, translation_unit(source, target)).map_err(cannot_write)?;
    let arithmetic = if source.fast_math { FAST } else { EXACT };
    let output = run(compiler().arg(&file).args(arithmetic).args(COMMON).arg("-o").arg(library))?;
    if !output.status.success() {
        return Err(Failure::compile(String::from_utf8_lossy(&output.stderr)));
    }
    Ok(())
}

fn translation_unit(source: Source<'_>, target: Target) -> String {
    let dialect = match target {
        Target::Hip => include_str!("../shim/hip.hpp"),
        _ => include_str!("../shim/cuda.hpp"),
    };
    [
        include_str!("../shim/threads.hpp"),
        include_str!("../shim/builtins.hpp"),
        dialect,
        "#line 1 \"kernel\"\n",
        source.text,
        "\n#define EMULATOR_ENTRY ",
        source.entry,
        "\n#line 1 \"entry.hpp\"\n",
        include_str!("../shim/entry.hpp"),
    ]
    .concat()
}

/// As in Make, the variable may hold a wrapper and flags too: `ccache g++`.
fn compiler() -> Command {
    let setting = env::var("CXX").unwrap_or_default();
    let mut words = setting.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or("c++"));
    command.args(words);
    command
}

fn run(command: &mut Command) -> Result<Output, Failure> {
    command.output().map_err(|error| unavailable(&error.to_string()))
}

fn unavailable(cause: &str) -> Failure {
    let reason = format!("cannot use the C++ compiler {:?}: {cause}", compiler().get_program());
    Failure::unavailable(reason, "install GCC 11 or later, or name your compiler in CXX")
}

pub(crate) fn cannot_write(error: io::Error) -> Failure {
    let reason = format!("cannot write in {}: {error}", env::temp_dir().display());
    Failure::unavailable(reason, "name a writable folder in TMPDIR")
}
