//! Working inside a host program: with its memory, on its stream or on its threads.

use crate::{Buffer, Device, DeviceOptions, Error, Plain, Target, ThreadPool, backends};
use std::ffi::c_void;

impl Device {
    /// Opens the CPU, to run kernels on the host program's threads. It starts no thread, so a
    /// launch returns when its work is done, even on a [`queue`](Self::queue).
    ///
    /// The pool takes the place of [`DeviceOptions::threads`].
    pub fn on_thread_pool(
        pool: impl ThreadPool + 'static,
        options: &DeviceOptions,
    ) -> Result<Self, Error> {
        Self::from_backend(backends::open_on_pool(pool, options)?, options)
    }

    /// Opens the device of a host program's `cudaStream_t`, `hipStream_t` or in-order
    /// `cl_command_queue`, to work on that stream and in its context.
    ///
    /// Launches, algorithms and new buffers of zeros are then enqueued, and the call returns.
    /// [`finish`](Self::finish) tells whether a check has failed, in which case no launch behind
    /// that one has run. Opening, copying to or from the host, and dropping the device with work in
    /// flight wait for the stream. The device's [`queue`](Self::queue)s are all that one stream.
    ///
    /// # Safety
    /// `stream` is a handle of `target`'s kind, which outlives the device, its clones and its
    /// buffers. So does its context.
    pub unsafe fn on_stream(
        target: Target,
        stream: *mut c_void,
        options: &DeviceOptions,
    ) -> Result<Self, Error> {
        let (driver, _) = backends::parse_name(target.name())?;
        // SAFETY: the stream outlives the result and all that it makes.
        Self::from_backend(unsafe { driver.open_on(stream)? }, options)
    }

    /// A device on another stream of this one's context, with the same options. The two share
    /// their loaded kernels, but not their buffers. It does not wait, and runs no self-test.
    ///
    /// # Safety
    /// As for [`on_stream`](Self::on_stream).
    pub unsafe fn with_stream(&self, stream: *mut c_void) -> Result<Self, Error> {
        // SAFETY: the stream outlives the result and all that it makes.
        Ok(Self { context: unsafe { self.context.with_stream(stream)? } })
    }

    /// A buffer over `len` elements of the host program's memory, which is never copied or freed:
    /// an address for the CPU, a device pointer for CUDA and HIP, or a `cl_mem` for OpenCL.
    ///
    /// Null and misaligned memory is refused, and on a device so is an allocation that is too
    /// short. With a `len` of 0, `memory` is ignored. NaNs that kernels write there are not made
    /// canonical, unless they are read through the buffer.
    ///
    /// # Safety
    /// - The memory holds `len` valid values. On the CPU they lie as Rust has them, and elsewhere
    ///   as C would lay them out; for numbers, arrays and `repr(C)` structs of them, those agree.
    ///   An enum's tag names one of its variants, and a `bool` is 0 or 1.
    /// - It lives until the buffer is dropped and the work that uses it is over.
    /// - While work reads it nothing else writes to it, and while work writes to it nothing else
    ///   uses it, another borrowed buffer included. Memory that is read-only is only read.
    pub unsafe fn borrow_memory<T: Plain>(
        &self,
        memory: *mut c_void,
        len: usize,
    ) -> Result<Buffer<T>, Error> {
        // SAFETY: the memory holds `len` elements, and outlives the buffer.
        unsafe { self.context.borrow_memory(memory, len) }
    }

    /// Waits for the host program's stream, and returns the first check that has failed since the
    /// last such wait. Reading any of the device's buffers does the same.
    ///
    /// A device that is not [on a stream](Self::on_stream) has nothing to wait for here: its
    /// launches return their own errors, and each [`Queue`](crate::Queue) has its own `finish`.
    pub fn finish(&self) -> Result<(), Error> {
        self.context.finish()
    }
}
