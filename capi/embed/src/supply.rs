use crate::abi::*;
use crate::buffer::{Buffer, Bytes};
use crate::element::Type;
use crate::handle::Handle;
use crate::parameter::Parameter;
use crate::pointer;
use crate::refusal::Refusal;
use isokern::{Plain, View, ViewMut};
use std::any::type_name;
use std::ops::Range;
use std::slice::IterMut;
use std::sync::{RwLockReadGuard, RwLockWriteGuard};

/// One checked argument. What it refers to lasts for the call from C, which it does not outlive.
pub(crate) enum CheckedArgument {
    Absent,
    Value(Type, &'static [u8]),
    Buffer(Part),
}

/// Some bytes of a buffer, and the lock that a parameter has taken on it.
pub(crate) struct Part {
    buffer: &'static Buffer,
    bytes: Range<usize>,
    shared: Option<RwLockReadGuard<'static, Bytes>>,
    exclusive: Option<RwLockWriteGuard<'static, Bytes>>,
}

impl CheckedArgument {
    /// # Safety
    /// The argument is as `isokern.h` asks, for as long as the result lives.
    pub unsafe fn new(given: &isokern_argument) -> Result<Self, Refusal> {
        let &isokern_argument { buffer, value, r#type, first, count, .. } = given;
        match (buffer.is_null(), value.is_null()) {
            (true, true) => Ok(Self::Absent),
            (false, false) => Err(Refusal::argument("it has both a buffer and a value")),
            (true, false) => {
                let element = Type::new(r#type)?;
                let bytes = pointer::elements(value, element, count, "value")?;
                // SAFETY: the argument points to one value of its element type.
                Ok(Self::Value(element, unsafe { bytes.as_ref() }))
            }
            (false, true) => {
                // SAFETY: the handle is null or alive.
                let buffer = unsafe { Handle::<Buffer>::get(buffer, "buffer") }?;
                let rest = buffer.count.saturating_sub(first);
                let bytes = buffer.range(first, if count == usize::MAX { rest } else { count })?;
                Ok(Self::Buffer(Part { buffer, bytes, shared: None, exclusive: None }))
            }
        }
    }

    fn mismatch(&self, wanted: &str) -> Refusal {
        let found = match self {
            Self::Absent => "null",
            Self::Value(..) => "a value",
            Self::Buffer(_) => "a buffer",
        };
        Refusal::argument(format_args!("it is {found}, but must be {wanted}"))
    }
}

/// Hands out the arguments of a launch, in order.
pub struct Supply<'a> {
    slots: IterMut<'a, CheckedArgument>,
    /// The addresses of the borrowed memory handed out so far, and whether it is written.
    borrowed: Vec<(Range<usize>, bool)>,
}

impl<'a> Supply<'a> {
    pub(crate) fn new(slots: &'a mut [CheckedArgument]) -> Self {
        Self { slots: slots.iter_mut(), borrowed: Vec::new() }
    }

    /// Turns all the arguments into `P`.
    pub(crate) fn into_all<P: Parameter<'a>>(mut self) -> Result<P, Refusal> {
        let (given, needed) = (self.slots.len(), P::COUNT);
        if given != needed {
            let reason = format_args!("{given} arguments were given, but it takes {needed}");
            return Err(Refusal::argument(reason));
        }
        P::take(&mut self)
            .map_err(|it| it.about(format_args!("argument {}", given - self.slots.len())))
    }

    pub(crate) fn peek(&self) -> Option<&CheckedArgument> {
        self.slots.as_slice().first()
    }

    pub(crate) fn next(&mut self) -> &'a mut CheckedArgument {
        self.slots.next().expect("the arguments have been counted")
    }

