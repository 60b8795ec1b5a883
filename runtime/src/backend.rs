use crate::stream::Immediate;
use crate::{Counts, DeviceInfo, Failure, Stream, Target};
use std::any::Any;
use std::ffi::c_void;
use std::ptr::NonNull;
use std::time::Duration;

/// One open device. Any thread may call it, and every call returns when its work is done.
///
/// A backend with a [`host_stream`](Self::host_stream) does all its work in that stream's order.
/// Allocating, clearing and freeing then do not wait, and kernels run only through the stream.
pub trait Backend: Send + Sync {
    /// The device's name and limits.
    fn info(&self) -> &DeviceInfo;

    /// The language this device compiles, or `None` if it runs native code.
    fn target(&self) -> Option<Target>;

    /// Allocates `bytes`, which may be 0, aligned to at least 128. Memory for native code holds
    /// zeros, and any other holds anything.
    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>, Failure>;

    /// Makes one kernel ready to launch.
    fn load(&self, code: Code<'_>) -> Result<Box<dyn Module>, Failure>;

    /// All that decides what a source compiles to, other than the source: the compiler, its version,
    /// the architecture and the flags. With `None`, nothing is kept in the kernel cache.
    fn fingerprint(&self, fast_math: bool) -> Option<String> {
        let _ = fast_math;
        None
    }

    /// Like [`load`](Self::load), from what [`Module::binary`] gave for the same source and
    /// fingerprint.
    fn load_binary(&self, source: Source<'_>, binary: &[u8]) -> Result<Box<dyn Module>, Failure> {
        let _ = binary;
        self.load(Code::Source(source))
    }

    /// Locks host memory for fast copies, until the result is dropped. `None` means that this
    /// backend gains nothing by it.
    ///
    /// # Safety
    /// The memory is whole pages, at least one, and outlives the result.
    unsafe fn pin(
        &self,
        start: NonNull<u8>,
        bytes: usize,
    ) -> Result<Option<Box<dyn Send + Sync>>, Failure> {
        let _ = (start, bytes);
        Ok(None)
    }

    /// Succeeds if [`load`](Self::load) has the compiler that it needs.
    fn require_compiler(&self) -> Result<(), Failure> {
        Ok(())
    }

    /// Whether binaries for a bundle's architecture run here. The highest rank runs best.
    fn rank_of(&self, architecture: &str) -> Option<u32> {
        let _ = architecture;
        None
    }

    /// A new stream. Unless the device has such things, it does all work at once.
    fn new_stream(&self) -> Result<Box<dyn Stream>, Failure> {
        Ok(Box::new(Immediate))
    }

    /// The host program's stream, if this backend was opened on one.
    fn host_stream(&self) -> Option<Box<dyn Stream>> {
        None
    }

    /// Whether it works on the host program's stream or threads, and so may start no thread.
    fn is_guest(&self) -> bool {
        self.host_stream().is_some()
    }

    /// A backend on another of the host program's streams, which can run this one's modules.
    ///
    /// # Safety
    /// The stream is the vendor's handle, and outlives the result and all that it makes.
    unsafe fn beside(&self, stream: *mut c_void) -> Result<Box<dyn Backend>, Failure> {
        let _ = stream;
        Err(Failure::input("this device has no streams".to_owned()))
    }

    /// Wraps device memory of the host program's. Native code needs no wrapper.
    ///
    /// # Safety
    /// If the handle is an object, as in OpenCL, that object is alive.
    unsafe fn borrow(&self, memory: NonNull<c_void>) -> Result<Loan, Failure> {
        let _ = memory;
        Err(Failure::input("this device cannot borrow memory".to_owned()))
    }
}

/// Device memory that belongs to the host program.
pub struct Loan {
    /// Dropping it frees nothing.
    pub memory: Box<dyn Memory>,
    /// Where it starts, as far as alignment goes.
    pub address: usize,
    /// The bytes from there to the end of the host program's allocation.
    pub room: usize,
}

/// One allocation. It keeps alive whatever it needs of its device, and is freed on drop.
pub trait Memory: Any + Send + Sync {
    /// Copies `bytes`, which may be empty, to the allocation at `offset`.
    ///
    /// # Safety
    /// The range lies inside the allocation, and nothing else uses it meanwhile.
    unsafe fn write(&self, offset: usize, bytes: &[u8]) -> Result<(), Failure>;

