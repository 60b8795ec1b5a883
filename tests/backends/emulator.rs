use crate::contract::{self, build};
use crate::support::{launch, message};
use isokern_emulator::{Machine, WarpWidth, open};
use isokern_runtime::{Backend, Failure};
use isokern_test_support::{is_child, or_skip, rerun_in_child};

const CUDA: Machine = Machine::CUDA;
const HIP: Machine = Machine::HIP;

fn emulate(machine: Machine, test: impl FnOnce(Box<dyn Backend>)) {
    if let Some(device) = or_skip("emulator", open(machine)) {
        test(device);
    }
}

fn run(device: &dyn Backend, body: &str, grid: [u32; 2]) -> Result<Vec<u32>, Failure> {
    launch(device, &*build(device, body).unwrap(), grid, [i32::MAX as u32, 0], None)
}

#[test]
fn keeps_the_contract() {
    for machine in [CUDA, HIP] {
        emulate(machine, |device| {
            contract::check_arithmetic(&*device);
            contract::check_host_side(device);
        });
    }
}

#[test]
fn a_barrier_waits_for_the_whole_block_and_its_absence_shows() {
    let mirror = "SHARED unsigned tile[100]; tile[threadIdx.x] = i; BARRIER;
                  out[i] = tile[99 - threadIdx.x];";
    let expected: Vec<_> = (0..100).rev().chain((100..200).rev()).collect();
    for machine in [CUDA, HIP] {
        emulate(machine, |device| {
            assert_eq!(run(&*device, mirror, [2, 100]).unwrap(), expected);
            let racy = run(&*device, &mirror.replace("BARRIER", ""), [2, 100]).unwrap();
            assert_eq!(racy.iter().filter(|&&word| word == 0xA5A5_A5A5).count(), 100);
        });
    }
}

#[test]
fn a_barrier_combines_predicates() {
    let body = "out[i] = 100 * __syncthreads_count(i % 2) + 10 * __syncthreads_or(i == 4);
                out[i] += __syncthreads_and(i < 4);";
    let expected = [101, 101, 101, 210, 210, 210];
    emulate(CUDA, |device| assert_eq!(run(&*device, body, [2, 3]).unwrap(), expected));
}

#[test]
fn the_order_decides_who_comes_first() {
    let ticket = "unsigned ticket = atomicAdd(&out[0], 1u); if (i) out[i] = ticket;";
    emulate(CUDA, |device| assert_eq!(run(&*device, ticket, [2, 2]).unwrap(), [4, 1, 2, 3]));
    emulate(HIP, |device| assert_eq!(run(&*device, ticket, [2, 2]).unwrap(), [4, 2, 1, 0]));
}

#[test]
fn warp_functions_go_by_the_width() {
    let scan = "unsigned sum = 1, lane = threadIdx.x % warpSize;
        for (unsigned step = 1; step < warpSize; step *= 2) {
            unsigned below = __shfl_up(sum, step);
            if (lane >= step) sum += below;
        }
        unsigned odd = __popcll(__ballot(i % 2));
        out[i] = sum + 100 * odd + 10000 * __shfl(i, 0);";
    let for_cuda = scan
        .replace("__shfl_up(", "__shfl_up_sync(~0u, ")
        .replace("__shfl(", "__shfl_sync(~0u, ")
        .replace("__ballot(", "__ballot_sync(~0u, ");
    for (machine, body) in [(CUDA, &*for_cuda), (HIP, scan)] {
        for warp_width in [WarpWidth::Narrow, WarpWidth::Wide] {
            emulate(Machine { warp_width, ..machine }, |device| {
                for threads in [1, 33, 65] {
                    let width = warp_width as u32;
                    let expected = (0..threads).map(|i| {
                        let first = i - i % width;
                        i % width + 1 + 100 * (width.min(threads - first) / 2) + 10_000 * first
                    });
                    let output = run(&*device, body, [1, threads]).unwrap();
                    assert_eq!(output, expected.collect::<Vec<_>>());
                }
            });
        }
    }
}

#[test]
fn what_a_gpu_leaves_undefined_fails_the_launch_and_not_the_device() {
    let at_line_10 = "on line 10 of the printed source, in thread";
    let cases = [
        (
            "if (i == 2) return; BARRIER;",
            "thread 0 waits at the barrier on line 10, but thread 2 has returned",
        ),
        (
            "if (i) BARRIER;\n else BARRIER;",
            "on line 11, but thread 1 waits at the barrier on line 10",
        ),
        ("if (i) BARRIER; else __ballot_sync(~0u, 1);", "thread 0 waits for its warp on line 10"),
        ("out[i] = int(p.a) + int(i);", &format!("a signed addition overflows {at_line_10} 1")),
        ("out[i] = p.a / p.b;", &format!("division is by zero or overflows {at_line_10} 0")),
        ("out[i] = 1u << 16 * i;", &format!("a shift is out of range {at_line_10} 2")),
        ("out[i] = FLOAT(p.a);", &format!("the integer that it is cast to {at_line_10} 0")),
    ];
    emulate(CUDA, |device| {
        for (body, expected) in cases {
            let text = message(run(&*device, body, [1, 4]));
            assert!(text.starts_with("the emulated launch failed: in block 0, "), "{text}");
            assert!(text.contains(expected), "{text}");
        }
        assert_eq!(run(&*device, "BARRIER; out[i] = i;", [1, 4]).unwrap(), [0, 1, 2, 3]);
    });
}

#[test]
fn a_vendor_function_that_is_not_exact_does_not_compile() {
    emulate(CUDA, |device| assert!(message(build(&*device, "out[i] = sinf(i);")).contains("sinf")));
}

#[test]
fn a_missing_compiler_is_an_error_with_a_remedy() {
    if !is_child() {
        rerun_in_child(&[("CXX", "no-such-compiler -O0".as_ref())]);
        return;
    }
    let text = message(open(CUDA));
    assert!(text.starts_with("cannot use the C++ compiler \"no-such-compiler\": "), "{text}");
    assert!(text.ends_with("or name your compiler in CXX"), "{text}");
}
