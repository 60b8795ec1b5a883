use crate::arrays::{Array, Arrays, Element, Number, Unconvertible, coordinates, with_room};
use crate::field::{Absent, Axis, Field};
use crate::resident::{Resident, Row};
use crate::tpc_dedx::CalibrationTables;
use crate::{Error, Pipeline, Rejection};
use isokern::Device;
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::Deref;

/// The most names that the error for a missing array lists.
const MAX_LISTED: usize = 60;

/// Hands out a pipeline's input, in the types and shapes and with the defaults of its table. Any
/// type will do whose values fit.
pub(crate) struct Inputs<'a> {
    pub device: &'a Device,
    /// What [`Series`](crate::Series) has loaded from the first layer.
    pub calibration: Option<&'a CalibrationTables<'a>>,
    pipeline: Pipeline,
    /// The arrays that many frames share, which come first, and those of this one.
    layers: [&'a Arrays; 2],
    asked_for: RefCell<BTreeSet<&'static str>>,
    /// The named axes, each as the first array with it has it.
    lengths: RefCell<BTreeMap<&'static str, usize>>,
}

/// The elements of one input, in row-major order.
pub(crate) struct Input<'a, T: Clone> {
    name: &'static str,
    device: &'a Device,
    shape: Cow<'a, [usize]>,
    values: Cow<'a, [T]>,
}

