use isokern::{Device, DeviceClass, DeviceInfo, DeviceOptions, Error};
use isokern::{InstructionSet, Schedule, Target};
use isokern_emulator::{Machine, Order, WarpWidth};

/// How a device that compiles source lays a launch out.
#[derive(Clone, Copy)]
enum Geometry {
    /// What a program gets.
    Default,
    Blocks(u32),
    /// Partly filled warps, launches split into several runs, and the given width of indices.
    Awkward {
        narrow_indices: bool,
    },
}

/// One way to run kernels. No result may depend on which.
pub(crate) struct Variant {
    pub name: String,
    place: Runner,
    options: DeviceOptions,
}

#[derive(Clone)]
enum Runner {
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
        let place = Runner::Device(format!("{}:{}", info.backend, info.index));
        let is_gpu = info.class == DeviceClass::Gpu;
        // Each device also gets the width of indices that it would not get by default.
        let awkward = Geometry::Awkward { narrow_indices: !is_gpu };
        // A processor's default is blocks of 1, so it also gets what a GPU would.
        let opposite = Geometry::Blocks(if is_gpu { 1 } else { 256 });
        let geometries = [Geometry::Default, awkward, opposite].into_iter();
        let geometries = geometries.chain(is_gpu.then_some(Geometry::Blocks(1024)));
        geometries.map(|geometry| Self::laid_out("", place.clone(), geometry)).collect()
    }

    /// Every geometry of a GPU, in three orders. Unless `thorough`, a vendor's devices get one each.
    pub fn of_simulator(info: &DeviceInfo, thorough: bool) -> Vec<Self> {
        let place = Runner::Device(format!("{}:{}", info.backend, info.index));
        let all = [
            ("", Schedule::Forward, Geometry::Default),
            (
                "shuffled order, ",
                Schedule::Shuffled(1),
                Geometry::Awkward { narrow_indices: false },
            ),
            ("reversed order, ", Schedule::Reversed, Geometry::Blocks(1024)),
            ("", Schedule::Forward, Geometry::Blocks(1)),
        ];
        // Blocks of 1 take most of the time, since each warp has one lane at work.
        let chosen =
            if thorough { &all[..all.len() - info.index] } else { &all[info.index..][..1] };
        let variants = chosen.iter().map(|&(prefix, schedule, geometry)| {
            let variant = Self::laid_out(prefix, place.clone(), geometry);
            Self { options: variant.options.schedule(schedule), ..variant }
        });
        variants.collect()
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

    /// Unless `thorough`, the two vendors share the variants out.
    pub fn of_emulator(target: Target, thorough: bool) -> Vec<Self> {
        let widest = if target == Target::Cuda { WarpWidth::Narrow } else { WarpWidth::Wide };
        let all = [
            (WarpWidth::Narrow, Order::Ascending, Geometry::Default),
            (widest, Order::Descending, Geometry::Default),
            (WarpWidth::Narrow, Order::Descending, Geometry::Awkward { narrow_indices: false }),
            (widest, Order::Ascending, Geometry::Blocks(1)),
        ];
        let (first, step) = if thorough { (0, 1) } else { (usize::from(target == Target::Hip), 2) };
        all.into_iter()
            .skip(first)
            .step_by(step)
            .map(|(warp_width, order, geometry)| {
                let direction = if order == Order::Ascending { "" } else { "reversed order, " };
                let prefix = format!("warp {}, {direction}", warp_width as u32);
                Self::laid_out(
                    &prefix,
                    Runner::Emulator(Machine { target, warp_width, order }),
                    geometry,
                )
            })
            .collect()
    }

    fn cpu(name: &str, options: DeviceOptions) -> Self {
        Self { name: name.to_owned(), place: Runner::Device("cpu".to_owned()), options }
    }

    fn laid_out(prefix: &str, place: Runner, geometry: Geometry) -> Self {
        // The self-test of the default geometry settles a device.
        let unusual = DeviceOptions::new().self_test(false);
        let (name, options) = match geometry {
            Geometry::Default => ("default blocks".to_owned(), DeviceOptions::new()),
            Geometry::Blocks(size) => (format!("blocks of {size}"), unusual.block_size(size)),
            Geometry::Awkward { narrow_indices } => {
                let bits = if narrow_indices { 32 } else { 64 };
                let options =
                    unusual.block_size(33).max_threads(1000).narrow_indices(narrow_indices);
                (format!("blocks of 33, split launches, {bits}-bit indices"), options)
            }
        };
        Self { name: [prefix, &name].concat(), place, options }
    }

    pub fn open(&self, fast_math: bool) -> Result<Device, Error> {
        // What is on trial is the compiler that is here now, not what some cache has kept.
        let options = self.options.clone().cache_folder(None).fast_math(fast_math);
        match &self.place {
            Runner::Device(name) => Device::open_with(name, &options),
            Runner::Emulator(machine) => {
                Device::from_backend(isokern_emulator::open(*machine)?, &options)
            }
        }
    }
}

fn one_thread() -> DeviceOptions {
    DeviceOptions::new().threads(1)
}
