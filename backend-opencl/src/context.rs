use crate::discovery::{self, Found};
use crate::handle::Handle;
use crate::query;
use crate::queue::{Enqueue, Queue};
use crate::status::CallError;
use isokern_runtime::Failure;
use ocl::ffi::{self, cl_command_queue, cl_context};
use std::ptr;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A device's context and its queues.
pub(crate) struct Context {
    launches: Mutex<LaunchQueues>,
    /// Each transfer takes a queue to itself, so it overlaps kernels and other transfers.
    idle: Mutex<Vec<Queue>>,
    /// If there is one, all work goes on it.
    pub host_queue: Option<Queue>,
    context: Handle,
    pub device: &'static Found,
}

/// Holding these keeps other threads from launching.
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
        Ok(Self { launches, idle: Mutex::default(), host_queue: None, context, device })
    }

    /// # Safety
    /// The queue is null, or outlives the result.
    pub unsafe fn of_queue(queue: cl_command_queue) -> Result<Self, Failure> {
        let refuse = |why| Failure::input(format!("the command queue {why}"));
        if queue.is_null() {
            return Err(refuse("is null"));
        }
        let ask = |name| {
            // SAFETY: the queue is alive, and the buffer has the stated size.
            query::number::<usize>("clGetCommandQueueInfo", |size, buffer, needed| unsafe {
                ffi::clGetCommandQueueInfo(queue, name, size, buffer, needed)
            })
        };
        if ask(ffi::CL_QUEUE_PROPERTIES)? as u64 & ffi::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0
        {
            return Err(refuse("runs commands out of order"));
        }
        let id = ask(ffi::CL_QUEUE_DEVICE)?;
        let device = discovery::all()?.iter().find(|found| found.id.addr() == id);
        let device = device.ok_or_else(|| refuse("is for a device that no platform lists"))?;
        device.require_sound_compiler()?;
        let context = Handle::borrowed(ask(ffi::CL_QUEUE_CONTEXT)? as cl_context);
        let [plain, timed, host_queue] = [queue; 3].map(Queue::borrowed);
        let launches = Mutex::new(LaunchQueues { plain, timed });
        Ok(Self { launches, idle: Mutex::default(), host_queue: Some(host_queue), context, device })
    }

    pub fn raw(&self) -> cl_context {
        self.context.raw()
    }

    pub fn launches(&self) -> MutexGuard<'_, LaunchQueues> {
        lock(&self.launches)
    }

    /// Enqueues one copy or fill, and waits for it.
    pub fn transfer(&self, call: &'static str, enqueue: impl Enqueue) -> Result<(), CallError> {
        if let Some(queue) = &self.host_queue {
            return queue.run(call, enqueue).map(drop);
        }
        let idle = lock(&self.idle).pop();
        let queue = idle.map_or_else(|| Queue::new(&self.context, self.device, 0), Ok)?;
        let outcome = queue.run(call, enqueue);
        lock(&self.idle).push(queue);
        outcome.map(drop)
    }

    /// Puts one command ahead of all later ones. On the host's queue that takes no wait.
    pub fn order(&self, call: &'static str, enqueue: impl Enqueue) -> Result<(), CallError> {
        match &self.host_queue {
            Some(queue) => queue.start(call, enqueue).map(drop),
            None => self.transfer(call, enqueue),
        }
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
