use super::format::quoted;
use crate::Location;

const INDENT: &str = "    ";
/// More would make the text grow with the square of its depth.
const MAX_INDENTS: usize = 20;

/// Lines of source, each with the Rust line that it came from.
#[derive(Default)]
pub(super) struct Text(Vec<Line>);

#[derive(Default)]
struct Line {
    depth: usize,
    code: String,
    origin: Option<Location>,
    /// Whether the code of its origin starts here.
    is_first: bool,
}

impl Text {
    /// Adds the lines of `code`, of which an empty string has none.
    pub fn add(&mut self, code: impl AsRef<str>) {
        let line = |code: &str| Line { code: code.to_owned(), ..Line::default() };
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
        let is_new_code = |line: &&mut Line| line.origin.is_none() && !line.code.starts_with("//");
        self.0.iter_mut().find(is_new_code).into_iter().for_each(|line| line.is_first = true);
        self.0.iter_mut().for_each(|line| line.origin = line.origin.or(Some(origin)));
        self
    }

    /// Puts a `#line` before the first line of each origin.
    pub fn with_line_marks(self) -> Self {
        let mut marked = Self::default();
        for line in self.0 {
            if let Some(origin) = line.origin.filter(|it| line.is_first && it.line > 0) {
                let code = format!("#line {} {}", origin.line, quoted(file_name(origin)));
                marked.0.push(Line { code, ..line });
            }
            marked.0.push(line);
        }
        marked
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

pub(super) fn short(location: Location) -> String {
    format!("{}:{}", file_name(location), location.line)
}

/// Leaves out the folders, which depend on where the crate was built.
fn file_name(location: Location) -> &'static str {
    location.file.rsplit(['/', '\\']).next().unwrap_or_default()
}
