use crate::Location;

const INDENT: &str = "    ";
/// More would make the text grow with the square of its depth.
const MAX_INDENTS: usize = 20;

/// Lines of source, each with the Rust line that it came from.
#[derive(Default)]
pub(super) struct Text(Vec<Line>);

struct Line {
    depth: usize,
    code: String,
    origin: Option<Location>,
}

impl Text {
    /// Adds the lines of `code`, of which an empty string has none.
    pub fn add(&mut self, code: impl AsRef<str>) {
        let line = |code: &str| Line { depth: 0, code: code.to_owned(), origin: None };
        self.0.extend(code.as_ref().lines().map(line));
    }

    pub fn of(code: impl AsRef<str>) -> Self {
        let mut text = Self::default();
        text.add(code);
        text
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Appends a text that is not empty, after a blank line.
    pub fn paragraph(&mut self, other: Self) {
        if !self.0.is_empty() && !other.0.is_empty() {
            self.add("\n");
        }
        self.append(other);
    }

    pub fn indented(&mut self, inner: Self) {
        self.0.extend(inner.0.into_iter().map(|line| Line { depth: line.depth + 1, ..line }));
    }

    /// Adds `head { inner }`.
    pub fn block(&mut self, head: &str, inner: Self) {
        self.add(format!("{head} {{").trim_start());
        self.indented(inner);
        self.add("}");
    }

    /// Gives an origin to the lines that have none.
    pub fn at(mut self, origin: Location) -> Self {
        self.0.iter_mut().for_each(|line| line.origin = line.origin.or(Some(origin)));
        self
    }

    pub fn finish(self) -> (String, Vec<Option<Location>>) {
        let indent = |line: &Line| {
            INDENT.repeat(if line.code.is_empty() { 0 } else { line.depth.min(MAX_INDENTS) })
        };
        let text = self.0.iter().map(|line| indent(line) + &line.code + "\n").collect();
        (text, self.0.iter().map(|line| line.origin).collect())
    }
}

/// A comment that ends with its line, whatever the text holds.
pub(super) fn comment(text: &str) -> String {
    // A backslash would continue the line, and so would the trigraph `??/`.
    let harmless = |c: char| if c == ' ' || (c.is_ascii_graphic() && c != '\\') { c } else { '_' };
    format!("// {}", text.chars().map(harmless).collect::<String>().replace("??/", "?? /"))
}

/// Leaves out the folders, which depend on where the crate was built.
pub(super) fn short(location: Location) -> String {
    format!("{}:{}", location.file.rsplit(['/', '\\']).next().unwrap_or_default(), location.line)
}
