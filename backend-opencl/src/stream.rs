use crate::context::{Context, lock};
use crate::memory::{FILL, READ, WRITE, clearing, reading, writing};
use crate::module::Kernel;
use crate::queue::{Command, Queue};
use crate::status::check;
use isokern_runtime::{Dispatch, Failure, Memory, Module};
use ocl::ffi;
use std::any::Any;
use std::collections::VecDeque;
use std::mem;
use std::sync::{Arc, Mutex};

/// The commands whose events are kept. A program that never waits must not pile them up.
const REMEMBERED: usize = 64;

/// Work on the context's one queue for kernels, which is the host's if it has that.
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

    fn remember(&self, command: Command) -> Result<(), Failure> {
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
}

impl isokern_runtime::Stream for Stream {
    unsafe fn launch(&self, module: &dyn Module, dispatch: &Dispatch<'_>) -> Result<(), Failure> {
        let kernel: &Kernel =
            (module as &dyn Any).downcast_ref().expect("a module of this backend");
        // SAFETY: the dispatch matches the kernel, and nothing else uses what it writes.
        let command = unsafe { kernel.start(&self.context.launches().plain, dispatch) };
        self.remember(command.map_err(|error| match error.status {
            // The first use of an uncleared buffer allocates it, and does not tell which.
            ffi::CL_MEM_OBJECT_ALLOCATION_FAILURE => Failure::out_of_memory(0),
            _ => error.into(),
        })?)
    }

    unsafe fn clear(&self, memory: &dyn Memory, bytes: usize) -> Result<(), Failure> {
        // SAFETY: the caller keeps the range until it has waited.
        let command = self.context.launches().plain.start(FILL, unsafe { clearing(memory, bytes) });
        self.remember(command.map_err(|error| error.while_allocating(bytes))?)
    }

    unsafe fn write(&self, to: &dyn Memory, offset: usize, from: &[u8]) -> Result<(), Failure> {
        // SAFETY: the caller keeps both sides until it has waited.
        let command =
            self.context.launches().plain.start(WRITE, unsafe { writing(to, offset, from) });
        self.remember(command.map_err(|error| error.while_allocating(from.len()))?)
    }

    unsafe fn read(&self, from: &dyn Memory, offset: usize, to: *mut [u8]) -> Result<(), Failure> {
        // SAFETY: the caller keeps both sides until it has waited.
        let command =
            self.context.launches().plain.start(READ, unsafe { reading(from, offset, to) });
        self.remember(command?)
    }

    fn wait(&self) -> Result<(), Failure> {
        let latest = mem::take(&mut *lock(&self.latest));
        self.queue.finish("clFinish")?;
        // Rusticl's `clFinish` does not wait for what has been flushed.
        latest.back().into_iter().for_each(Command::wait);
        Ok(latest.iter().try_for_each(Command::outcome)?)
    }

    fn is_idle(&self) -> bool {
        lock(&self.latest).back().is_none_or(Command::is_over)
    }

    fn is_shared(&self) -> bool {
        true
    }
}
