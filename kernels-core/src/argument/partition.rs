use super::{Argument, Binder, Mismatch, View, ViewMut};
use crate::span::Span;
use crate::{Plain, gpu_hd};

/// A [`ViewMut`] cut into one slice for each item or block, for a `&mut [T]` parameter.
pub struct Partition<'a, T> {
    view: ViewMut<'a, T>,
    cut: Cut<'a>,
}

enum Cut<'a> {
    Every(usize),
    At(View<'a, u32>),
}

impl<'a, T> Partition<'a, T> {
    pub(super) fn chunks(view: ViewMut<'a, T>, size: usize) -> Self {
        Self { view, cut: Cut::Every(size) }
    }

    pub(super) fn segments(view: ViewMut<'a, T>, offsets: View<'a, u32>) -> Self {
        Self { view, cut: Cut::At(offsets) }
    }
}

/// A segment after a fall may overlap an earlier one, which only native code must rule out. In
/// printed source this is false.
#[gpu_hd]
#[builtin(Zeroed)]
fn follows_fall(segment: usize, first_fall: usize) -> bool {
    segment > first_fall
}

// SAFETY: chunks are disjoint. So are segments where it matters to the host: for native code
// `bind` finds the first fall and no later unit gets a part, and any other device fails the launch.
#[gpu_hd]
unsafe impl<'a, T: Plain> Argument<'a> for &'a mut [T] {
    type Host = Partition<'a, T>;
    /// The elements, the size of a chunk, and the offsets that take its place. With those, the
    /// number is that of the first wrong segment.
    type Bound = (Span<T>, usize, Option<Span<u32>>);

    #[host_only]
    fn bind(partition: Partition<'a, T>, binder: &mut dyn Binder) -> Result<Self::Bound, Mismatch> {
        let (len, units) = (partition.view.len(), binder.units());
        let elements = binder.span_mut(partition.view)?;
        match partition.cut {
            Cut::Every(size) if size > 0 && len.div_ceil(size) == units => {
                Ok((elements, size, None))
            }
            Cut::Every(size) => Err(Mismatch::Chunks { len, size, units }),
            Cut::At(offsets) => {
                let offsets = binder.span(offsets)?;
                if offsets.len().checked_sub(1) != Some(units) {
                    return Err(Mismatch::OffsetCount { found: offsets.len(), units });
                }
                let mut last = usize::MAX;
                if binder.is_native() {
                    // SAFETY: the address is real, and the view is lent for reading.
                    let mut bounds = unsafe { offsets.whole() }.windows(2);
                    last = bounds.position(|b| b[0] > b[1] || b[1] as usize > len).unwrap_or(last);
                }
                Ok((elements, last, Some(offsets)))
            }
        }
    }

    unsafe fn part(bound: &Self::Bound, index: usize) -> Self {
        let (elements, size, offsets) = *bound;
        let (start, len) = match offsets {
            None => (index * size, size.min(elements.len() - index * size)),
            Some(offsets) => {
                // SAFETY: there is one more offset than there are units.
                let (start, end) =
                    unsafe { (*offsets.element(index), *offsets.element(index + 1)) };
                assert!(
                    start <= end && end as usize <= elements.len() && !follows_fall(index, size),
                    "the offsets of a segment fall, or pass the end of the buffer"
                );
                (start as usize, (end - start) as usize)
            }
        };
        // SAFETY: the part lies inside the elements, and is this unit's alone.
        unsafe { elements.part_mut(start, len) }
    }
}
