use crate::discovery::Found;
use crate::handle::Handle;
use crate::query;
use crate::status::{CallError, check};
use ocl::ffi::{self, cl_command_queue, cl_command_queue_properties, cl_event, cl_int};
use std::ptr;
use std::time::Duration;

/// An in-order command queue.
pub(crate) struct Queue(Handle);

/// The event of a command. One that was accepted can still fail, and only its event tells.
pub(crate) struct Command {
    event: Handle,
    call: &'static str,
}

impl Queue {
    /// `context` was made for `device`.
    pub fn new(
        context: &Handle,
        device: &Found,
        properties: cl_command_queue_properties,
    ) -> Result<Self, CallError> {
        // SAFETY: the context and the device are alive.
        let queue = unsafe {
            Handle::create("clCreateCommandQueue", ffi::clReleaseCommandQueue, |status| {
                ffi::clCreateCommandQueue(context.raw(), device.id, properties, status)
            })
        };
        queue.map(Self)
    }

    /// A queue that something else keeps alive.
    pub fn borrowed(raw: cl_command_queue) -> Self {
        Self(Handle::borrowed(raw))
    }

    pub fn raw(&self) -> cl_command_queue {
        self.0.raw()
    }

    /// Enqueues one command.
    pub fn start(&self, call: &'static str, enqueue: impl Enqueue) -> Result<Command, CallError> {
        // SAFETY: an enqueue call that succeeds stores an event.
        let event = unsafe {
            Handle::create(call, ffi::clReleaseEvent, |status| {
                let mut event = ptr::null_mut();
                *status = enqueue(self.raw(), &mut event);
                event
            })?
        };
        Ok(Command { event, call })
    }

    /// Enqueues one command and waits.
    pub fn run(&self, call: &'static str, enqueue: impl Enqueue) -> Result<Command, CallError> {
        self.complete(self.start(call, enqueue)?)
    }

    /// Waits for a command of this queue.
    pub fn complete(&self, command: Command) -> Result<Command, CallError> {
        self.finish(command.call)?;
        command.outcome().map(|()| command)
    }

    pub fn finish(&self, call: &'static str) -> Result<(), CallError> {
        // SAFETY: the queue is alive.
        check(call, unsafe { ffi::clFinish(self.raw()) })
    }
}

/// A `clEnqueue…` call, given its queue and a place for its event.
pub(crate) trait Enqueue: FnOnce(cl_command_queue, *mut cl_event) -> cl_int {}

impl<F: FnOnce(cl_command_queue, *mut cl_event) -> cl_int> Enqueue for F {}

impl Command {
    /// An error if the command has failed by now.
    pub fn outcome(&self) -> Result<(), CallError> {
        check(self.call, self.status()?.min(ffi::CL_SUCCESS))
    }

    /// Waits until it is over. Its [`outcome`](Self::outcome) tells how it ended.
    pub fn wait(&self) {
        // SAFETY: the event is alive.
        unsafe { ffi::clWaitForEvents(1, &self.event.raw()) };
    }

    pub fn is_over(&self) -> bool {
        !self.status().is_ok_and(|status| status > ffi::CL_COMPLETE)
    }

    fn status(&self) -> Result<cl_int, CallError> {
        let mut outcome: cl_int = ffi::CL_COMPLETE;
        // SAFETY: the event is alive, and the execution status is one `cl_int`.
        check("clGetEventInfo", unsafe {
            ffi::clGetEventInfo(
                self.event.raw(),
                ffi::CL_EVENT_COMMAND_EXECUTION_STATUS,
                size_of::<cl_int>(),
                (&raw mut outcome).cast(),
                ptr::null_mut(),
            )
        })?;
        Ok(outcome)
    }

    /// How long the device took, if the queue has profiling enabled.
    pub fn duration(&self) -> Result<Duration, CallError> {
        let nanoseconds = |moment| {
            // SAFETY: the event is alive, and the buffer has the stated size.
            query::number::<u64>("clGetEventProfilingInfo", |size, buffer, needed| unsafe {
                ffi::clGetEventProfilingInfo(self.event.raw(), moment, size, buffer, needed)
            })
        };
        let start = nanoseconds(ffi::CL_PROFILING_COMMAND_START)?;
        Ok(Duration::from_nanos(nanoseconds(ffi::CL_PROFILING_COMMAND_END)?.saturating_sub(start)))
    }
}