impl<'a> Inputs<'a> {
    pub fn new(device: &'a Device, &pipeline: &Pipeline, layers: [&'a Arrays; 2]) -> Self {
        let (asked_for, lengths) = Default::default();
        Self { device, calibration: None, pipeline, layers, asked_for, lengths }
    }

    /// The arrays that nothing has asked for.
    pub fn unused(&self) -> Vec<String> {
        let asked_for = self.asked_for.borrow();
        self.names()
            .into_iter()
            .filter(|name| !asked_for.contains(name))
            .map(str::to_owned)
            .collect()
    }

    /// Whether the shared arrays alone decide these fields, which then count as used.
    pub fn are_shared(&self, fields: &[Field]) -> bool {
        let [shared, own] = self.layers;
        let is_own = |it: &Field| shared.entry(it.name).is_none() && own.entry(it.name).is_some();
        self.asked_for.borrow_mut().extend(fields.iter().map(Field::name));
        !fields.iter().any(is_own)
    }

    /// Whether there is an array of that name.
    pub fn has(&self, name: &str) -> bool {
        self.layers.iter().any(|arrays| arrays.entry(name).is_some())
    }

    /// One number, from an array of any shape with one element. A switch is a `bool`.
    pub fn setting<T: Element>(&self, name: &'static str) -> Result<T, Rejection> {
        Ok(self.array(name)?[0])
    }

    /// An array or its default.
    pub fn array<T: Element>(&self, name: &'static str) -> Result<Input<'a, T>, Rejection> {
        if let Some(given) = self.optional(name)? {
            return Ok(given);
        }
        let field = self.field(name);
        let numbers = match field.absent {
            Absent::Is(numbers) => numbers,
            Absent::Switched(switch, numbers) => {
                &[numbers[usize::from(self.setting::<bool>(switch)?)].into()]
            }
            Absent::Refused | Absent::Optional(_) => return Err(self.missing(name)),
        };
        let shape: Vec<_> = field.axes.iter().filter_map(|axis| axis.fixed()).collect();
        let len = shape.iter().product();
        let once = numbers.iter().map(|it| T::nearest(Number::Real(*it)).expect("a default fits"));
        let mut values = with_room(len).ok_or_else(|| no_memory::<T>(name))?;
        values.extend(once.collect::<Vec<_>>().iter().cycle().take(len));
        Ok(Input { name, device: self.device, shape: shape.into(), values: values.into() })
    }

    /// An array that may be absent.
    pub fn optional<T: Element>(
        &self,
        name: &'static str,
    ) -> Result<Option<Input<'a, T>>, Rejection> {
        let field = self.field(name);
        debug_assert_eq!(field.element, T::NAME, "the table has another type for {name}");
        self.asked_for.borrow_mut().insert(name);
        let Some(entry) = self.layers.iter().find_map(|arrays| arrays.entry(name)) else {
            return Ok(None);
        };
        let array = entry.as_ref().map_err(|why| Rejection::new(name, why))?;
        self.check_shape(field, array.shape())?;
        let values = array.converted().map_err(|fault| match fault {
            Unconvertible::Element(flat) => misfit::<T>(name, array, flat),
            Unconvertible::NoMemory => no_memory::<T>(name),
        })?;
        Ok(Some(Input { name, device: self.device, shape: array.shape().into(), values }))
    }

    /// An array whose values need no check.
    pub fn rows<R: Row>(&self, name: &'static str) -> Result<Resident<'a, R>, Error> {
        self.array(name)?.resident()
    }

    /// [`rows`](Self::rows) that may be absent unless they are `needed`, and are given only then.
    pub fn rows_if<R: Row>(
        &self,
        needed: bool,
        name: &'static str,
    ) -> Result<Option<Resident<'a, R>>, Error> {
        let rows = (needed || self.has(name)).then(|| self.rows(name)).transpose()?;
        Ok(rows.filter(|_| needed))
    }

    /// The index of ragged data. It starts at 0, never falls, and ends at `end`.
    pub fn offsets(&self, name: &'static str, end: usize) -> Result<Input<'a, u32>, Rejection> {
        let offsets = self.array::<u32>(name)?;
        let Some(last) = offsets.len().checked_sub(1) else {
            return Err(Rejection::new(name, "is empty, but offsets start with a 0"));
        };
        // One quick pass clears most input. The others name the fault.
        if offsets[0] == 0 && offsets.is_sorted() && offsets[last] as usize == end {
            return Ok(offsets);
        }
        offsets.require(|i, offset| i > 0 || offset == 0, "offsets start at 0")?;
        offsets.require(|i, offset| i == 0 || offset >= offsets[i - 1], "offsets never fall")?;
        let rule = format!("offsets end at the length of the data, which is {end}");
        offsets.require(|i, offset| i < last || offset as usize == end, rule)?;
        Ok(offsets)
    }

    pub fn missing(&self, name: &'static str) -> Rejection {
        let names = self.names();
        let listed = names.iter().take(MAX_LISTED).map(|name| name.escape_debug().to_string());
        let found = match (listed.collect::<Vec<_>>().join(", "), names.len()) {
            (_, 0) => "no array".to_owned(),
            (listed, 1..=MAX_LISTED) => listed,
            (listed, count) => format!("{listed} and {} more", count - MAX_LISTED),
        };
        Rejection::new(name, format!("is missing; the input has {found}"))
    }

    fn names(&self) -> BTreeSet<&'a str> {
        self.layers.into_iter().flat_map(Arrays::names).collect()
    }

    fn field(&self, name: &str) -> &'static Field {
        let field = self.pipeline.input_fields().find(|field| field.name == name);
        field.unwrap_or_else(|| panic!("the table of {} lacks {name}", self.pipeline.name))
    }

    fn check_shape(&self, field: &Field, found: &[usize]) -> Result<(), Rejection> {
        let refuse =
            |rule| Err(Rejection::new(field.name, format!("has shape {found:?}, but {rule}")));
        if field.is_scalar() {
            let is_one = found.iter().all(|&len| len == 1);
            return if is_one { Ok(()) } else { refuse("must be one number".to_owned()) };
        }
        if let (Some((name, row)), [len]) = (self.pipeline.plain, found)
            && name == field.name
        {
            let rule = format!("a flat one must have a multiple of {row} elements");
            return if len.is_multiple_of(row) { Ok(()) } else { refuse(rule) };
        }
        let mut lengths = self.lengths.borrow_mut();
        let known =
            |axis: &Axis| axis.fixed().or_else(|| Some(lengths.get(axis.len)? + axis.extra));
        let wanted: Vec<_> = field.axes.iter().map(known).collect();
        let fits = |(wanted, len): (&Option<usize>, &usize)| wanted.is_none_or(|n| n == *len);
        // An empty list has one axis, whatever rows it was meant to hold.
        let has_axes = found.len() == wanted.len() || found == [0];
        if !has_axes || !wanted.iter().zip(found).all(fits) {
            let wanted =
                wanted.iter().map(|len| len.map_or("any".to_owned(), |len| len.to_string()));
            return refuse(format!("must have [{}]", wanted.collect::<Vec<_>>().join(", ")));
        }
        lengths.extend(
            field.axes.iter().zip(found).map(|(it, len)| (it.len, len.saturating_sub(it.extra))),
        );
        Ok(())
    }
}

impl<'a, T: Element> Input<'a, T> {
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
        let value = |flat: usize| format!("{:?}", self[flat]);
        first.map_or(Ok(()), |flat| Err(reject(self.name, &self.shape, flat, &value(flat), rule)))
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

fn misfit<T: Element>(name: &'static str, array: &Array, flat: usize) -> Rejection {
    let rule = match T::NAME {
        "bool" => "a switch is 0 or 1".to_owned(),
        "f32" => "that overflows f32".to_owned(),
        integer => format!("it must convert to {integer} exactly"),
    };
    reject(name, array.shape(), flat, &array.decimal(flat), rule)
}

fn no_memory<T: Element>(name: &'static str) -> Rejection {
    Rejection::new(name, format!("does not fit in memory as {}", T::NAME))
}

fn reject(
    name: &'static str,
    shape: &[usize],
    flat: usize,
    value: &str,
    rule: impl Display,
) -> Rejection {
    let place = match coordinates(shape, flat) {
        index if index.is_empty() => String::new(),
        index => format!("element {index:?} "),
    };
    Rejection::new(name, format!("{place}is {value}, but {rule}"))
}
