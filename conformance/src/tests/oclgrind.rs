//! Oclgrind interprets OpenCL kernels and reports races and bad accesses. It reports them only on
//! standard error, and exits with 0 all the same.

use super::{parse, planted};
use crate::execution::launched_on;
use crate::suite::{Case, Suite};
use crate::variant::Variant;
use isokern::{Device, DeviceInfo, DeviceOptions, Failure, Target};
use isokern_pipelines::{Options, Pipeline};
use isokern_runtime::{Backend, Code, Dispatch, Memory, Module};
use isokern_test_support::OpenCl;
use std::env;
use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Each of Oclgrind's reports names the work-item that it concerns.
const REPORT: &str = "Global(";
const BUILD_OPTIONS: &str = "OCLGRIND_BUILD_OPTIONS";
/// A case with a larger output takes an interpreter long, and runs only for a kernel that no
/// smaller case launches.
const MOST_VALUES: usize = 1 << 20;

/// Optimised code runs several times faster, but may use an intrinsic that Oclgrind lacks.
struct OptimisedIfPossible {
    oclgrind: Box<dyn Backend>,
    unoptimised: OsString,
}

impl Backend for OptimisedIfPossible {
    fn info(&self) -> &DeviceInfo {
        self.oclgrind.info()
    }

    fn target(&self) -> Option<Target> {
        self.oclgrind.target()
    }

    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>, Failure> {
        self.oclgrind.allocate(bytes)
    }

    fn load(&self, code: Code<'_>) -> Result<Box<dyn Module>, Failure> {
        // SAFETY: this process runs one test, and no other thread reads the environment.
        unsafe { env::remove_var(BUILD_OPTIONS) };
        let module = self.oclgrind.load(code).or_else(|_| {
            // SAFETY: as above.
            unsafe { env::set_var(BUILD_OPTIONS, &self.unoptimised) };
            self.oclgrind.load(code)
        })?;
        Ok(Box::new(CutShort(module)))
    }
}

/// Runs only the first blocks of a launch over a whole detector's pads, which would take a minute.
struct CutShort(Box<dyn Module>);

static WAS_CUT: AtomicBool = AtomicBool::new(false);

impl Module for CutShort {
    fn max_block_size(&self) -> u32 {
        self.0.max_block_size()
    }

    unsafe fn run(&self, dispatch: &Dispatch<'_>) -> Result<(), Failure> {
        let is_huge = dispatch.blocks * u64::from(dispatch.block_size) > 500_000;
        WAS_CUT.fetch_or(is_huge, Relaxed);
        let blocks = if is_huge { 500 } else { dispatch.blocks };
        // SAFETY: that the dispatch matches the kernel holds for fewer blocks too.
        unsafe { self.0.run(&Dispatch { blocks, ..*dispatch }) }
    }
}

/// All that Oclgrind printed during `work`, in the process that started it.
fn log_of(work: impl FnOnce(&Device)) -> Option<String> {
    // An interpreter pays for idle threads, and a race needs only two.
    OpenCl::Oclgrind.run(|| work(&open(8)))
}

fn open(block_size: u32) -> Device {
    let oclgrind = isokern_backend_opencl::open(0).unwrap();
    assert!(oclgrind.info().architecture.contains("Oclgrind"), "{:?}", oclgrind.info());
    let unoptimised = env::var_os(BUILD_OPTIONS).unwrap();
    let backend = Box::new(OptimisedIfPossible { oclgrind, unoptimised });
    let options = DeviceOptions::new().cache_folder(None).block_size(block_size).self_test(false);
    Device::from_backend(backend, &options).unwrap()
}

/// An interpreter is slow, and several blocks are enough.
fn small_size(pipeline: &Pipeline) -> usize {
    match pipeline.name() {
        "tpc-dedx" => 10,
        _ if pipeline.size_unit() == "tracks" => 60,
        _ => 2000,
    }
}

fn small_suite() -> Suite {
    let mut suite = Suite::chosen(&parse(&[])).unwrap();
    for group in &mut suite.groups {
        let Some(pipeline) = Pipeline::named(group.name) else { continue };
        let case = |variant: &str| {
            let input = pipeline.generate_variant(variant, small_size(pipeline), 1).unwrap();
            let name = format!("{} {variant}", pipeline.name());
            Case::of_pipeline(name, pipeline, input, Options::default())
        };
        group.cases = pipeline.variants().map(case).collect();
    }
    suite
}

/// The fewest pairs that take buckets, which no small case has.
fn sort_in_buckets(device: &Device) {
    let keys = Vec::from_iter((0..16_384).map(|it| (it * 7919 % 16_384) as f32));
    let (mut keys, mut values) =
        (device.upload(&keys).unwrap(), device.zeroed::<u32>(16_384).unwrap());
    isokern::algorithms::sort_pairs(device, &mut keys, values.view_mut()).unwrap();
    assert!(keys.to_vec().unwrap().into_iter().eq((0..16_384).map(|it| it as f32)));
}

fn run_every_kernel(device: &Device) {
    let suite = small_suite();
    let mut trials = Vec::from_iter(suite.cases().map(|case| {
        let cpu = Variant::plainest().open(false).unwrap();
        (case, (case.run)(&cpu).unwrap(), launched_on(&cpu))
    }));
    trials.sort_by_key(|(_, expected, _)| expected.element_count());
    // Some kernels are only for blocks of one thread.
    let devices = [device, &open(1)];
    sort_in_buckets(devices[1]);
    // The one-pass scan is never launched on OpenCL. The simulators check its accesses.
    let is_new = |kernel: &&str| {
        !kernel.contains("::look_back::")
            && devices.iter().all(|it| !launched_on(it).contains(kernel))
    };
    for (case, expected, kernels) in &trials {
        let is_small = expected.element_count() <= MOST_VALUES;
        for (device, takes_all_small) in devices.iter().zip([true, false]) {
            if (is_small && takes_all_small) || kernels.iter().any(is_new) {
                println!("{}", case.name);
                let differences = (case.run)(device).unwrap().differences(expected);
                assert!(WAS_CUT.swap(false, Relaxed) || differences.is_empty(), "{differences:?}");
            }
        }
    }
    for kernel in suite.groups.iter().flat_map(|group| &group.kernels) {
        assert!(!is_new(&kernel.name()), "no case launches {kernel:?}");
    }
}

#[test]
fn no_kernel_has_a_race_or_a_bad_access() {
    let Some(log) = log_of(run_every_kernel) else { return };
    // An error at run time would cut a kernel short. One at creation is followed by a new build.
    let [errors, at_creation] =
        ["OCLGRIND FATAL ERROR", "When creating kernel"].map(|text| log.matches(text).count());
    assert!(!log.contains(REPORT) && errors == at_creation, "{log}");
}

#[test]
fn a_race_would_show() {
    let Some(log) = log_of(|device| planted::race(device).unwrap()) else { return };
    assert!(log.contains("Write-write data race") && log.contains(REPORT), "{log}");
}

#[test]
fn a_bad_access_would_show() {
    let Some(log) = log_of(|device| planted::bad_access(device).unwrap()) else { return };
    assert!(log.contains("Invalid read of size 4") && log.contains(REPORT), "{log}");
}