    /// An integer of any type, if it fits `T`.
    pub(crate) fn integer<T: TryFrom<i128>>(&mut self) -> Result<T, Refusal> {
        let (element, bytes) = self.bytes()?;
        let not_integer =
            || Refusal::argument(format_args!("it has {element}, but must be one integer"));
        let value = element.integer(bytes).ok_or_else(not_integer)?;
        let name = type_name::<T>();
        T::try_from(value)
            .map_err(|_| Refusal::argument(format_args!("{value} does not fit {name}")))
    }

    pub(crate) fn value<T: Plain>(&mut self) -> Result<T, Refusal> {
        let (element, bytes) = self.bytes()?;
        require_type::<T>(element)?;
        let (found, needed, name) = (bytes.len(), size_of::<T>(), type_name::<T>());
        if found != needed {
            let reason = format_args!("it has {found} bytes, but {name} has {needed}");
            return Err(Refusal::argument(reason));
        }
        Ok(T::load(bytes))
    }

    fn bytes(&mut self) -> Result<(Type, &'a [u8]), Refusal> {
        match self.next() {
            &mut CheckedArgument::Value(element, bytes) => Ok((element, bytes)),
            other => Err(other.mismatch("a value")),
        }
    }

    pub(crate) fn view<T: Plain>(&mut self) -> Result<View<'a, T>, Refusal> {
        let part = self.part::<T>(false)?;
        let all = part.shared.insert(part.buffer.shared()?).view();
        let bytes = all.get(part.bytes.clone()).expect("the range has been checked");
        // SAFETY: `part` has checked the type, size and alignment.
        Ok(unsafe { bytes.overlay(part.bytes.len() / size_of::<T>()) })
    }

    pub(crate) fn view_mut<T: Plain>(&mut self) -> Result<ViewMut<'a, T>, Refusal> {
        let part = self.part::<T>(true)?;
        let all = part.exclusive.insert(part.buffer.exclusive()?).view_mut();
        let bytes = all.get(part.bytes.clone()).expect("the range has been checked");
        // SAFETY: `part` has checked the type, size and alignment.
        Ok(unsafe { bytes.overlay(part.bytes.len() / size_of::<T>()) })
    }

    /// The next argument, if it is a buffer's bytes that are values of `T`.
    fn part<T: Plain>(&mut self, is_written: bool) -> Result<&'a mut Part, Refusal> {
        let part = match self.next() {
            CheckedArgument::Buffer(part) => part,
            other => return Err(other.mismatch("a buffer")),
        };
        require_type::<T>(part.buffer.element)?;
        let (len, name, address) = (part.bytes.len(), type_name::<T>(), part.buffer.address);
        if !len.is_multiple_of(size_of::<T>()) {
            let reason = format_args!("its {len} bytes are no whole number of {name}");
            return Err(Refusal::argument(reason));
        }
        let (start, alignment) = (address.unwrap_or(0) + part.bytes.start, align_of::<T>());
        if !start.is_multiple_of(alignment) {
            let reason = format_args!("it is not aligned to {alignment} bytes, as {name} must be");
            return Err(Refusal::argument(reason));
        }
        if address.is_some() && len > 0 {
            self.note_borrowed(start..start + len, is_written)?;
        }
        Ok(part)
    }

    /// Two buffers can borrow the same memory, which their locks would not show.
    fn note_borrowed(&mut self, new: Range<usize>, is_written: bool) -> Result<(), Refusal> {
        let conflicts = |(old, was_written): &(Range<usize>, bool)| {
            (is_written || *was_written) && old.start < new.end && new.start < old.end
        };
        if self.borrowed.iter().any(conflicts) {
            let reason = "its memory overlaps that of an earlier argument, and one is written";
            return Err(Refusal::new(ISOKERN_ERROR_BUSY, reason));
        }
        self.borrowed.push((new, is_written));
        Ok(())
    }
}

fn require_type<T: Plain>(element: Type) -> Result<(), Refusal> {
    const {
        assert!(
            T::VERBATIM,
            "C can pass only numbers, and arrays and #[repr(C)] structs of them without padding"
        );
    }
    element.require::<T>()
}
