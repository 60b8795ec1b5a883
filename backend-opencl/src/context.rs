use crate::discovery::Found;
use crate::handle::Handle;
use crate::status::{CallError, check};
use ocl::ffi::{self, cl_command_queue, cl_context, cl_event, cl_int};
use std::ptr;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A device's context and its one in-order queue.
pub(crate) struct Context {
    queue: Mutex<Queue>,
    context: Handle,
}

/// The command queue. Holding it keeps other threads from submitting or setting arguments.
pub(crate) struct Queue(Handle);

impl Context {
    pub fn new(device: &Found) -> Result<Self, CallError> {
        let properties = [ffi::CL_CONTEXT_PLATFORM as isize, device.platform as isize, 0];
        // SAFETY: the property list ends in zero, and the device belongs to the platform.
        let context = unsafe {
            Handle::create("clCreateContext", ffi::clReleaseContext, |status| {
                let no_data = ptr::null_mut();
                ffi::clCreateContext(properties.as_ptr(), 1, &device.id, None, no_data, status)
            })?
        };
        // SAFETY: the context was made for this device.
        let queue = unsafe {
            Handle::create("clCreateCommandQueue", ffi::clReleaseCommandQueue, |status| {
                ffi::clCreateCommandQueue(context.raw(), device.id, 0, status)
            })?
        };
        Ok(Self { queue: Mutex::new(Queue(queue)), context })
    }

    pub fn raw(&self) -> cl_context {
        self.context.raw()
    }

    pub fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Queue {
    /// Enqueues one command and waits. A command that was accepted can still fail, and only its
    /// event tells.
    pub fn run(
        &self,
        call: &'static str,
        enqueue: impl FnOnce(cl_command_queue, *mut cl_event) -> cl_int,
    ) -> Result<(), CallError> {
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
        check(call, outcome.min(ffi::CL_SUCCESS))
    }
}
