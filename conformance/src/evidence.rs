use serde::Serialize;
use std::fmt;
use std::str::FromStr;

pub(crate) const BACKENDS: [&str; 4] = ["cpu", "opencl", "cuda", "hip"];

/// How much a result says about a backend, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Grade {
    Executed,
    Simulated,
    Emulated,
    Compiled,
}

impl Grade {
    pub const ALL: [Self; 4] = [Self::Executed, Self::Simulated, Self::Emulated, Self::Compiled];

    pub fn name(self) -> &'static str {
        match self {
            Self::Executed => "executed",
            Self::Simulated => "simulated",
            Self::Emulated => "emulated",
            Self::Compiled => "compiled",
        }
    }
}

/// A grade of evidence for a backend: `cuda`, `cuda:1`, `cuda-simulated:0` or `cuda-compiled`.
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

    pub fn parse(text: &str) -> Option<Self> {
        let (name, index) = text.split_once(':').map_or((text, None), |(a, b)| (a, Some(b)));
        let (backend, grade) = name.split_once('-').unwrap_or((name, Grade::Executed.name()));
        let backend = BACKENDS.into_iter().find(|it| *it == backend)?;
        let grade = Grade::ALL.into_iter().find(|it| it.name() == grade)?;
        let device = index.map(str::parse).transpose().ok()?;
        let has_grade = grade == Grade::Executed || matches!(backend, "cuda" | "hip");
        let has_devices = grade <= Grade::Simulated;
        (has_grade && (has_devices || device.is_none())).then_some(Self { backend, grade, device })
    }
}

impl FromStr for Evidence {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::parse(&text.trim().to_ascii_lowercase()).ok_or(
            "use cpu, opencl, cuda, hip, cuda-simulated or hip-simulated, with an optional index \
             as in cuda:1; or cuda-emulated, hip-emulated, cuda-compiled or hip-compiled",
        )
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_bare = self.grade == Grade::Executed;
        let grade = if is_bare { String::new() } else { format!("-{}", self.grade.name()) };
        let index = self.device.map(|index| format!(":{index}")).unwrap_or_default();
        f.pad(&format!("{}{grade}{index}", self.backend))
    }
}
