use crate::arrays::{Array, Arrays, Element, Shape};
use crate::resident::{Resident, Row};
use crate::{Error, Pipeline, Rejection};
use isokern::Device;
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::Deref;

/// Hands out a pipeline's input in the types and shapes that it needs. Any type will do whose
/// values convert exactly.
pub(crate) struct Inputs<'a> {
    pub device: &'a Device,
    arrays: &'a Arrays,
    known: &'static str,
    asked_for: RefCell<BTreeSet<&'static str>>,
}

/// The elements of one input, in row-major order.
pub(crate) struct Input<'a, T: Clone> {
    name: &'static str,
    device: &'a Device,
    source: &'a Array,
    values: Cow<'a, [T]>,
}

impl<'a> Inputs<'a> {
    pub fn new(device: &'a Device, arrays: &'a Arrays, pipeline: &Pipeline) -> Self {
        Self { device, arrays, known: pipeline.inputs, asked_for: RefCell::default() }
    }

    /// The arrays that nothing has asked for.
    pub fn unused(&self) -> Vec<String> {
        let asked_for = self.asked_for.borrow();
        self.arrays.names().filter(|name| !asked_for.contains(name)).map(str::to_owned).collect()
    }

    /// Whether there is an array of that name.
    pub fn has(&self, name: &str) -> bool {
        debug_assert!(self.known.split(' ').any(|it| it == name), "`inputs` lacks {name}");
        self.arrays.entry(name).is_some()
    }

    /// One number, from an array of any shape with one element. A switch is a `bool`.
    pub fn setting<T: Element>(&self, name: &'static str, default: T) -> Result<T, Rejection> {
        if self.has(name) { self.required_setting(name) } else { Ok(default) }
    }

    /// A [`setting`](Self::setting) that has no default.
    pub fn required_setting<T: Element>(&self, name: &'static str) -> Result<T, Rejection> {
        let array = self.find(name)?.ok_or_else(|| Rejection::new(name, "is missing"))?;
        if array.len() != 1 {
            let shape = array.shape();
            return Err(Rejection::new(
                name,
                format!("has shape {shape:?}, but must be one number"),
            ));
        }
        Ok(Input::convert(name, self.device, array)?[0])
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
        // An empty list has one axis, whatever rows it was meant to hold.
        let has_axes = found.len() == shape.len() || found == [0];
        if !has_axes || !shape.iter().zip(found).all(fits) {
            let reason = format!("has shape {found:?}, but must have {}", Shape(shape));
            return Err(Rejection::new(name, reason));
        }
        Input::convert(name, self.device, array).map(Some)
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

    /// An array of `len` rows, or of any number, whose values need no check.
    pub fn rows<R: Row>(
        &self,
        name: &'static str,
        len: impl Into<Option<usize>>,
    ) -> Result<Resident<'a, R>, Error> {
        let shape: Vec<_> =
            [len.into()].into_iter().chain(R::shape().into_iter().map(Some)).collect();
        self.required(name, &shape)?.resident()
    }

    /// [`rows`](Self::rows) that may be absent unless they are `needed`, and are given only then.
    pub fn rows_if<R: Row>(
        &self,
        needed: bool,
        name: &'static str,
        len: usize,
    ) -> Result<Option<Resident<'a, R>>, Error> {
        let rows = (needed || self.has(name)).then(|| self.rows(name, len)).transpose()?;
        Ok(rows.filter(|_| needed))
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
        debug_assert!(self.known.split(' ').any(|it| it == name), "`inputs` lacks {name}");
        self.asked_for.borrow_mut().insert(name);
        let entry = self.arrays.entry(name).map(Result::as_ref);
        entry.transpose().map_err(|why| Rejection::new(name, why))
    }
}

impl<'a, T: Element> Input<'a, T> {
    fn convert(
        name: &'static str,
        device: &'a Device,
        source: &'a Array,
    ) -> Result<Self, Rejection> {
        let values = source.converted().map_err(|flat| match T::NAME {
            "bool" => reject(name, source, flat, "a switch is 0 or 1"),
            other => reject(name, source, flat, format!("it must convert to {other} exactly")),
        })?;
        Ok(Self { name, device, source, values })
    }

    /// Rejects the first element that `valid` does not accept, given its flat index and its value.
    /// The message ends in "but" and the `rule`.
    pub fn require(
        &self,
        valid: impl Fn(usize, T) -> bool,
        rule: impl Display,
    ) -> Result<(), Rejection> {
        let is_faulty = |(i, &value): (usize, &T)| !valid(i, value);
        // A pass that cannot stop early is vectorised, and most input is valid.
        if !self.iter().enumerate().fold(false, |found, element| found | is_faulty(element)) {
            return Ok(());
        }
        let first = self.iter().enumerate().position(is_faulty);
        first.map_or(Ok(()), |flat| Err(reject(self.name, self.source, flat, rule)))
    }

    /// Makes the elements readable by kernels, as rows that cover the last axes.
    pub fn resident<R: Row<Element = T>>(self) -> Result<Resident<'a, R>, Error> {
        Ok(match self.values {
            Cow::Borrowed(values) => Resident::Lent(self.device.lend(R::group(values))?),
            Cow::Owned(values) => Resident::Owned(self.device.upload(R::group(&values))?),
        })
    }
}

impl Input<'_, f32> {
    /// Rejects the first infinity or NaN.
    pub fn finite(self) -> Result<Self, Rejection> {
        self.require(|_, value| value.is_finite(), "it must be finite")?;
        Ok(self)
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
