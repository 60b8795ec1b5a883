use isokern::{Device, DeviceClass, DeviceInfo, DeviceOptions, Error};
use isokern::{InstructionSet, Schedule, Target};
use isokern_emulator::{Machine, Order, WarpWidth};

/// It leaves a warp of either width partly filled.
const ODD_BLOCK: u32 = 33;
/// Small enough that most launches are split into several runs.
const SPLIT_AT: u64 = 1000;

/// One way to run kernels. No result may depend on which.
pub(crate) struct Variant {
    pub name: String,
    place: Place,
    options: DeviceOptions,
}

#[derive(Clone)]
enum Place {
    Device(String),
    Emulator(Machine),
}

impl Variant {
    /// What the others are compared with, where no file holds the right result.
    pub fn plainest() -> Self {
        Self::cpu("baseline, 1 thread", one_thread().instruction_set(InstructionSet::Baseline))
    }

    pub fn of_device(info: &DeviceInfo) -> Vec<Self> {
        if info.backend == "cpu" {
            return Self::of_cpu();
        }
        let place = Place::Device(format!("{}:{}", info.backend, info.index));
        let largest = (info.class == DeviceClass::Gpu).then_some(Some(1024));
        let sizes = [None, Some(ODD_BLOCK), Some(1)].into_iter().chain(largest);
        sizes.map(|size| Self::with_blocks("", place.clone(), size)).collect()
    }

    fn of_cpu() -> Vec<Self> {
        let sets = InstructionSet::available()
            .iter()
            .map(|&set| Self::cpu(&format!("{set}, 1 thread"), one_thread().instruction_set(set)));
        let threads = |count| DeviceOptions::new().threads(count);
        sets.chain([
            Self::cpu("2 threads", threads(2)),
            Self::cpu("7 threads", threads(7)),
            Self::cpu("reversed order", one_thread().schedule(Schedule::Reversed)),
            Self::cpu("shuffled order", one_thread().schedule(Schedule::Shuffled(1))),
            Self::cpu("shuffled order, 3 threads", threads(3).schedule(Schedule::Shuffled(2))),
        ])
        .collect()
    }

    pub fn of_emulator(target: Target) -> Vec<Self> {
        [
            (WarpWidth::Narrow, Order::Ascending, None),
            (WarpWidth::Wide, Order::Descending, None),
            (WarpWidth::Narrow, Order::Descending, Some(ODD_BLOCK)),
            (WarpWidth::Wide, Order::Ascending, Some(1)),
        ]
        .map(|(warp_width, order, size)| {
            let direction = if order == Order::Ascending { "" } else { "reversed order, " };
            let prefix = format!("warp {}, {direction}", warp_width as u32);
            Self::with_blocks(&prefix, Place::Emulator(Machine { target, warp_width, order }), size)
        })
        .into()
    }

    fn cpu(name: &str, options: DeviceOptions) -> Self {
        Self { name: name.to_owned(), place: Place::Device("cpu".to_owned()), options }
    }

    fn with_blocks(prefix: &str, place: Place, size: Option<u32>) -> Self {
        let options = DeviceOptions::new();
        let (blocks, options) = match size {
            None => ("default blocks".to_owned(), options),
            Some(ODD_BLOCK) => (
                format!("blocks of {ODD_BLOCK}, split launches"),
                options.block_size(ODD_BLOCK).max_threads(SPLIT_AT),
            ),
            Some(size) => (format!("blocks of {size}"), options.block_size(size)),
        };
        // One self-test settles a device, and it is the first variant that has default blocks.
        Self { name: [prefix, &blocks].concat(), place, options: options.self_test(size.is_none()) }
    }

    pub fn open(&self, fast_math: bool) -> Result<Device, Error> {
        // What is on trial is the compiler that is here now, not what some cache has kept.
        let options = self.options.clone().cache_folder(None).fast_math(fast_math);
        match &self.place {
            Place::Device(name) => Device::open_with(name, &options),
            Place::Emulator(machine) => {
                Device::from_backend(isokern_emulator::open(*machine)?, &options)
            }
        }
    }
}

fn one_thread() -> DeviceOptions {
    DeviceOptions::new().threads(1)
}
