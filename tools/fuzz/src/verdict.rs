use crate::program::Genre;
use std::mem::discriminant;

/// What became of one program. All but the first hold a report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Agreed,
    Differed(String),
    RefusedByRustc(String),
    RefusedByGenerator(String),
    /// A compiler or the batch crashed, or failed in a way that no user's code may cause.
    Broke(String),
    /// Not even its twin compiles: the grammar is wrong, or shrinking went too far.
    Invalid(String),
}

impl Verdict {
    /// The report, if a program of that genre may not end so.
    pub fn fault(&self, genre: Genre) -> Option<&str> {
        match self {
            Self::Agreed => None,
            Self::RefusedByRustc(_) | Self::RefusedByGenerator(_) if genre.may_be_refused() => None,
            _ => Some(self.parts().1),
        }
    }

    /// Whether a simpler program still shows the fault of `original`.
    pub fn is_like(&self, original: &Self) -> bool {
        match (self, original) {
            (Self::RefusedByRustc(a), Self::RefusedByRustc(b))
            | (Self::Invalid(a), Self::Invalid(b)) => a.lines().next() == b.lines().next(),
            _ => discriminant(self) == discriminant(original),
        }
    }

    /// Its name and its report.
    pub fn parts(&self) -> (&'static str, &str) {
        match self {
            Self::Agreed => ("agrees", ""),
            Self::Differed(report) => ("differs from rustc", report),
            Self::RefusedByRustc(report) => ("is refused by rustc", report),
            Self::RefusedByGenerator(report) => ("is refused by the generator", report),
            Self::Broke(report) => ("breaks a tool", report),
            Self::Invalid(report) => ("is not valid Rust", report),
        }
    }

    /// The line by which a batch tells it.
    pub fn line(&self, program: usize) -> String {
        let (name, report) = self.parts();
        format!("{program}\t{name}\t{}", report.replace('\n', "\t"))
    }

    pub fn parse(line: &str) -> Option<(usize, Self)> {
        let (program, rest) = line.split_once('\t')?;
        let (name, report) = rest.split_once('\t')?;
        let told = [|_| Self::Agreed, Self::Differed, Self::RefusedByGenerator, Self::Broke];
        let mut verdicts = told.into_iter().map(|make| make(report.replace('\t', "\n")));
        Some((program.parse().ok()?, verdicts.find(|it| it.parts().0 == name)?))
    }
}
