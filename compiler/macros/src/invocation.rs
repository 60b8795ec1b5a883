//! What the command line of rustc, in whose process a macro runs, says of the crate being built.

use std::path::PathBuf;
use std::sync::LazyLock;

pub static INVOCATION: LazyLock<Invocation> = LazyLock::new(|| {
    let given = std::env::args_os().map(|argument| argument.to_string_lossy().into_owned());
    Invocation::parse(given.flat_map(|argument| {
        match argument.strip_prefix('@').and_then(|file| std::fs::read_to_string(file).ok()) {
            Some(lines) => lines.lines().map(String::from).collect(),
            None => vec![argument],
        }
    }))
});

pub struct Invocation {
    /// Stable Rust has no `cfg` for it.
    pub checks_overflow: bool,
    pub optimises: bool,
    pub has_debug_assertions: bool,
    /// The file that holds the crate's root module.
    pub root: Option<PathBuf>,
    /// There is none if an editor runs the macro.
    pub name: Option<String>,
    /// The names of the crates that it depends on.
    pub dependencies: Vec<String>,
}

impl Invocation {
    fn parse(mut arguments: impl Iterator<Item = String>) -> Self {
        let (mut overflow_checks, mut debug_assertions, mut optimises) = (None, None, false);
        let (mut root, mut dependencies) =
            (None, Vec::from(["core", "std", "alloc"].map(String::from)));
        let mut name = None;
        while let Some(argument) = arguments.next() {
            let option = match argument.as_str() {
                "-C" | "--codegen" => arguments.next().unwrap_or_default(),
                "--crate-name" => {
                    name = arguments.next();
                    continue;
                }
                "--extern" => {
                    let given = arguments.next().unwrap_or_default();
                    dependencies.extend(given.split('=').next().map(String::from));
                    continue;
                }
                "-O" => "opt-level=3".into(),
                other => match other.strip_prefix("-C").or(other.strip_prefix("--codegen=")) {
                    Some(option) => option.into(),
                    None => {
                        root = root.or(other.ends_with(".rs").then(|| other.into()));
                        continue;
                    }
                },
            };
            let (name, value) = option.split_once('=').unwrap_or((&option, "on"));
            let is_on = matches!(value, "y" | "yes" | "on" | "true");
            match name.replace('_', "-").as_str() {
                "overflow-checks" => overflow_checks = Some(is_on),
                "debug-assertions" => debug_assertions = Some(is_on),
                "opt-level" => optimises = value != "0",
                _ => {}
            }
        }
        let has_debug_assertions = debug_assertions.unwrap_or(!optimises);
        Self {
            checks_overflow: overflow_checks.unwrap_or(has_debug_assertions),
            optimises,
            has_debug_assertions,
            root,
            name,
            dependencies,
        }
    }
}

#[test]
fn overflow_checks_follow_debug_assertions_and_those_the_optimiser() {
    let checks = |line: &str| Invocation::parse(line.split(' ').map(String::from)).checks_overflow;
    assert!(checks("rustc a.rs"));
    assert!(!checks("rustc -O a.rs") && !checks("rustc -C opt-level=s"));
    assert!(checks("rustc -C opt-level=2 -C debug-assertions=on"));
    assert!(checks("rustc -O -Coverflow_checks") && checks("rustc -O --codegen=overflow-checks=y"));
    assert!(!checks("rustc -C overflow-checks=on --codegen overflow-checks=off"));
}
