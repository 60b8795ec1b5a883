//! What every backend promises, written once.

use crate::kernels::{self, kernel};
use crate::support::{download, exact, fast, launch, load, message, upload};
use isokern_runtime::{Backend, Dispatch, Failure, Module};
use std::thread;
use std::time::Duration;

/// The promises that need no kernel but [`kernels::AFFINE`] to run.
pub fn check_host_side(device: Box<dyn Backend>) {
    let affine = build(&*device, kernels::AFFINE).unwrap();
    memory_is_cleared_and_copies_at_offsets(&*device);
    bad_requests_are_errors(&*device);
    arguments_arrive(&*device, &*affine);
    threads_share_a_device(&*device, &*affine);

    let survivor = upload(&*device, &[7]);
    drop(device);
    assert_eq!(download(&*survivor, 1), [7]);
    thread::scope(|scope| drop(scope.spawn(move || drop((survivor, affine)))));
}

pub fn build(device: &dyn Backend, body: &str) -> Result<Box<dyn Module>, Failure> {
    load(device, exact(&kernel(device.target().unwrap(), body)))
}

fn memory_is_cleared_and_copies_at_offsets(device: &dyn Backend) {
    let memory = upload(device, &[u32::MAX; 3]);
    let mut middle = [0; 3];
    // SAFETY: the ranges lie inside the allocation.
    unsafe {
        memory.clear(12).unwrap();
        memory.write(4, &[9; 4]).unwrap();
        memory.write(12, &[]).unwrap();
        memory.read(3, &mut middle).unwrap();
    }
    assert_eq!(middle, [0, 9, 9]);
    assert_eq!(download(&*memory, 3), [0, 0x0909_0909, 0]);
    assert_eq!(download(&*upload(device, &[]), 0), []);
}

fn bad_requests_are_errors(device: &dyn Backend) {
    for bytes in [1 << 50, usize::MAX] {
        let expected = format!("out of memory while allocating {bytes} bytes");
        assert_eq!(message(device.allocate(bytes)), expected);
    }

    let log = message(build(device, "out[i] = undeclared_name;"));
    assert!(log.starts_with("the device compiler failed:\n"), "{log}");
    assert!(log.contains("undeclared_name"), "{log}");
    assert!(log.contains(":10:") || log.contains("(10)"), "the line number is off: {log}");
    assert!(matches!(build(device, "\0"), Err(Failure::Compile { .. })));

    let log = message(build(device, kernels::OVERSIZED));
    assert!(log.contains("shared") || log.contains("local memory"), "{log}");
}

fn arguments_arrive(device: &dyn Backend, affine: &dyn Module) {
    assert!(affine.max_block_size() >= 256);
    for grid @ [blocks, block_size] in [[1, 1], [3, 33], [2, 256]] {
        let input: Vec<u32> = (0..blocks * block_size).collect();
        let expected: Vec<u32> = input.iter().map(|value| value * 3 + 5).collect();
        assert_eq!(launch(device, affine, grid, [3, 5], Some(&input)).unwrap(), expected);
    }
    assert_eq!(launch(device, affine, [1, 2], [3, 5], None).unwrap(), [5, 5]);

    let too_many = affine.max_block_size() + 1;
    let refusal = launch(device, affine, [1, too_many], [3, 5], None);
    assert!(matches!(refusal, Err(Failure::Vendor { .. })), "{refusal:?}");
}

fn threads_share_a_device(device: &dyn Backend, affine: &dyn Module) {
    thread::scope(|scope| {
        for thread in 0..16 {
            scope.spawn(move || {
                for round in 0..8 {
                    let output = launch(device, affine, [3, 33], [thread, round], Some(&[100; 99]));
                    assert_eq!(output.unwrap(), [100 * thread + round; 99]);
                }
            });
        }
    });
}

/// What the kernel cache needs of a backend.
pub fn check_binaries(device: &dyn Backend) {
    assert_ne!(device.fingerprint(false).unwrap(), device.fingerprint(true).unwrap());
    let text = kernel(device.target().unwrap(), kernels::AFFINE);
    let compiled = load(device, exact(&text)).unwrap();
    let not_compiled_again = exact("#error this is not the source");
    let loaded = device.load_binary(not_compiled_again, &compiled.binary().unwrap()).unwrap();
    assert_eq!(loaded.resources(), compiled.resources());
    arguments_arrive(device, &*loaded);
    for binary in [&[][..], &[0; 4096]] {
        assert!(device.load_binary(exact(&text), binary).is_err());
    }
}

/// The device's own time for a launch of 250 threads.
pub fn time_a_launch(device: &dyn Backend) -> Duration {
    let (affine, output) = (build(device, kernels::AFFINE).unwrap(), upload(device, &[9; 250]));
    let buffers = &[Some(&*output), None];
    let dispatch =
        Dispatch { blocks: 2, block_size: 125, parameters: &[0; 8], buffers, offsets: &[] };
    // SAFETY: the kernel has this signature, and the buffer is new.
    let duration = unsafe { affine.run_timed(&dispatch) }.unwrap().unwrap();
    assert_eq!(download(&*output, 250), [0; 250]);
    duration
}

pub fn check_arithmetic(device: &dyn Backend) {
    let text = kernel(device.target().unwrap(), kernels::SQUARE_MINUS);
    let operands = [1.0 + 1.0 / 4096.0, 1.0 + 1.0 / 2048.0].map(f32::to_bits);
    let run = |source| launch(device, &*load(device, source).unwrap(), [1, 1], operands, None);
    assert_eq!(run(exact(&text)).unwrap(), [0]);
    let lost_to_rounding = 1.0 / 4096.0 / 4096.0_f32;
    assert_eq!(run(fast(&text)).unwrap(), [lost_to_rounding.to_bits()], "fast math should fuse");

    // From the denormals to the largest finite values.
    let input: Vec<u32> = (0..1024).map(|step| step * 2_088_959 + 1).collect();
    let check = |body, expected: fn(f32) -> f32| {
        let module = build(device, body).unwrap();
        let output = launch(device, &*module, [8, 128], [3_f32.to_bits(), 0], Some(&input));
        let expected = input.iter().map(|&bits| expected(f32::from_bits(bits)).to_bits());
        assert_eq!(output.unwrap(), expected.collect::<Vec<_>>(), "{body}");
    };
    check(kernels::DIVIDE, |value| value / 3.0);
    check(kernels::SQUARE_ROOT, f32::sqrt);
}
