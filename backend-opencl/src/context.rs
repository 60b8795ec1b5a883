use crate::discovery::Found;
use crate::handle::Handle;
use crate::queue::Queue;
use crate::status::CallError;
use ocl::ffi::{self, cl_command_queue, cl_context, cl_event, cl_int};
use std::ptr;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A device's context and its queues.
pub(crate) struct Context {
    launches: Mutex<LaunchQueues>,
    /// Each transfer takes a queue to itself, so it overlaps kernels and other transfers.
    idle: Mutex<Vec<Queue>>,
    context: Handle,
    pub device: &'static Found,
}

/// Holding these keeps other threads from launching, or setting a kernel's arguments.
pub(crate) struct LaunchQueues {
    pub plain: Queue,
    pub timed: Queue,
}

impl Context {
    pub fn new(device: &'static Found) -> Result<Self, CallError> {
        let properties = [ffi::CL_CONTEXT_PLATFORM as isize, device.platform as isize, 0];
        // SAFETY: the property list ends in zero, and the device belongs to the platform.
        let context = unsafe {
            Handle::create("clCreateContext", ffi::clReleaseContext, |status| {
                let no_data = ptr::null_mut();
                ffi::clCreateContext(properties.as_ptr(), 1, &device.id, None, no_data, status)
            })?
        };
        let launches = Mutex::new(LaunchQueues {
            plain: Queue::new(&context, device, 0)?,
            timed: Queue::new(&context, device, ffi::CL_QUEUE_PROFILING_ENABLE)?,
        });
        Ok(Self { launches, idle: Mutex::default(), context, device })
    }

    pub fn raw(&self) -> cl_context {
        self.context.raw()
    }

    pub fn launches(&self) -> MutexGuard<'_, LaunchQueues> {
        lock(&self.launches)
    }

    /// Enqueues one copy or fill, and waits for it.
    pub fn transfer(
        &self,
        call: &'static str,
        enqueue: impl FnOnce(cl_command_queue, *mut cl_event) -> cl_int,
    ) -> Result<(), CallError> {
        let idle = lock(&self.idle).pop();
        let queue = idle.map_or_else(|| Queue::new(&self.context, self.device, 0), Ok)?;
        let outcome = queue.run(call, enqueue);
        lock(&self.idle).push(queue);
        outcome.map(drop)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
