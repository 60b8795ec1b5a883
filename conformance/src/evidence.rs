use serde::Serialize;
use std::fmt;
use std::str::FromStr;

pub(crate) const BACKENDS: [&str; 4] = ["cpu", "opencl", "cuda", "hip"];

/// How much a result says about a backend, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Grade {
    Executed,
    Emulated,
    Compiled,
}

impl Grade {
    pub const ALL: [Self; 3] = [Self::Executed, Self::Emulated, Self::Compiled];

    pub fn name(self) -> &'static str {
        match self {
            Self::Executed => "executed",
            Self::Emulated => "emulated",
            Self::Compiled => "compiled",
        }
    }
}

/// A grade of evidence for a backend: `cuda`, `cuda:1` or `cuda-compiled`.
///
/// A bare name means *executed*, so that no requirement is met by less than it seems to ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Evidence {
    pub backend: &'static str,
    pub grade: Grade,
    /// `None` stands for any device of the backend.
    pub device: Option<usize>,
}

impl Evidence {
    pub fn new(backend: &'static str, grade: Grade) -> Self {
        Self { backend, grade, device: None }
    }

    pub fn overlaps(self, other: Self) -> bool {
        let same_device = self.device.zip(other.device).is_none_or(|(a, b)| a == b);
        (self.backend, self.grade) == (other.backend, other.grade) && same_device
    }

    fn parse(text: &str) -> Option<Self> {
        let backend = BACKENDS.into_iter().find(|backend| text.starts_with(backend))?;
        let executed = Self::new(backend, Grade::Executed);
        match (backend, &text[backend.len()..]) {
            (_, "" | "-executed") => Some(executed),
            ("cuda" | "hip", "-emulated") => Some(Self::new(backend, Grade::Emulated)),
            ("cuda" | "hip", "-compiled") => Some(Self::new(backend, Grade::Compiled)),
            (_, rest) => {
                Some(Self { device: Some(rest.strip_prefix(':')?.parse().ok()?), ..executed })
            }
        }
    }
}

impl FromStr for Evidence {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::parse(&text.trim().to_ascii_lowercase()).ok_or(
            "use cpu, opencl, cuda or hip, with an optional index as in cuda:1; or cuda-emulated, \
             hip-emulated, cuda-compiled or hip-compiled",
        )
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match (self.grade, self.device) {
            (Grade::Executed, Some(index)) => format!("{}:{index}", self.backend),
            (Grade::Executed, None) => self.backend.to_owned(),
            (grade, _) => format!("{}-{}", self.backend, grade.name()),
        })
    }
}
