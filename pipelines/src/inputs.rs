use crate::arrays::{Array, Arrays, Element, Shape};
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::Deref;

/// Input that a pipeline refuses. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("array `{array}`: {reason}")]
#[non_exhaustive]
pub struct Rejection {
    /// The array or setting at fault.
    pub array: &'static str,
    /// What is wrong with it.
    pub reason: String,
}

impl Rejection {
    pub(crate) fn new(array: &'static str, reason: impl Display) -> Self {
        Self { array, reason: reason.to_string() }
    }
}

/// Hands out a pipeline's input in the types and shapes that it needs. Any type will do whose
/// values convert exactly.
pub(crate) struct Inputs<'a> {
    arrays: &'a Arrays,
    asked_for: RefCell<BTreeSet<&'static str>>,
}

/// The elements of one input, in row-major order.
pub(crate) struct Input<'a, T: Clone> {
    name: &'static str,
    source: &'a Array,
    values: Cow<'a, [T]>,
}

impl<'a> Inputs<'a> {
    pub fn new(arrays: &'a Arrays) -> Self {
        Self { arrays, asked_for: RefCell::default() }
    }

    /// The arrays that nothing has asked for.
    pub fn unused(&self) -> Vec<String> {
        let asked_for = self.asked_for.borrow();
        self.arrays.names().filter(|name| !asked_for.contains(name)).map(str::to_owned).collect()
    }

    /// One number, from an array of any shape with one element. A switch is a `bool`.
    pub fn setting<T: Element>(&self, name: &'static str, default: T) -> Result<T, Rejection> {
        let Some(array) = self.find(name)? else { return Ok(default) };
        if array.len() != 1 {
            let shape = array.shape();
            return Err(Rejection::new(
                name,
                format!("has shape {shape:?}, but must be one number"),
            ));
        }
        Ok(Input::convert(name, array)?[0])
    }

    /// An array that may be absent. An axis given as `None` may have any length.
    pub fn optional<T: Element>(
        &self,
        name: &'static str,
        shape: &[Option<usize>],
    ) -> Result<Option<Input<'a, T>>, Rejection> {
        let Some(array) = self.find(name)? else { return Ok(None) };
        let found = array.shape();
        let fits = |(wanted, len): (&Option<usize>, &usize)| wanted.is_none_or(|n| n == *len);
        if found.len() != shape.len() || !shape.iter().zip(found).all(fits) {
            let reason = format!("has shape {found:?}, but must have {}", Shape(shape));
            return Err(Rejection::new(name, reason));
        }
        Input::convert(name, array).map(Some)
    }

    /// An array that must be there. An axis given as `None` may have any length.
    pub fn required<T: Element>(
        &self,
        name: &'static str,
        shape: &[Option<usize>],
    ) -> Result<Input<'a, T>, Rejection> {
        self.optional(name, shape)?.ok_or_else(|| Rejection::new(name, "is missing"))
    }

    /// An array with one axis of `len` elements.
    pub fn column<T: Element>(
        &self,
        name: &'static str,
        len: usize,
    ) -> Result<Input<'a, T>, Rejection> {
        self.required(name, &[Some(len)])
    }

    /// The index of ragged data: one offset for each of `items`, if their number is fixed, and one
    /// more. It starts at 0, never falls, and ends at `end`.
    pub fn offsets(
        &self,
        name: &'static str,
        items: Option<usize>,
        end: usize,
    ) -> Result<Input<'a, u32>, Rejection> {
        let offsets = self.required::<u32>(name, &[items.map(|items| items + 1)])?;
        let Some(last) = offsets.len().checked_sub(1) else {
            return Err(Rejection::new(name, "is empty, but offsets start with a 0"));
        };
        offsets.require(|i, offset| i > 0 || offset == 0, "offsets start at 0")?;
        offsets.require(|i, offset| i == 0 || offset >= offsets[i - 1], "offsets never fall")?;
        let rule = format!("offsets end at the length of the data, which is {end}");
        offsets.require(|i, offset| i < last || offset as usize == end, rule)?;
        Ok(offsets)
    }

    fn find(&self, name: &'static str) -> Result<Option<&'a Array>, Rejection> {
        self.asked_for.borrow_mut().insert(name);
        let entry = self.arrays.entry(name).map(Result::as_ref);
        entry.transpose().map_err(|why| Rejection::new(name, why))
    }
}

impl<'a, T: Element> Input<'a, T> {
    fn convert(name: &'static str, source: &'a Array) -> Result<Self, Rejection> {
        let values = source.converted().map_err(|flat| match T::NAME {
            "bool" => reject(name, source, flat, "a switch is 0 or 1"),
            other => reject(name, source, flat, format!("it must convert to {other} exactly")),
        })?;
        Ok(Self { name, source, values })
    }

    /// Rejects the first element that `valid` does not accept, given its flat index and its value.
    /// The message ends in "but" and the `rule`.
    pub fn require(
        &self,
        valid: impl Fn(usize, T) -> bool,
        rule: impl Display,
    ) -> Result<(), Rejection> {
        match self.iter().enumerate().position(|(i, &value)| !valid(i, value)) {
            Some(flat) => Err(reject(self.name, self.source, flat, rule)),
            None => Ok(()),
        }
    }
}

impl<T: Clone> Deref for Input<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.values
    }
}

fn reject(name: &'static str, array: &Array, flat: usize, rule: impl Display) -> Rejection {
    let place = match array.coordinates(flat) {
        index if index.is_empty() => String::new(),
        index => format!("element {index:?} "),
    };
    Rejection::new(name, format!("{place}is {}, but {rule}", array.decimal(flat)))
}
