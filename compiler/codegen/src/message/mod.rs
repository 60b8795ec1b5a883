mod style;

pub(crate) use style::Style;

use crate::ir::Scalar;

/// The text of a failed check, with gaps for the values that the device sends.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Message {
    /// What comes before the first gap.
    start: String,
    gaps: Vec<Gap>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Gap {
    /// The placeholder, without its braces.
    written: String,
    scalar: Scalar,
    style: Style,
    /// The text up to the next gap.
    after: String,
}

impl Message {
    pub(crate) fn push_text(&mut self, text: &str) {
        self.gaps.last_mut().map_or(&mut self.start, |gap| &mut gap.after).push_str(text);
    }

    pub(crate) fn push_gap(&mut self, written: &str, scalar: Scalar, style: Style) {
        self.gaps.push(Gap { written: written.to_owned(), scalar, style, after: String::new() });
    }

    /// The text, given the bits of each value.
    pub fn with(&self, values: &[u64]) -> String {
        let gaps = self.gaps.iter().zip(values);
        gaps.fold(self.start.clone(), |text, (gap, &bits)| {
            text + &gap.style.apply(gap.scalar, bits) + &gap.after
        })
    }

    /// One line for where there are no values. It leaves out the clause that holds them, if any.
    pub(crate) fn summary(&self) -> String {
        let line = self.start.lines().next().unwrap_or_default();
        if self.gaps.is_empty() || line != self.start {
            return line.to_owned();
        }
        let whole = || {
            let gaps = self.gaps.iter().map(|gap| format!("{{{}}}{}", gap.written, gap.after));
            gaps.fold(self.start.clone(), |text, gap| text + &gap)
        };
        line.rsplit_once(": ").map_or_else(whole, |(clause, _)| clause.to_owned())
    }

    /// If `text` could be this message, how many of its bytes are left over. `core` adds to some of
    /// its own.
    pub(crate) fn excess_of(&self, text: &str) -> Option<usize> {
        let rest = text.strip_prefix(&self.start).filter(|_| !self.start.is_empty());
        let skip = |rest: Option<_>, gap: &Gap| Some(str::split_once(rest?, &gap.after)?.1);
        self.gaps.iter().fold(rest, skip).map(str::len)
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        Self { start: text.to_owned(), gaps: Vec::new() }
    }
}
