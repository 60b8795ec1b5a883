use crate::{Counts, Failure};
use std::ffi::{CStr, c_void};
use std::ops::Range;
use std::ptr;

/// A vendor's stream, event, module, function or context, or an address on the device.
pub type Handle = usize;

/// A vendor's calls, for one device.
///
/// # Safety
/// Each `unsafe` method asks the same of its caller: the device has been [entered](Self::enter) on
/// this thread, every handle is of this device and alive, and memory that enqueued work uses stays
/// valid until that work is over.
#[allow(clippy::missing_safety_doc, reason = "the trait states the one condition")]
pub trait Driver: Send + Sync {
    /// Makes the device current on this thread, and tells what [`leave`](Self::leave) restores.
    fn enter(&self) -> Result<Handle, Failure>;
    /// Gives the host program its own device back.
    unsafe fn leave(&self, previous: Handle);

    /// The handle under which to use a stream of the host program's, if it is of this device.
    /// The device need not have been entered.
    unsafe fn adopt_stream(&self, stream: Handle) -> Result<Handle, Failure>;
    /// One that does not wait for the host program's default stream.
    unsafe fn create_stream(&self) -> Result<Handle, Failure>;
    /// It has no work left.
    unsafe fn destroy_stream(&self, stream: Handle) -> Result<(), Failure>;
    /// Waits for all that has been enqueued.
    unsafe fn synchronize(&self, stream: Handle) -> Result<(), Failure>;
    /// Whether work is left that has not failed.
    unsafe fn is_busy(&self, stream: Handle) -> bool;

    /// At least one byte. Given a stream, it allocates in that stream's order and does not wait.
    unsafe fn allocate(&self, bytes: usize, stream: Option<Handle>) -> Result<Handle, Failure>;
    /// With the stream that it was allocated with.
    unsafe fn free(&self, address: Handle, stream: Option<Handle>) -> Result<(), Failure>;
    /// The allocation around any address, if this device's kernels can reach it.
    unsafe fn allocation_around(&self, address: Handle) -> Result<Range<Handle>, Failure>;
    /// Enqueues a copy to the device.
    unsafe fn write(&self, to: Handle, from: &[u8], stream: Handle) -> Result<(), Failure>;
    /// Enqueues a copy to the host.
    unsafe fn read(&self, to: *mut [u8], from: Handle, stream: Handle) -> Result<(), Failure>;
    /// Enqueues a fill with zeros.
    unsafe fn clear(&self, address: Handle, bytes: usize, stream: Handle) -> Result<(), Failure>;
    /// Locks pages of the host's.
    unsafe fn pin(&self, start: *mut c_void, bytes: usize) -> Result<(), Failure>;
    /// Unlocks them.
    unsafe fn unpin(&self, start: *mut c_void) -> Result<(), Failure>;

    /// Loads compiled code, which outlives the module.
    unsafe fn load(&self, code: &[u8]) -> Result<Handle, Failure>;
    /// None of its kernels is running.
    unsafe fn unload(&self, module: Handle) -> Result<(), Failure>;
    /// A kernel that is ready to launch, and the most threads that its blocks can have.
    unsafe fn function(&self, module: Handle, name: &CStr) -> Result<(Handle, u32), Failure>;
    /// Enqueues a kernel.
    unsafe fn launch(&self, launch: &KernelLaunch<'_>, stream: Handle) -> Result<(), Failure>;
    /// See [`Module::take_counts`](crate::Module::take_counts).
    fn take_counts(&self, _function: Handle) -> Option<Counts> {
        None
    }

    /// A mark that takes the device's time when a stream reaches it.
    unsafe fn create_event(&self) -> Result<Handle, Failure>;
    /// No stream holds it.
    unsafe fn destroy_event(&self, event: Handle) -> Result<(), Failure>;
    /// Enqueues the mark.
    unsafe fn record(&self, event: Handle, stream: Handle) -> Result<(), Failure>;
    /// Between two marks that their stream has passed, or NaN if the device has no clock.
    unsafe fn milliseconds(&self, start: Handle, end: Handle) -> Result<f32, Failure>;
}

/// One run of a kernel.
pub struct KernelLaunch<'a> {
    /// From [`Driver::function`].
    pub function: Handle,
    /// In the first dimension, the only one.
    pub blocks: u32,
    /// In each block.
    pub threads: u32,
    /// The kernel's first argument.
    pub parameters: &'a [u8],
    /// Its other arguments.
    pub pointers: &'a [Handle],
}

impl KernelLaunch<'_> {
    /// The address of each argument. Drivers copy from there, and never write.
    pub fn arguments(&self) -> Vec<*mut c_void> {
        let pointers = self.pointers.iter().map(|it| ptr::from_ref(it) as *mut c_void);
        [self.parameters.as_ptr() as *mut c_void].into_iter().chain(pointers).collect()
    }
}

/// What a vendor's call gives through its pointer.
pub fn output<T: Default>(call: impl FnOnce(*mut T) -> Result<(), Failure>) -> Result<T, Failure> {
    let mut value = T::default();
    call(&mut value).map(|()| value)
}

/// A status other than success. After a `sticky` one, every call in the process returns it.
pub fn failure(call: &'static str, status: &str, is_sticky: bool) -> Failure {
    const LOST: &str = " (a kernel faulted, and the device is lost until the process restarts)";
    Failure::vendor(call, [status, if is_sticky { LOST } else { "" }].concat())
}
