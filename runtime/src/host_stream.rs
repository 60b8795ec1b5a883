//! Launches on a stream that the host program lent. Nothing waits for them or keeps their buffers.

use crate::allocation::Use;
use crate::bound::BoundArguments;
use crate::hazards::Access;
use crate::journal::Journal;
use crate::launch::Launch;
use crate::lock::lock;
use crate::source_module::SourceModule;
use crate::{Allocation, Context, Error, Failure, Stream, spoilt};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, TryLockError, Weak};

pub(crate) struct HostStream {
    journal: Journal,
    /// What has been written behind a launch that can fail, by address and elements.
    outputs: HashMap<(usize, Range<usize>), Output>,
}

struct Output {
    allocation: Weak<Allocation>,
    /// A failure of any of the journal's first so many entries spoils it.
    entries: usize,
}

impl HostStream {
    pub fn new(stream: Box<dyn Stream>) -> Self {
        Self { journal: Journal::new(stream), outputs: HashMap::new() }
    }

    /// # Safety
    /// As for [`Journal::launch`].
    pub unsafe fn launch(
        &mut self,
        context: &Context,
        launch: &Launch,
        kernel: (&Arc<SourceModule>, &dyn BoundArguments),
    ) -> Result<(), Failure> {
        // SAFETY: the arguments were prepared with the launch, whose views nothing else uses.
        unsafe { self.journal.launch(context, launch, kernel, None)? };
        let entries = self.journal.entries();
        // The host program may write its own memory again, unseen.
        let is_noted =
            |it: &&Use| entries > 0 && it.access == Access::Write && it.allocation.is_own();
        for view in launch.views.iter().filter(is_noted) {
            if self.outputs.len() == self.outputs.capacity() {
                self.outputs.retain(|_, output| output.allocation.strong_count() > 0);
            }
            let allocation = Arc::downgrade(&view.allocation);
            let key = (allocation.as_ptr().addr(), view.elements());
            self.outputs.insert(key, Output { allocation, entries });
        }
        Ok(())
    }

    fn finish(&mut self, context: &Context) -> Result<(), Error> {
        let outputs = std::mem::take(&mut self.outputs);
        let Some(failed) = self.journal.collect().map_err(|it| context.error(it))? else {
            return Ok(());
        };
        let error = context.error(failed.failure).in_kernel(failed.kernel);
        for ((_, elements), output) in outputs {
            if let Some(allocation) = output.allocation.upgrade()
                && failed.entry < output.entries
            {
                spoilt::mark(&allocation, elements, &error);
            }
        }
        Err(error)
    }
}

impl Context {
    pub(crate) fn is_stream_idle(&self) -> bool {
        // Whoever holds the lock is launching, or waiting for the stream.
        self.host_stream.as_ref().is_none_or(|stream| match stream.try_lock() {
            Ok(stream) => stream.journal.is_idle(),
            Err(error) => matches!(error, TryLockError::Poisoned(_)),
        })
    }

    /// Waits for the host program's stream, if there is one.
    pub fn finish(&self) -> Result<(), Error> {
        self.require_process()?;
        self.host_stream.as_ref().map_or(Ok(()), |stream| lock(stream).finish(self))
    }
}
