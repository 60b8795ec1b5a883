use crate::{
    Device, DeviceInfo, DeviceOptions, Error, Failure, InstructionSet, Schedule, backends,
};
use isokern_emulator::Machine;

/// One way to run kernels.
pub(super) struct Variant {
    pub name: String,
    /// Whether it stands in for a GPU that the program need not be meant for.
    pub is_stand_in: bool,
    pub device: Result<Device, Error>,
}

/// Opens each in turn, the plainest first, and says what it passes over.
pub(super) fn all() -> impl Iterator<Item = Variant> {
    let drivers = backends::REAL.iter();
    let devices = drivers.filter_map(|it| it.devices().inspect_err(report_skip).ok()).flatten();
    let real = devices.filter(is_usable).flat_map(|info| {
        geometries(&info).into_iter().map(move |(geometry, options)| Variant {
            name: format!("{}, {geometry}", address(&info)),
            is_stand_in: false,
            device: Device::open_with(&address(&info), &options.self_test(false)),
        })
    });
    real.chain(emulated()).chain(simulated())
}

/// What the vendors' compilers make of it. Each vendor's two devices differ in all that they can.
fn simulated() -> impl Iterator<Item = Variant> {
    let drivers = backends::SIMULATED.iter().filter(|it| it.is_compiled_in());
    let devices = drivers.filter_map(|it| it.devices().inspect_err(report_skip).ok()).flatten();
    devices.map(|info| {
        let options = DeviceOptions::new().self_test(false);
        let (geometry, options) = match info.index {
            0 => ("each kernel's own block size", options),
            _ => ("blocks of 97, shuffled", options.block_size(97).schedule(Schedule::Shuffled(1))),
        };
        Variant {
            name: format!("{}, {geometry}", address(&info)),
            is_stand_in: true,
            device: Device::open_with(&address(&info), &options),
        }
    })
}

/// Printed source, which the host's C++ compiler builds. The two differ in all that they can.
fn emulated() -> impl Iterator<Item = Variant> {
    let options = || DeviceOptions::new().self_test(false);
    let variants = [
        (Machine::CUDA, "each kernel's own block size", options()),
        (Machine::HIP, "blocks of 33, in reverse order", options().block_size(33)),
    ];
    variants.into_iter().filter_map(|(machine, geometry, options)| {
        let (target, backend) = (machine.target, isokern_emulator::open(machine));
        let backend =
            backend.inspect_err(|why| println!("Skipped emulated {target}: {why}")).ok()?;
        Some(Variant {
            name: format!("emulated {}, {geometry}", target.name()),
            is_stand_in: true,
            device: Device::from_backend(backend, &options),
        })
    })
}

fn address(info: &DeviceInfo) -> String {
    format!("{}:{}", info.backend, info.index)
}

/// No program could use a device that is refused. Any other error is for its variants to report.
fn is_usable(info: &DeviceInfo) -> bool {
    let refusal = Device::open(&address(info)).err().filter(|error| {
        matches!(error.failure(), Failure::Inexact { .. } | Failure::Unavailable { .. })
    });
    refusal.inspect(report_skip).is_none()
}

fn report_skip(why: &Error) {
    println!("Skipped {why}");
}

fn geometries(info: &DeviceInfo) -> Vec<(String, DeviceOptions)> {
    let options = DeviceOptions::new;
    if info.backend != backends::CPU.name {
        // 33 leaves a warp of either width partly filled.
        return vec![
            ("each kernel's own block size".into(), options()),
            ("blocks of 1".into(), options().block_size(1)),
            ("blocks of 33".into(), options().block_size(33)),
            (
                "blocks of 64, 4096 threads at a time".into(),
                options().block_size(64).max_threads(4096),
            ),
        ];
    }
    let alone = || options().threads(1);
    let sets = InstructionSet::available().iter();
    let sets = sets.map(|&set| (format!("{set}, 1 thread"), alone().instruction_set(set)));
    sets.chain([
        ("3 threads".into(), options().threads(3)),
        ("in reverse order".into(), alone().schedule(Schedule::Reversed)),
        ("in shuffled order".into(), alone().schedule(Schedule::Shuffled(1))),
    ])
    .collect()
}
