use crate::Machine;
use crate::compiler_version;
use crate::memory::Allocation;
use crate::module::Kernel;
use isokern_runtime::{Backend, Code, DeviceClass, DeviceInfo, Failure, Memory, Module, Target};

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
        (info.warp_width, info.keeps_progress) = (warp_width, true);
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
        Ok(Box::new(Allocation::new(bytes).ok_or(Failure::out_of_memory(bytes))?))
    }

    fn load(&self, code: Code<'_>) -> Result<Box<dyn Module>, Failure> {
        let Code::Source(source) = code else {
            return Err(Failure::compile("the emulator loads only source"));
        };
        Ok(Box::new(Kernel::load(source, self.machine, self.info.max_shared_memory)?))
    }
}
