use crate::context::Context;
use crate::runtime::{Handle, OUT_OF_MEMORY, STICKY};
use isokern_runtime::{Failure, Loan, Memory};
use std::any::Any;
use std::ptr;
use std::sync::Arc;

pub(crate) struct Allocation {
    address: Handle,
    is_own: bool,
    context: Arc<Context>,
}

// SAFETY: the address is never dereferenced on the host, and is valid on every thread.
unsafe impl Send for Allocation {}
// SAFETY: as above.
unsafe impl Sync for Allocation {}

impl Allocation {
    pub fn zeroed(context: &Arc<Context>, bytes: usize) -> Result<Self, Failure> {
        // A size of zero gives a null pointer, which kernels take for an absent buffer.
        let size = bytes.max(1);
        let (hip, _current) = (context.hip, context.enter()?);
        let mut address = ptr::null_mut();
        // Plain freeing waits for the whole device.
        // SAFETY: the pointer is to a local.
        let (call, status) = unsafe {
            match context.host_stream {
                Some(stream) => {
                    ("hipMallocAsync", (hip.hipMallocAsync)(&mut address, size, stream))
                }
                None => ("hipMalloc", (hip.hipMalloc)(&mut address, size)),
            }
        };
        hip.check(call, status).map_err(|failure| match status {
            OUT_OF_MEMORY => Failure::out_of_memory(bytes),
            _ => failure,
        })?;
        let allocation = Self { address, is_own: true, context: Arc::clone(context) };
        // SAFETY: the range is the whole allocation.
        unsafe { allocation.clear(size)? };
        Ok(allocation)
    }

    /// Memory that something else frees.
    pub fn at(context: &Arc<Context>, address: Handle) -> Self {
        Self { address, is_own: false, context: Arc::clone(context) }
    }

    pub fn borrow(context: &Arc<Context>, address: Handle) -> Result<Loan, Failure> {
        let (hip, _current) = (context.hip, context.enter()?);
        let (mut start, mut size) = (ptr::null_mut(), 0);
        // SAFETY: the pointers are to locals, and any address may be asked about.
        let status = unsafe { (hip.hipMemGetAddressRange)(&mut start, &mut size, address) };
        // The status for an unknown address differs between versions.
        let unknown = || Failure::input("the borrowed memory is unknown to HIP".to_owned());
        hip.check("hipMemGetAddressRange", status)
            .map_err(|failure| if STICKY.contains(&status) { failure } else { unknown() })?;
        let room = (start.addr() + size).saturating_sub(address.addr());
        Ok(Loan { memory: Box::new(Self::at(context, address)), address: address.addr(), room })
    }

    /// What a kernel receives for `memory`.
    pub fn argument(memory: Option<&dyn Memory>) -> Handle {
        memory.map_or(ptr::null_mut(), |memory| {
            let own: Option<&Self> = (memory as &dyn Any).downcast_ref();
            own.expect("a dispatch holds buffers of its own backend").address
        })
    }
}

impl Memory for Allocation {
    unsafe fn write(&self, offset: usize, bytes: &[u8]) -> Result<(), Failure> {
        if bytes.is_empty() {
            return Ok(());
        }
        let to = self.address.wrapping_byte_add(offset);
        // SAFETY: the caller vouches for the range, and `run` waits for the copy.
        self.context.enter()?.run("hipMemcpyHtoDAsync", |hip, stream| unsafe {
            (hip.hipMemcpyHtoDAsync)(to, bytes.as_ptr().cast(), bytes.len(), stream)
        })
    }

    unsafe fn read(&self, offset: usize, bytes: &mut [u8]) -> Result<(), Failure> {
        if bytes.is_empty() {
            return Ok(());
        }
        let from = self.address.wrapping_byte_add(offset);
        // SAFETY: the caller vouches for the range, and `run` waits for the copy.
        self.context.enter()?.run("hipMemcpyDtoHAsync", |hip, stream| unsafe {
            (hip.hipMemcpyDtoHAsync)(bytes.as_mut_ptr().cast(), from, bytes.len(), stream)
        })
    }

    unsafe fn clear(&self, bytes: usize) -> Result<(), Failure> {
        if bytes == 0 {
            return Ok(());
        }
        // SAFETY: the caller vouches for the range, and later work comes after the fill.
        self.context.enter()?.order("hipMemsetD8Async", |hip, stream| unsafe {
            (hip.hipMemsetD8Async)(self.address, 0, bytes, stream)
        })
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let hip = self.context.hip;
        if self.is_own
            && let Ok(_current) = self.context.enter()
        {
            // SAFETY: this value owns the allocation, and all work on it is over or ahead in the stream.
            unsafe {
                match self.context.host_stream {
                    Some(stream) => (hip.hipFreeAsync)(self.address, stream),
                    None => (hip.hipFree)(self.address),
                }
            };
        }
    }
}
