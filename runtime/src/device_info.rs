use std::fmt;

/// What a device is, and its limits.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// The backend that drives it: `cpu`, `opencl`, `cuda` or `hip`.
    pub backend: &'static str,
    /// Its place among that backend's devices: the 1 of `cuda:1`.
    pub index: usize,
    /// The vendor's name for it.
    pub name: String,
    /// What kernels are compiled for: `avx2`, `sm_90`, `gfx90a`, or an OpenCL platform and version.
    pub architecture: String,
    /// The kind of hardware.
    pub class: DeviceClass,
    /// Global memory in bytes, where the backend reports it.
    pub memory: Option<u64>,
    /// The most shared memory that one block can have, in bytes.
    pub max_shared_memory: usize,
    /// The largest size of a kernel's arguments, in bytes.
    pub max_argument_size: usize,
    /// Threads that run in lockstep, or 1 where the backend has no such notion.
    pub warp_width: u32,
    /// Whether kernels may compute with `f64`.
    pub has_f64: bool,
    /// What runs a block.
    pub blocks: Blocks,
    /// Where all threads of a block run on one stack of the host's, its size in bytes.
    #[doc(hidden)]
    pub block_stack: Option<usize>,
    /// Whether a block that has started goes on while others wait for it.
    #[doc(hidden)]
    pub keeps_progress: bool,
}

/// The kind of hardware behind a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeviceClass {
    /// The host's processor, whichever backend drives it.
    Cpu,
    /// A graphics processor or another accelerator.
    Gpu,
}

/// What runs a block. A kernel asks the same with `Block::is_single_thread`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocks {
    /// One thread of a processor, on the CPU backend or through OpenCL.
    SingleThread {
        /// How many run at the same time.
        at_once: usize,
    },
    /// The threads of a GPU, or as many as `DeviceOptions::block_size` asks for.
    ManyThreads,
}

impl DeviceInfo {
    /// A device with no limits, for a backend to fill in.
    #[doc(hidden)]
    pub fn new(backend: &'static str, index: usize, name: String, class: DeviceClass) -> Self {
        Self {
            backend,
            index,
            name,
            architecture: String::new(),
            class,
            memory: None,
            max_shared_memory: usize::MAX,
            max_argument_size: usize::MAX,
            warp_width: 1,
            has_f64: true,
            blocks: Blocks::ManyThreads,
            block_stack: None,
            keeps_progress: false,
        }
    }
}

/// The name that opens the device, and the vendor's: `cuda:1 (NVIDIA H100)`.
impl fmt::Display for DeviceInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{} ({})", self.backend, self.index, self.name)
    }
}
