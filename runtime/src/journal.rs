//! Launches on a stream whose checks nobody has looked at yet.
//!
//! They share one [`Status`]. Once a launch has failed, all behind it skip themselves on the device,
//! so the host need not wait between them.

use crate::bound::BoundArguments;
use crate::launch::Launch;
use crate::lock::lock;
use crate::profile::Meter;
use crate::source_module::SourceModule;
use crate::{Backend, Context, Failure, Memory, Stream};
use isokern_codegen::Status;
use std::sync::Arc;

/// Further launches share the entry of their kernel's last one, so that memory stays flat in a
/// program that never collects.
const MAX_OWN_ENTRIES: usize = 1024;

pub(crate) struct Journal {
    stream: Box<dyn Stream>,
    is_busy: bool,
    /// One for each launch that can fail.
    entries: Vec<Entry>,
    /// It holds zeros, or what the entries have left. The first launch makes it.
    status: Option<Box<dyn Memory>>,
    /// Where the stream copies it to.
    copy: Box<[u8; Status::SIZE]>,
    /// The lowest bit of the next run's ticket.
    turn: usize,
}

struct Entry {
    kernel: &'static str,
    module: Arc<SourceModule>,
}

/// The launch in which a check failed. None behind it has run.
pub(crate) struct Failed {
    pub entry: usize,
    pub kernel: &'static str,
    pub failure: Failure,
}

impl Context {
    /// One that has nothing to collect, on a stream of isokern's own.
    pub(crate) fn take_journal(&self) -> Result<Journal, Failure> {
        let spare = lock(&self.spare_journals).pop();
        spare.map_or_else(|| self.backend.new_stream().map(Journal::new), Ok)
    }

    pub(crate) fn give_back_journal(&self, journal: Journal) {
        if !journal.is_busy {
            lock(&self.spare_journals).push(journal);
        }
    }
}

impl Journal {
    pub fn new(stream: Box<dyn Stream>) -> Self {
        let copy = Box::new([0; Status::SIZE]);
        Self { stream, is_busy: false, entries: Vec::new(), status: None, copy, turn: 0 }
    }

    /// For work other than launches, which the next collection also waits for.
    pub fn stream(&mut self) -> &dyn Stream {
        self.is_busy = true;
        &*self.stream
    }

    /// How many launches since the last collection can fail.
    pub fn entries(&self) -> usize {
        self.entries.len()
    }

    pub fn is_idle(&self) -> bool {
        self.stream.is_idle()
    }

    pub fn is_shared(&self) -> bool {
        self.stream.is_shared()
    }

    /// Enqueues a launch. With a meter, it runs the launch by itself and waits.
    ///
    /// # Safety
    /// As for [`Launch::run`], until the stream has done the launch. The context made the stream.
    pub unsafe fn launch(
        &mut self,
        context: &Context,
        launch: &Launch,
        (module, bound): (&Arc<SourceModule>, &dyn BoundArguments),
        mut meter: Option<&mut Meter>,
    ) -> Result<(), Failure> {
        self.is_busy = true;
        for view in &launch.views {
            // SAFETY: the launch has its turn, so nothing else uses a view that it writes.
            unsafe { view.pay_zeros(&*self.stream)? };
        }
        self.make_status(&*context.backend)?;
        let entry = if module.can_fail() { self.entry_for(launch.kernel, module) } else { 0 };
        let Self { stream, status, turn, .. } = self;
        let tickets = (*turn..).map(|turn| (entry + 1) << 1 | turn & 1);
        module.for_each_run(launch, bound, status.as_deref(), tickets, |module, dispatch| {
            // SAFETY: the dispatch matches the kernel, and nothing else uses what it writes. A
            // device keeps its modules until its journals are gone.
            unsafe {
                match &mut meter {
                    Some(meter) => stream.wait().and_then(|()| meter.run(module, dispatch))?,
                    None => context.pool.making_room(|| stream.launch(module, dispatch))?,
                }
            }
            *turn ^= 1;
            Ok(())
        })
    }

    fn make_status(&mut self, backend: &dyn Backend) -> Result<(), Failure> {
        if self.status.is_none() {
            let status = backend.allocate(Status::SIZE)?;
            // SAFETY: it has that size, and is this journal's alone.
            unsafe { self.stream.clear(&*status, Status::SIZE)? };
            self.status = Some(status);
        }
        Ok(())
    }

    fn entry_for(&mut self, kernel: &'static str, module: &Arc<SourceModule>) -> usize {
        if self.entries.len() >= MAX_OWN_ENTRIES
            && let Some(last) = self.entries.iter().rposition(|it| Arc::ptr_eq(&it.module, module))
        {
            return last;
        }
        self.entries.push(Entry { kernel, module: Arc::clone(module) });
        self.entries.len() - 1
    }

    /// Waits for the stream, once, and gives the launch that has failed.
    pub fn collect(&mut self) -> Result<Option<Failed>, Failure> {
        self.is_busy = false;
        let entries = std::mem::take(&mut self.entries);
        let Some(status) = self.status.take_if(|_| !entries.is_empty()) else {
            return self.stream.wait().map(|()| None);
        };
        // SAFETY: the copy has the size of the status, and outlives the wait.
        let copied = unsafe { self.stream.read(&*status, 0, &raw mut *self.copy) };
        copied.and(self.stream.wait())?;
        // Only a status that holds zeros is used again.
        let Some(found) = Status::read(&*self.copy) else {
            self.status = Some(status);
            return Ok(None);
        };
        let entry = (found.ticket as usize >> 1).wrapping_sub(1);
        let failed = entries.get(entry).and_then(|Entry { kernel, module }| {
            Some(Failed { entry, kernel, failure: module.failure(&found)? })
        });
        failed.map(Some).ok_or_else(|| Failure::vendor("the kernel", "it overwrote its status"))
    }
}

impl Drop for Journal {
    /// A module must not be unloaded while it runs.
    fn drop(&mut self) {
        if self.is_busy
            && let Ok(Some(Failed { kernel, failure, .. })) = self.collect()
        {
            tracing::warn!(kernel, %failure, "a device with failed work was dropped");
        }
    }
}
