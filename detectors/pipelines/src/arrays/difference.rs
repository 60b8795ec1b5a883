use super::element::with_values;
use super::{Array, Arrays, Element, Unreadable, coordinates};
use std::collections::BTreeSet;
use std::fmt;

/// How one array differs between two sets of arrays.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The array's name.
    pub array: String,
    /// What differs.
    pub mismatch: Mismatch,
}

/// What differs between two arrays of one name. Pairs hold the first set's side, then the second's.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mismatch {
    /// The second set lacks it.
    OnlyInFirst,
    /// The first set lacks it.
    OnlyInSecond,
    /// One side does not hold numbers, so nothing is known about it.
    Unreadable(Unreadable),
    /// The types of the elements.
    Types([&'static str; 2]),
    /// The shapes.
    Shapes([Vec<usize>; 2]),
    /// The bits of some elements.
    Elements(ElementDifference),
}

/// The first element whose bits differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ElementDifference {
    /// Its index on each axis.
    pub index: Vec<usize>,
    /// Both values, in decimal.
    pub values: [String; 2],
    /// Both bit patterns, in hexadecimal.
    pub bits: [String; 2],
    /// Steps from one value to the other: units in the last place. `None` if either is a NaN.
    pub ulp: Option<u64>,
    /// How many of the array's elements differ.
    pub count: usize,
    /// How many elements the array has.
    pub len: usize,
}

impl Arrays {
    /// Every array whose type, shape or bits are not the same in `second`, in the order of names.
    pub fn differences(&self, second: &Self) -> Vec<Difference> {
        let names: BTreeSet<_> = self.names().chain(second.names()).collect();
        let difference = |name: &str| {
            let mismatch = match (self.entry(name), second.entry(name)) {
                (_, None) => Mismatch::OnlyInFirst,
                (None, _) => Mismatch::OnlyInSecond,
                (Some(Err(why)), _) | (_, Some(Err(why))) => Mismatch::Unreadable(why.clone()),
                (Some(Ok(first)), Some(Ok(second))) => {
                    with_values!(&first.values, |values| compare(first, values, second))?
                }
            };
            Some(Difference { array: name.to_owned(), mismatch })
        };
        names.into_iter().filter_map(difference).collect()
    }
}

fn compare<T: Element>(first: &Array, values: &[T], second: &Array) -> Option<Mismatch> {
    let Some(others) = second.as_slice::<T>() else {
        return Some(Mismatch::Types([first.type_name(), second.type_name()]));
    };
    if first.shape() != second.shape() {
        return Some(Mismatch::Shapes([first.shape().to_vec(), second.shape().to_vec()]));
    }
    let mut differing =
        values.iter().zip(others).enumerate().filter(|(_, (a, b))| a.bits() != b.bits());
    let (flat, (&a, &b)) = differing.next()?;
    let digits = 2 * size_of::<T>();
    Some(Mismatch::Elements(ElementDifference {
        index: coordinates(first.shape(), flat),
        values: [first.decimal(flat), second.decimal(flat)],
        bits: [a, b].map(|value| format!("0x{:0digits$X}", value.bits())),
        ulp: a.position().zip(b.position()).map(|(a, b)| a.abs_diff(b) as u64),
        count: 1 + differing.count(),
        len: values.len(),
    }))
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.array.escape_debug())?;
        match &self.mismatch {
            Mismatch::OnlyInFirst => write!(f, ": only in the first"),
            Mismatch::OnlyInSecond => write!(f, ": only in the second"),
            Mismatch::Unreadable(why) => write!(f, ": cannot be compared, as {why}"),
            Mismatch::Types([a, b]) => write!(f, ": type {a} against {b}"),
            Mismatch::Shapes([a, b]) => write!(f, ": shape {a:?} against {b:?}"),
            Mismatch::Elements(ElementDifference { index, values, bits, ulp, count, len }) => {
                if !index.is_empty() {
                    write!(f, "{index:?}")?;
                }
                write!(f, ": {} ({}) against {} ({}), ", values[0], bits[0], values[1], bits[1])?;
                match ulp {
                    Some(ulp) => write!(f, "{ulp} ULP apart")?,
                    None => write!(f, "no distance in ULP to a NaN")?,
                }
                write!(f, "; {count} of {len} elements differ")
            }
        }
    }
}
