use crate::context::{Context, lock};
use crate::memory::Allocation;
use crate::module::Kernel;
use crate::queue::{Command, Queue};
use crate::status::check;
use isokern_runtime::{Dispatch, Failure, Memory, Module, STATUS_SIZE};
use ocl::ffi;
use std::any::Any;
use std::collections::VecDeque;
use std::mem;
use std::sync::{Arc, Mutex};

/// The launches whose events are kept. A program that never waits must not pile them up.
const REMEMBERED: usize = 64;

/// Launches on the context's one queue for kernels, which is the host's if it has that.
pub(crate) struct Stream {
    queue: Queue,
    latest: Mutex<VecDeque<Command>>,
    context: Arc<Context>,
}

impl Stream {
    pub fn new(context: &Arc<Context>) -> Self {
        let queue = Queue::borrowed(context.launches().plain.raw());
        Self { queue, latest: Mutex::default(), context: Arc::clone(context) }
    }
}

impl isokern_runtime::Stream for Stream {
    unsafe fn launch(&self, module: &dyn Module, dispatch: &Dispatch<'_>) -> Result<(), Failure> {
        let kernel: &Kernel =
            (module as &dyn Any).downcast_ref().expect("a module of this backend");
        // SAFETY: the dispatch matches the kernel, and nothing else uses what it writes.
        let command = unsafe { kernel.start(&self.context.launches().plain, dispatch)? };
        let mut latest = lock(&self.latest);
        latest.push_back(command);
        if latest.len() > REMEMBERED
            && let Some(oldest) = latest.pop_front()
        {
            oldest.outcome()?;
        }
        // Some platforms start nothing until they are told. It does not wait.
        // SAFETY: the queue is alive.
        Ok(check("clFlush", unsafe { ffi::clFlush(self.queue.raw()) })?)
    }

    fn wait(&self) -> Result<(), Failure> {
        let latest = mem::take(&mut *lock(&self.latest));
        self.queue.finish("clFinish")?;
        Ok(latest.iter().try_for_each(Command::outcome)?)
    }

    fn is_idle(&self) -> bool {
        lock(&self.latest).back().is_none_or(Command::is_over)
    }

    fn word_spacing(&self) -> usize {
        self.context.device.sub_buffer_alignment.max(STATUS_SIZE)
    }

    unsafe fn word(&self, whole: &dyn Memory, offset: usize) -> Result<Box<dyn Memory>, Failure> {
        let region = ffi::cl_buffer_region { origin: offset, size: STATUS_SIZE };
        Ok(Box::new(Allocation::part(&self.context, whole, region)?))
    }
}
