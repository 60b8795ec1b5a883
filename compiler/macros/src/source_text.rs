//! A source file as text, for the little that rustc hides from a macro.

use proc_macro2::Span;
use std::ops::Range;
use std::path::Path;

pub struct SourceText {
    pub text: String,
    /// The same bytes, with spaces for all comments and for what is inside quotes.
    pub code: Vec<u8>,
}

impl SourceText {
    pub fn read(path: &Path) -> Option<Self> {
        let text = std::fs::read_to_string(path).ok()?;
        Some(Self::new(text.trim_start_matches('\u{FEFF}').into()))
    }

    /// The text that holds a token, and its offset there.
    pub fn around(token: Span) -> Option<(Self, usize)> {
        let (start, written) = (token.start(), token.source_text()?);
        let (source, offset) = match Self::of_doctest(start.line, &written) {
            Some(found) => found,
            None => {
                let source = Self::read(&token.local_file()?)?;
                let offset = source.offset(start.line, start.column)?;
                (source, offset)
            }
        };
        source.text[offset..].starts_with(&written).then_some((source, offset))
    }

    /// rustdoc pipes an example to rustc, and tells it where that was taken from.
    fn of_doctest(line: usize, written: &str) -> Option<(Self, usize)> {
        let shift = std::env::var("UNSTABLE_RUSTDOC_TEST_LINE").ok()?.parse().ok()?;
        let file = std::fs::read_to_string(std::env::var_os("UNSTABLE_RUSTDOC_TEST_PATH")?).ok()?;
        let lines: Vec<_> = file
            .lines()
            .map(|line| {
                let marks = ["///", "//!", "# "].iter();
                marks.fold(line, |rest, mark| rest.trim_start().strip_prefix(mark).unwrap_or(rest))
            })
            .collect();
        let at = line.checked_add_signed(shift)?.checked_sub(1)?;
        let column =
            lines.get(at)?.find(written).filter(|&it| lines[at].rfind(written) == Some(it))?;
        let is_fence = |line: &&str| line.trim_start().starts_with("```");
        let first = lines[..at].iter().rposition(is_fence)? + 1;
        let before: usize = lines[first..at].iter().map(|line| line.len() + 1).sum();
        Some((Self::new(lines[first..].join("\n")), before + column))
    }

    pub fn new(text: String) -> Self {
        let (mut code, mut at) = (text.clone().into_bytes(), 0);
        while at < code.len() {
            let len = match code[at] {
                b'/' | b'"' | b'\'' => inert_len(&text, at),
                _ => 0,
            };
            code[at..at + len].fill(b' ');
            at += len.max(1);
        }
        Self { text, code }
    }

    /// The offset of a position, whose line counts from 1 and whose column counts characters.
    fn offset(&self, line: usize, column: usize) -> Option<usize> {
        let start = self.text.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum();
        Some(start + self.text[start..].char_indices().nth(column)?.0)
    }

    /// The offset of each use of a keyword.
    pub fn words(&self, word: &str) -> impl Iterator<Item = usize> {
        let is_outside = |at: usize| self.code.get(at).is_none_or(|&byte| !is_in_word(byte));
        self.text.match_indices(word).map(|(at, _)| at).filter(move |&at| {
            self.code[at] != b' ' && is_outside(at.wrapping_sub(1)) && is_outside(at + word.len())
        })
    }

    /// The word after any spaces at an offset, which may be empty, and the offset of what follows.
    pub fn word_at(&self, offset: usize) -> (&str, usize) {
        let skip_spaces = |at: usize| self.code.len() - self.code[at..].trim_ascii_start().len();
        let start = skip_spaces(offset);
        let end = start + self.code[start..].iter().take_while(|&&byte| is_in_word(byte)).count();
        let word = &self.text[start..end];
        (word.strip_prefix("r#").unwrap_or(word), skip_spaces(end))
    }

    /// The offset of the next of some signs.
    pub fn find(&self, offset: usize, signs: &[u8]) -> Option<usize> {
        Some(offset + self.code[offset..].iter().position(|byte| signs.contains(byte))?)
    }

    /// Where the visibility and qualifiers before a keyword start.
    pub fn start_of_item(&self, keyword: usize) -> usize {
        self.code[..keyword].iter().rposition(|byte| b";{}]".contains(byte)).map_or(0, |at| at + 1)
    }

