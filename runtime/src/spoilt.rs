//! The outputs of work that failed or was skipped.
//!
//! Reading them gives the work's error, until they are written again. A kernel that writes them can
//! read them too, so what a failed launch has left, which depends on the schedule, becomes zeros.

use crate::allocation::Use;
use crate::hazards::Access;
use crate::lock::lock;
use crate::{Allocation, Error};
use std::ops::Range;

/// The elements of one buffer that have not been written since, in ranges that do not overlap.
#[derive(Default)]
pub(crate) struct Spoilt(Vec<(Range<usize>, Error)>);

impl Spoilt {
    /// Refuses a read of spoilt elements, and counts those that are written as mended.
    pub fn admit(&mut self, elements: Range<usize>, access: Access) -> Result<(), Error> {
        let overlaps =
            |range: &Range<usize>| range.start.max(elements.start) < range.end.min(elements.end);
        let Some((_, error)) = self.0.iter().find(|(range, _)| overlaps(range)) else {
            return Ok(());
        };
        if access == Access::Read {
            return Err(error.clone());
        }
        for (range, error) in std::mem::take(&mut self.0) {
            let before = range.start..range.end.min(elements.start);
            let after = range.start.max(elements.end)..range.end;
            let left = [before, after].into_iter().filter(|part| !part.is_empty());
            self.0.extend(left.map(|part| (part, error.clone())));
        }
        Ok(())
    }
}

/// Lets work start, once all that conflicts with it is over or cannot fail.
pub(crate) fn admit(views: &[Use]) -> Result<(), Error> {
    [Access::Read, Access::Write].into_iter().try_for_each(|access| {
        let mut views = views.iter().filter(|view| view.access == access);
        views.try_for_each(|view| lock(&view.allocation.spoilt).admit(view.elements(), access))
    })
}

/// Marks the outputs of work that did not succeed. Those of a skipped launch are as they were, on
/// every backend, so only work that `has_run` needs them cleared.
///
/// # Safety
/// Nothing else uses the views that are for writing.
pub(crate) unsafe fn spoil(views: &[Use], error: &Error, has_run: bool) {
    for view in views.iter().filter(|view| view.access == Access::Write && view.len > 0) {
        let allocation = &*view.allocation;
        if allocation.context().settings.keep_failed_outputs {
            return;
        }
        if has_run {
            // A device that cannot do this has failed in a way that its next call reports.
            // SAFETY: the view's elements exist; nothing else uses them.
            drop(unsafe { (allocation.element.renew)(allocation, view.elements()) });
        }
        mark(allocation, view.elements(), error);
    }
}

/// From now on, reading these elements gives the error.
pub(crate) fn mark(allocation: &Allocation, elements: Range<usize>, error: &Error) {
    let mut spoilt = lock(&allocation.spoilt);
    drop(spoilt.admit(elements.clone(), Access::Write));
    spoilt.0.push((elements, error.clone()));
}
