//! Floats that kernels have written into a buffer of bytes, through the members of a table.
//!
//! Their NaNs are the device's own. A launch only notes where they lie. They are made canonical
//! when something takes those bytes for another type, which the usual work on a table never does.

use crate::Failure;
use crate::allocation::Contents;
use crate::allocation::{Allocation, Use};
use crate::elements::{self, Element};
use crate::hazards::Access;
use crate::lock::lock;
use isokern_core::__private::Floats;
use std::ops::Range;
use std::sync::Arc;

/// Values of one type, side by side. Those of one buffer do not overlap.
#[derive(Clone)]
pub(crate) struct Overlay {
    bytes: Range<usize>,
    floats: &'static Floats,
}

impl Overlay {
    /// The values that have any of these bytes.
    fn touching(&self, bytes: &Range<usize>) -> Option<Self> {
        let (own, size) = (&self.bytes, self.floats.size);
        let (start, end) = (own.start.max(bytes.start), own.end.min(bytes.end));
        (start < end).then(|| Self {
            bytes: start - (start - own.start) % size..end + (own.end - end) % size,
            ..*self
        })
    }

    fn is_seen_as_itself(&self, view: &Use) -> bool {
        view.floats.is_some_and(|seen| seen.id == self.floats.id)
            && view.first.abs_diff(self.bytes.start).is_multiple_of(self.floats.size)
    }

    /// # Safety
    /// It is one of the allocation's, and nothing writes to it meanwhile.
    unsafe fn canonical_bytes(&self, allocation: &Allocation) -> Result<Vec<u8>, Failure> {
        let mut bytes = elements::zeros::<u8>(self.bytes.len())?;
        // SAFETY: the range lies inside the allocation, and no other use conflicts.
        unsafe { elements::read_bytes(allocation, self.bytes.start, &mut bytes[..])? };
        (self.floats.canonicalize)(&mut bytes);
        Ok(bytes)
    }
}

impl Use {
    /// The floats whose bits this view would show, after the work that has been submitted so far.
    pub fn exposed_floats(&self) -> Vec<Overlay> {
        if self.allocation.element.stride != 1 {
            return Vec::new();
        }
        let overlays = lock(&self.allocation.overlays);
        let foreign = overlays.iter().filter(|overlay| !overlay.is_seen_as_itself(self));
        foreign.filter_map(|overlay| overlay.touching(&self.elements())).collect()
    }

    /// Readies the view for a kernel. One for reading may become that of a copy, since other
    /// readers may be at work.
    pub fn hide_nans(&mut self) -> Result<(), Failure> {
        if self.allocation.element.stride != 1 {
            return Ok(());
        }
        if self.access == Access::Write {
            self.make_canonical(self.exposed_floats())?;
            self.note(self.floats);
            return Ok(());
        }
        let (exposed, allocation) = (self.exposed_floats(), &self.allocation);
        // After a failure, the launch is refused when its turn comes.
        if exposed.is_empty()
            || allocation.conflicts(Access::Read).wait().is_err()
            || lock(&allocation.spoilt).admit(self.elements(), Access::Read).is_err()
        {
            return Ok(());
        }
        let (context, mut bytes) = (allocation.context(), elements::zeros::<u8>(self.len)?);
        let copy =
            Allocation::new(context, self.len, Element::of::<u8>(context), Contents::Anything)?;
        // SAFETY: the view's writers are over, and the copy is new and as long as the view.
        unsafe {
            read(allocation, self.first, &mut bytes[..], &exposed)?;
            elements::write(&copy, 0, &bytes)?;
        }
        (self.allocation, self.first) = (Arc::new(copy), 0);
        Ok(())
    }

    /// Readies a view for the host to overwrite all of it.
    pub fn forget_floats(&self) -> Result<(), Failure> {
        if self.allocation.element.stride == 1 && self.len > 0 {
            let (first, end) = (self.first, self.first + self.len);
            let overlays = lock(&self.allocation.overlays).clone();
            let at = |byte: usize| overlays.iter().find_map(|it| it.touching(&(byte..byte + 1)));
            let is_cut = |value: &Overlay| value.bytes.start < first || value.bytes.end > end;
            self.make_canonical(
                [first, end - 1].into_iter().filter_map(at).filter(is_cut).collect(),
            )?;
            self.note(None);
        }
        Ok(())
    }

    /// Does it in place, for a view that is for writing.
    pub fn make_canonical(&self, overlays: Vec<Overlay>) -> Result<(), Failure> {
        for overlay in overlays {
            drop(self.allocation.conflicts(Access::Write).wait());
            // SAFETY: queued work is over, and the view's borrow of the buffer is exclusive.
            unsafe {
                let bytes = overlay.canonical_bytes(&self.allocation)?;
                elements::write(&self.allocation, overlay.bytes.start, &bytes)?;
            }
        }
        Ok(())
    }

    /// Notes what the view's bytes hold from now on.
    fn note(&self, floats: Option<&'static Floats>) {
        let (bytes, mut overlays) = (self.elements(), lock(&self.allocation.overlays));
        for index in (0..overlays.len()).rev() {
            if let Some(gone) = overlays[index].touching(&bytes) {
                let Overlay { bytes: whole, floats } = overlays.swap_remove(index);
                let left = [whole.start..gone.bytes.start, gone.bytes.end..whole.end];
                let left = left.into_iter().filter(|part| !part.is_empty());
                overlays.extend(left.map(|bytes| Overlay { bytes, floats }));
            }
        }
        overlays.extend(floats.filter(|_| self.len > 0).map(|floats| Overlay { bytes, floats }));
    }
}

/// Copies bytes to the host, with canonical NaNs in the floats that they expose.
///
/// # Safety
/// The bytes from `first` on lie in the allocation, `exposed` is theirs, and nothing writes to
/// either meanwhile. `bytes` can be written.
pub(crate) unsafe fn read(
    allocation: &Allocation,
    first: usize,
    bytes: *mut [u8],
    exposed: &[Overlay],
) -> Result<(), Failure> {
    let end = first + bytes.len();
    // SAFETY: the range lies inside the allocation, and no other use conflicts.
    let bytes = unsafe {
        elements::read_bytes(allocation, first, bytes)?;
        &mut *bytes
    };
    for overlay in exposed {
        let (start, stop) = (overlay.bytes.start.max(first), overlay.bytes.end.min(end));
        let part = &mut bytes[start - first..stop - first];
        if (start..stop) == overlay.bytes {
            (overlay.floats.canonicalize)(part);
        } else {
            // The read cuts a value in two.
            // SAFETY: the range lies inside the allocation, and no other use conflicts.
            let whole = unsafe { overlay.canonical_bytes(allocation)? };
            part.copy_from_slice(&whole[start - overlay.bytes.start..][..stop - start]);
        }
    }
    Ok(())
}
