use super::{Argument, View, ViewMut};
use crate::span::Span;
use crate::types::{Layout, Plain};
use core::any::{Any, TypeId};
use core::fmt;

/// The runtime's side of a launch that is being set up.
#[doc(hidden)]
pub trait Binder {
    /// How many items or blocks the launch has.
    fn units(&self) -> usize;

    /// Whether the kernel runs as native code, so that `address` gives real addresses.
    fn is_native(&self) -> bool;

    /// Where a view starts. For a device that compiles source this is any token other than null;
    /// it is stored in the view's pointer slot, for the runtime to replace. `element` is how such a
    /// device lays out the elements.
    fn address(&mut self, region: Region<'_>, element: Layout) -> Result<*mut u8, Mismatch>;

    /// Learns that what the launch leaves in the last view depends on the schedule, though no result
    /// does.
    fn note_unordered(&mut self) {}

    /// After a mismatch, learns where it lies: the innermost step first.
    fn blame(&mut self, step: Step);
}

/// One step from a launch's arguments towards a view among them.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Position(usize),
    Field(&'static str),
}

/// Elements of one buffer.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Region<'a> {
    /// The runtime's own record of the buffer.
    pub buffer: &'a (dyn Any + Send + Sync),
    pub first: usize,
    pub len: usize,
    /// Set if the buffer holds bytes, and the view takes them for values with floats in them.
    pub floats: Option<&'static Floats>,
}

/// A type with floats in it, whose values lie in a buffer of bytes.
#[doc(hidden)]
pub struct Floats {
    pub id: TypeId,
    pub size: usize,
    /// Makes the NaNs canonical in the bytes of whole values.
    pub canonicalize: fn(&mut [u8]),
}

impl dyn Binder + '_ {
    /// Binds one field of a tuple or a struct.
    #[inline]
    pub fn part<'a, A: Argument<'a>>(
        &mut self,
        step: Step,
        host: A::Host,
    ) -> Result<A::Bound, Mismatch> {
        let bound = A::bind(host, self);
        if bound.is_err() {
            self.blame(step);
        }
        bound
    }

    pub(crate) fn span<T: Plain>(&mut self, view: View<'_, T>) -> Result<Span<T>, Mismatch> {
        let start = self.address(view.region(), T::LAYOUT)?.cast::<T>();
        // A view over bytes that the host program lent may start anywhere.
        if !start.is_aligned() && self.is_native() {
            return Err(Mismatch::Misaligned { needed: align_of::<T>() });
        }
        Ok(Span::from_raw(start, view.len()))
    }

    pub(crate) fn span_mut<T: Plain>(&mut self, view: ViewMut<'_, T>) -> Result<Span<T>, Mismatch> {
        self.span(view.view())
    }

    pub(crate) fn span_unordered<T: Plain>(
        &mut self,
        view: ViewMut<'_, T>,
    ) -> Result<Span<T>, Mismatch> {
        self.span_mut(view).inspect(|_| self.note_unordered())
    }

    /// Refuses a span that does not have exactly this many elements.
    pub(crate) fn require<T>(&self, span: Span<T>, needed: usize) -> Result<Span<T>, Mismatch> {
        let found = span.len();
        if found == needed { Ok(span) } else { Err(Mismatch::Length { found, needed }) }
    }
}

/// Why the view last given to [`Binder::address`] does not fit its launch.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mismatch {
    OtherDevice,
    Length { found: usize, needed: usize },
    Chunks { len: usize, size: usize, units: usize },
    Columns { len: usize, units: usize },
    OffsetCount { found: usize, units: usize },
    Misaligned { needed: usize },
    Stride { stride: usize, rows: usize },
    Shape { cells: usize, needed: usize },
    Shared { bytes: usize, most: usize },
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::OtherDevice => f.write_str("its buffer belongs to another device"),
            Self::Length { found, needed } => {
                write!(f, "it has {found} elements, but the launch needs {needed}")
            }
            Self::Chunks { len, size, units } => {
                write!(f, "its {len} elements do not make {units} chunks of {size}")
            }
            Self::Columns { len, units } => {
                write!(f, "its {len} elements do not make {units} equal columns")
            }
            Self::Misaligned { needed } => {
                write!(f, "it does not start at a multiple of {needed} bytes")
            }
            Self::Stride { stride, rows } => {
                write!(f, "its stride of {stride} is less than its {rows} rows")
            }
            Self::Shape { cells, needed } => {
                write!(f, "its shape has {cells} cells, but needs {needed}")
            }
            Self::Shared { bytes, most } => {
                write!(f, "it takes {bytes} bytes of shared memory, and no device has over {most}")
            }
            Self::OffsetCount { found, units } => {
                write!(f, "it has {found} offsets, but needs one more than its {units} segments")
            }
        }
    }
}

impl core::error::Error for Mismatch {}
