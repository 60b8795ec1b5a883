use crate::discovery::Found;
use crate::handle::Handle;
use crate::query;
use crate::status::{CallError, check};
use ocl::ffi::{self, cl_command_queue, cl_command_queue_properties, cl_event, cl_int};
use std::ptr;
use std::time::Duration;

/// An in-order command queue.
pub(crate) struct Queue(Handle);

/// The event of a command that has succeeded.
pub(crate) struct Completed(Handle);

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

    /// Enqueues one command and waits. A command that was accepted can still fail, and only its
    /// event tells.
    pub fn run(
        &self,
        call: &'static str,
        enqueue: impl FnOnce(cl_command_queue, *mut cl_event) -> cl_int,
    ) -> Result<Completed, CallError> {
        // SAFETY: an enqueue call that succeeds stores an event.
        let event = unsafe {
            Handle::create(call, ffi::clReleaseEvent, |status| {
                let mut event = ptr::null_mut();
                *status = enqueue(self.0.raw(), &mut event);
                event
            })?
        };
        // SAFETY: the queue is alive.
        check(call, unsafe { ffi::clFinish(self.0.raw()) })?;

        let mut outcome: cl_int = ffi::CL_COMPLETE;
        // SAFETY: the event is alive, and the execution status is one `cl_int`.
        check("clGetEventInfo", unsafe {
            ffi::clGetEventInfo(
                event.raw(),
                ffi::CL_EVENT_COMMAND_EXECUTION_STATUS,
                size_of::<cl_int>(),
                (&raw mut outcome).cast(),
                ptr::null_mut(),
            )
        })?;
        check(call, outcome.min(ffi::CL_SUCCESS)).map(|()| Completed(event))
    }
}

impl Completed {
    /// How long the device took, if the queue has profiling enabled.
    pub fn duration(&self) -> Result<Duration, CallError> {
        let nanoseconds = |moment| {
            // SAFETY: the event is alive, and the buffer has the stated size.
            query::number::<u64>("clGetEventProfilingInfo", |size, buffer, needed| unsafe {
                ffi::clGetEventProfilingInfo(self.0.raw(), moment, size, buffer, needed)
            })
        };
        let start = nanoseconds(ffi::CL_PROFILING_COMMAND_START)?;
        Ok(Duration::from_nanos(nanoseconds(ffi::CL_PROFILING_COMMAND_END)?.saturating_sub(start)))
    }
}
