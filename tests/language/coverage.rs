//! No model of a method of `core` goes without a test that compares it with the native one.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

/// The files that hold no methods of `core`, and those whose methods are refused.
const NOT_OF_CORE: [&str; 4] = ["device.rs", "number.rs", "select.rs", "refused.rs"];

/// Models of `Wrapping` that a test can reach only by their symbols.
const OPERATORS: [(&str, &str); 3] =
    [(" >> ", "shr"), (" <<= ", "shl_assign"), (" >>= ", "shr_assign")];

fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| match fs::read_to_string(&path) {
        Ok(text) => vec![(path, text)],
        Err(_) => sources(&path),
    };
    paths.flat_map(read).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let code = text.lines().map(|line| line.split("//").next().unwrap_or_default());
    code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'))
}

#[test]
fn every_model_is_named_in_a_test() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let tests = sources(&here.join("tests/language"));
    let tests = Vec::from_iter(tests.into_iter().filter(|it| !it.0.ends_with(file!())));
    let mut tested: HashSet<_> = tests.iter().flat_map(|it| words(&it.1)).collect();
    let is_written =
        |symbol| tests.iter().any(|it| it.0.ends_with("wrappers.rs") && it.1.contains(symbol));
    tested.extend(OPERATORS.iter().filter(|(symbol, _)| is_written(symbol)).map(|(_, name)| name));
    let models = sources(&here.join("kernels-core/src/models"));
    let mut modelled = Vec::new();
    for (_, text) in models.iter().filter(|it| !NOT_OF_CORE.iter().any(|name| it.0.ends_with(name)))
    {
        // A block ends with a brace at the start of a line.
        let blocks = text.split("\n}").filter(|block| block.contains("#[model"));
        for words in blocks.map(|block| words(block).collect::<Vec<_>>()) {
            modelled.extend(words.windows(2).filter(|pair| pair[0] == "fn").map(|pair| pair[1]));
        }
    }
    assert!(modelled.len() > 300, "only {} models were found", modelled.len());
    modelled.retain(|name| !tested.contains(name));
    assert_eq!(modelled, [""; 0], "no test calls these");
}
