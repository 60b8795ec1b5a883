//! No GPU takes part. The rows check their own results, so it is enough that they come out.

use super::code::Gpu;
use super::library::Library;
use super::{SIZES, against_cub, against_kernels};
use crate::Session;
use crate::measure::Effort;
use crate::workload::{self, GpuSizes};
use isokern::{Device, DeviceOptions};
use isokern_emulator::{Machine, Order};
use isokern_test_support::{emulator, or_skip, skip};
use std::process::Command;
use std::time::Duration;

const SMALL: GpuSizes = GpuSizes { array: 1 << 18, grid: 300, matrix: 128, bodies: 512 };

fn session() -> Session {
    let effort = Effort { rounds: 1, turn: Duration::ZERO };
    Session { effort, filters: Vec::new(), rows: Vec::new(), notes: Vec::new() }
}

#[test]
fn both_sides_are_right_on_emulated_cuda() {
    let machine = Machine { order: Order::Descending, ..Machine::CUDA };
    let Some((ours, bare)) = emulator(machine).zip(emulator(machine)) else { return };
    let options = DeviceOptions::new().cache_folder(None).self_test(false);
    let (device, mut session) = (Device::from_backend(ours, &options).unwrap(), session());
    against_kernels(&mut session, &device, &*bare, "CUDA C++", SMALL).unwrap();
    assert_eq!(session.rows.len(), 8);
}

#[test]
fn the_rows_against_cub_come_out_on_a_stand_in() {
    let mut compiler = Command::new("c++");
    compiler.args(["-std=c++17", "-fPIC", "-x", "c++", "-I"]);
    compiler.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/stand-in"));
    let Some(library) = Library::build(&mut compiler).unwrap() else {
        return skip("the benchmarks against CUB, on a stand-in", "there is no C++ compiler");
    };
    let (device, mut session) = (Device::open("cpu").unwrap(), session());
    against_cub(&mut session, &device, Ok(Some(library)), SMALL, 10_000).unwrap();
    let broken = Library::build(&mut Command::new("false"));
    against_cub(&mut session, &device, broken, SMALL, 10_000).unwrap();
    assert_eq!(session.rows.len(), 9);
    assert!(session.notes.last().unwrap().ends_with("the peers that use CUB do not compile"));
}

#[test]
fn the_peers_compile_with_the_real_cub() {
    if Library::with_nvcc(Gpu::Nvidia.architecture()).unwrap().is_none() {
        skip("the peers against the real CUB", super::NO_NVCC);
    }
}

#[test]
fn nothing_leaves_the_registers() {
    for gpu in Gpu::ALL {
        if or_skip(gpu.architecture(), gpu.compiler()).is_none() {
            continue;
        }
        // The first three differ from the triad by one operation.
        for workload in &workload::for_gpu(SIZES)[3..] {
            for binary in [gpu.compile_ours(&workload.kernel), gpu.compile_peer(workload.function)]
            {
                let binary = binary.unwrap();
                assert_eq!((binary.spilled_bytes, binary.stack_bytes), (0, 0), "{}", workload.name);
            }
        }
    }
}
