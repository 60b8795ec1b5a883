use isokern_pipelines::arrays::{Difference, ElementDifference, Mismatch};
use serde::Serialize;
use std::fmt::Display;

/// Something that one witness found wrong with a case, with a kernel or with itself.
#[derive(Serialize)]
pub(crate) struct Fault {
    pub case: Option<String>,
    /// The kernel at fault, or all that the case launched. With none, the witness is at fault.
    pub kernels: Vec<&'static str>,
    /// Follows the name of the case or kernel: `does not compile`.
    pub summary: String,
    /// The variants that show it. The details are those of the first.
    pub variants: Vec<String>,
    pub details: Vec<String>,
    /// The first differing element of each array that has one.
    pub elements: Vec<Element>,
}

#[derive(Serialize)]
pub(crate) struct Element {
    pub array: String,
    pub index: Vec<usize>,
    pub found_bits: String,
    pub expected_bits: String,
    /// `None` if either is a NaN.
    pub ulp: Option<u64>,
    pub differing: usize,
}

impl Fault {
    pub fn new(summary: &str, details: impl Display) -> Self {
        Self {
            case: None,
            kernels: Vec::new(),
            summary: summary.to_owned(),
            variants: Vec::new(),
            details: details.to_string().lines().map(str::to_owned).collect(),
            elements: Vec::new(),
        }
    }

    /// In each difference, what was found comes first and what was expected second.
    pub fn differs(source_of_truth: &str, differences: Vec<Difference>) -> Self {
        Self {
            details: differences.iter().map(describe).collect(),
            elements: differences.into_iter().filter_map(Element::of).collect(),
            ..Self::new(&format!("differs from {source_of_truth}"), "")
        }
    }

    pub fn of_case(self, name: &str) -> Self {
        Self { case: Some(name.to_owned()), ..self }
    }

    pub fn of_kernel(self, name: &'static str) -> Self {
        Self { kernels: vec![name], ..self }
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        let same_subject = self.case.is_some() || self.kernels == other.kernels;
        self.case == other.case && self.summary == other.summary && same_subject
    }

    pub(super) fn concerns(&self, kernel: &str) -> bool {
        self.kernels.contains(&kernel) || (self.case.is_none() && self.kernels.is_empty())
    }
}

impl Element {
    fn of(Difference { array, mismatch, .. }: Difference) -> Option<Self> {
        let Mismatch::Elements(ElementDifference { index, bits, ulp, count, .. }) = mismatch else {
            return None;
        };
        let [found_bits, expected_bits] = bits;
        Some(Self { array, index, found_bits, expected_bits, ulp, differing: count })
    }
}

fn describe(difference: &Difference) -> String {
    let array = difference.array.escape_debug();
    match &difference.mismatch {
        Mismatch::Elements(ElementDifference { index, values, bits, ulp, count, len, .. }) => {
            let index = if index.is_empty() { String::new() } else { format!("{index:?}") };
            let apart = ulp.map_or("one is a NaN".to_owned(), |ulp| format!("{ulp} ULP apart"));
            let [found, expected] = [0, 1].map(|side| format!("{} ({})", values[side], bits[side]));
            format!(
                "{array}{index} is {found}, expected {expected}: {apart}; {count} of {len} differ"
            )
        }
        Mismatch::OnlyInFirst => format!("{array} is in the output, and was not expected"),
        Mismatch::OnlyInSecond => format!("{array} is missing from the output"),
        Mismatch::Types([found, expected]) => format!("{array} holds {found}, expected {expected}"),
        Mismatch::Shapes([found, expected]) => {
            format!("{array} has shape {found:?}, expected {expected:?}")
        }
        _ => difference.to_string(),
    }
}