    /// Fills `bytes`, which may be empty, from the allocation at `offset`.
    ///
    /// # Safety
    /// The range lies inside the allocation, and nothing writes to it meanwhile. `bytes` can be
    /// written, and need not be initialised.
    unsafe fn read(&self, offset: usize, bytes: *mut [u8]) -> Result<(), Failure>;

    /// Zeroes the first `bytes` of the allocation.
    ///
    /// # Safety
    /// As for [`write`](Self::write).
    unsafe fn clear(&self, bytes: usize) -> Result<(), Failure> {
        const STEP: usize = 1 << 20;
        let zeros = vec![0; bytes.min(STEP)];
        (0..bytes).step_by(STEP).try_for_each(|offset| {
            // SAFETY: the range lies inside the allocation, and no other use conflicts.
            unsafe { self.write(offset, &zeros[..STEP.min(bytes - offset)]) }
        })
    }

    /// Where native code finds the allocation. Only the CPU backend has such an address.
    fn host_address(&self) -> Option<NonNull<u8>> {
        None
    }
}

/// A kernel in the form that [`Backend::target`] asks for.
#[derive(Clone, Copy)]
pub enum Code<'a> {
    /// Printed source.
    Source(Source<'a>),
    /// The CPU backend's entry points.
    Native(&'a dyn Any),
}

/// A self-contained translation unit with one kernel.
///
/// The kernel takes a parameter block by value, then pointers to global memory. It uses only the
/// first grid dimension, and declares its shared memory statically.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// The source text.
    pub text: &'a str,
    /// The kernel's name, unmangled.
    pub entry: &'a str,
    /// Lets the compiler fuse and approximate, which gives up identical bits.
    pub fast_math: bool,
}

/// A loaded kernel. It keeps alive whatever it needs of its device.
pub trait Module: Any + Send + Sync {
    /// The most threads that a block of this kernel can have on this device.
    fn max_block_size(&self) -> u32;

    /// The compiled kernel, for [`Backend::load_binary`].
    fn binary(&self) -> Option<Vec<u8>> {
        None
    }

    /// Runs the kernel and waits for it.
    ///
    /// # Safety
    /// `dispatch` matches the kernel's signature, its buffers come from the module's own backend,
    /// and nothing else uses the memory that the kernel writes.
    unsafe fn run(&self, dispatch: &Dispatch<'_>) -> Result<(), Failure>;

    /// Like [`run`](Self::run), and tells how long it took by the device's clock, if there is one.
    ///
    /// # Safety
    /// As for `run`.
    unsafe fn run_timed(&self, dispatch: &Dispatch<'_>) -> Result<Option<Duration>, Failure> {
        // SAFETY: the dispatch matches the kernel, and nothing else uses what it writes.
        unsafe { self.run(dispatch) }.map(|()| None)
    }

    /// Whether, to judge by earlier runs, native code for so many units takes only microseconds.
    fn is_brief(&self, units: usize) -> bool {
        let _ = units;
        false
    }

    /// What each thread of the kernel takes.
    fn resources(&self) -> Resources {
        Resources::default()
    }

    /// What the runs since the last call did, if the device is simulated.
    fn take_counts(&self) -> Option<Counts> {
        None
    }
}

/// What each thread of a kernel takes, as far as the backend tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Resources {
    /// Registers.
    pub registers: Option<u32>,
    /// Bytes that did not fit in registers.
    pub spilled_bytes: Option<u32>,
}

/// The geometry and arguments of one run of a [`Module`].
#[derive(Clone, Copy)]
pub struct Dispatch<'a> {
    /// At least 1. A device that compiles source gets at most 2³⁰ threads in all.
    pub blocks: u64,
    /// Threads in each block, from 1 to [`Module::max_block_size`].
    pub block_size: u32,
    /// The parameter block: never empty, and aligned to 8 on the device. For native code it is a
    /// pointer to the bound arguments, and `blocks` counts items as well as blocks.
    pub parameters: &'a [u8],
    /// The pointer arguments. `None` passes a null pointer.
    pub buffers: &'a [Option<&'a dyn Memory>],
    /// How many bytes into each buffer its pointer is, or 0 past the end of this list. OpenCL
    /// cannot pass such a pointer, so its kernels find the same offsets in the parameter block.
    pub offsets: &'a [usize],
}

impl<'a> Dispatch<'a> {
    /// Each buffer with its offset.
    pub fn pointers(&self) -> impl Iterator<Item = (Option<&'a dyn Memory>, usize)> {
        self.buffers.iter().copied().zip(self.offsets.iter().copied().chain(std::iter::repeat(0)))
    }
}
