//! Prints constants as Rust.

use crate::big::Big;

const WIDTH: usize = 100;

/// The text of the generated file so far.
pub(super) struct Listing(pub String);

impl Listing {
    pub fn constant(&mut self, name: &str, meaning: &str, kind: &str, value: &str) {
        self.0 += &format!("\n/// {meaning}\npub const {name}: {kind} = {value};\n");
    }

    pub fn array(&mut self, name: &str, meaning: &str, element: &str, values: &[String]) {
        self.constant(
            name,
            meaning,
            &format!("[{element}; {}]", values.len()),
            &wrapped(values, 0),
        );
    }

    pub fn number(&mut self, name: &str, meaning: &str, value: f64) {
        self.constant(name, meaning, "f64", &format!("{value:?}"));
    }

    pub fn numbers(&mut self, name: &str, meaning: &str, values: &[f64]) {
        self.array(name, meaning, "f64", &literals(values));
    }

    pub fn wide(&mut self, name: &str, meaning: &str, value: &Big) {
        self.constant(name, meaning, "Wide", &wide_literal(value));
    }

    /// `NAME_HEAD`, short enough for its multiples to be exact, and `NAME_TAIL`.
    pub fn head_and_tail(&mut self, name: &str, symbol: &str, value: &Big, head_bits: u32) {
        let head = value.leading_bits(head_bits);
        let meaning =
            format!("{symbol} to {head_bits} bits, so that small multiples of it are exact.");
        self.number(&format!("{name}_HEAD"), &meaning, head);
        self.number(
            &format!("{name}_TAIL"),
            &format!("The rest of {symbol}."),
            (value - head).to_f64(),
        );
    }
}

pub(super) fn literals(values: &[f64]) -> Vec<String> {
    values.iter().map(|value| format!("{value:?}")).collect()
}

pub(super) fn wide_literal(value: &Big) -> String {
    let high = value.to_f64();
    format!("Wide {{ high: {high:?}, low: {:?} }}", (value - high).to_f64())
}

/// An array expression whose closing bracket is indented by `indent` spaces.
pub(super) fn wrapped(values: &[String], indent: usize) -> String {
    if values.is_empty() {
        return "[]".to_owned();
    }
    let margin = " ".repeat(indent);
    let mut lines: Vec<String> = Vec::new();
    for value in values {
        match lines.last_mut() {
            Some(line) if line.len() + value.len() + 2 <= WIDTH => *line += &format!(" {value},"),
            _ => lines.push(format!("{margin}    {value},")),
        }
    }
    format!("[\n{}\n{margin}]", lines.join("\n"))
}
