use crate::compiler_version;
use crate::memory::Allocation;
use crate::module::Kernel;
use isokern_runtime::{Backend, Code, DeviceClass, DeviceInfo, Failure, Memory, Module, Target};

/// What an emulated device is like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Machine {
    /// [`Target::Cuda`] or [`Target::Hip`].
    pub target: Target,
    /// What `warpSize` and the warp functions go by.
    pub warp_width: WarpWidth,
    /// The order of the blocks, and of the threads between two barriers.
    pub order: Order,
}

impl Machine {
    /// Like an NVIDIA GPU.
    pub const CUDA: Self =
        Self { target: Target::Cuda, warp_width: WarpWidth::Narrow, order: Order::Ascending };
    /// Like an AMD GPU, and unlike [`Self::CUDA`] in every way.
    pub const HIP: Self =
        Self { target: Target::Hip, warp_width: WarpWidth::Wide, order: Order::Descending };
}

/// The threads in a warp.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarpWidth {
    /// As on NVIDIA's GPUs and AMD's RDNA.
    Narrow = 32,
    /// As on AMD's CDNA.
    Wide = 64,
}

/// A missing barrier gives another result in one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// From index 0 up.
    Ascending,
    /// From the last index down.
    Descending,
}

impl Order {
    pub(crate) fn indices(self, count: u32) -> impl Iterator<Item = u32> {
        (0..count).map(move |step| if self == Self::Ascending { step } else { count - 1 - step })
    }
}

pub(crate) struct Device {
    info: DeviceInfo,
    machine: Machine,
}

impl Device {
    pub fn open(machine: Machine) -> Result<Self, Failure> {
        // The limits are those of the vendors' current GPUs.
        let shared_kibibytes = match machine.target {
            Target::Cuda => 48,
            Target::Hip => 64,
            other => {
                let reason = format!("there is no emulator for {other}");
                return Err(Failure::unavailable(reason, "choose cuda or hip"));
            }
        };
        compiler_version()?;
        let warp_width = machine.warp_width as u32;
        let name = format!("emulated, warp {warp_width}");
        let mut info = DeviceInfo::new(machine.target.name(), 0, name, DeviceClass::Cpu);
        info.architecture = "emulator".to_owned();
        info.max_shared_memory = shared_kibibytes << 10;
        info.max_argument_size = 4096;
        info.warp_width = warp_width;
        Ok(Self { info, machine })
    }
}

impl Backend for Device {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn target(&self) -> Option<Target> {
        Some(self.machine.target)
    }

    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>, Failure> {
        Ok(Box::new(Allocation::zeroed(bytes).ok_or(Failure::out_of_memory(bytes))?))
    }

    fn load(&self, code: Code<'_>) -> Result<Box<dyn Module>, Failure> {
        let Code::Source(source) = code else {
            return Err(Failure::compile("the emulator loads only source"));
        };
        Ok(Box::new(Kernel::load(source, self.machine, self.info.max_shared_memory)?))
    }
}