    /// The offset after the generic parameters at an offset, if there are any.
    pub fn after_angle_brackets(&self, offset: usize) -> usize {
        let mut depth = 0;
        let last = (offset..self.code.len()).find(|&at| {
            depth += i32::from(self.code[at] == b'<');
            depth -= i32::from(self.code[at] == b'>' && self.code[at - 1] != b'-');
            depth <= 0
        });
        last.filter(|&last| last > offset).map_or(offset, |last| last + 1)
    }

    /// Counted from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        1 + self.text[..offset].matches('\n').count()
    }

    /// Whether the same brackets are open at both offsets.
    pub fn are_side_by_side(&self, a: usize, b: usize) -> bool {
        let between = self.code[a.min(b)..a.max(b)].iter();
        let depth = between
            .map(|&byte| nesting(byte))
            .try_fold(0, |depth, change| Some(depth + change).filter(|&depth| depth >= 0));
        depth == Some(0)
    }

    /// The innermost brackets of any kind that hold an offset, the brackets included.
    pub fn brackets_around(&self, offset: usize) -> Option<Range<usize>> {
        let mut depth = 0;
        let start = (0..offset).rev().find(|&at| {
            depth += nesting(self.code[at]);
            depth > 0
        })?;
        Some(start..self.end_of_brackets(start)?)
    }

    /// The offset after the bracket that closes the one at `start`.
    pub fn end_of_brackets(&self, start: usize) -> Option<usize> {
        let mut depth = 0;
        let last = (start..self.code.len()).find(|&at| {
            depth += nesting(self.code[at]);
            depth == 0
        });
        Some(last? + 1)
    }

    /// The text inside each attribute that stands right before an offset, the nearest first.
    pub fn attributes_before(&self, mut offset: usize) -> Vec<&str> {
        let mut attributes = Vec::new();
        while let Some(b']') = self.code[..offset].trim_ascii_end().last()
            && let Some(brackets) =
                self.brackets_around(self.code[..offset].trim_ascii_end().len() - 1)
            && let [before @ .., b'#'] = self.code[..brackets.start].trim_ascii_end()
        {
            attributes.push(&self.text[brackets.start + 1..brackets.end - 1]);
            offset = before.len();
        }
        attributes
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'#' | 0x80..)
}

fn nesting(byte: u8) -> i32 {
    match byte {
        b'(' | b'[' | b'{' => 1,
        b')' | b']' | b'}' => -1,
        _ => 0,
    }
}

/// The length of the comment, string or character that starts at an offset, or 0.
fn inert_len(text: &str, at: usize) -> usize {
    let (before, rest) = text.split_at(at);
    let until = |from: usize, end: &str| {
        rest.get(from..).and_then(|it| it.find(end)).map_or(rest.len(), |it| from + it + end.len())
    };
    let bytes = rest.as_bytes();
    match bytes {
        [b'/', b'/', ..] => until(2, "\n"),
        [b'/', b'*', ..] => {
            let (mut depth, mut len) = (1, 2);
            while depth > 0 && len < bytes.len() {
                let change = match bytes[len..] {
                    [b'/', b'*', ..] => 1,
                    [b'*', b'/', ..] => -1,
                    _ => 0,
                };
                depth += change;
                len += if change == 0 { 1 } else { 2 };
            }
            len
        }
        [b'"', ..] if before.trim_end_matches('#').ends_with('r') => {
            until(1, &format!("\"{}", &before[before.trim_end_matches('#').len()..]))
        }
        [b'"', ..] => {
            let mut len = 1;
            while len < bytes.len() && bytes[len] != b'"' {
                len += if bytes[len] == b'\\' { 2 } else { 1 };
            }
            bytes.len().min(len + 1)
        }
        [b'\'', b'\\', ..] => until(3, "'"),
        [b'\'', ..] if rest.chars().nth(2) == Some('\'') => {
            2 + rest[1..].chars().next().map_or(0, char::len_utf8)
        }
        _ => 0,
    }
}

#[test]
fn comments_and_literals_are_blank() {
    let text = r##"a /* ( /* ] */ " */ b "\")" c r#"")"# d '"' '\'' '(' &'e f // )"##;
    let code = String::from_utf8(SourceText::new(text.into()).code).unwrap();
    assert_eq!(code.split_whitespace().collect::<Vec<_>>(), ["a", "b", "c", "r#", "d", "&'e", "f"]);
}
