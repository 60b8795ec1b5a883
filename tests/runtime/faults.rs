//! After each fault the error names the cause, and the device still works.

use crate::kernels::{GATHER_LINE, add, gather, number_segments};
use crate::spy::Spy;
use crate::support::assert_works;
use isokern::Failure;
use isokern::prelude::*;
use isokern_test_support::{
    all_devices, cpu, failure, is_child, options, rerun_in_child, source_devices,
};

#[test]
fn out_of_memory() {
    for device in all_devices(&options()) {
        for (len, bytes) in [(1 << 57, 1 << 60), (usize::MAX, usize::MAX)] {
            let expected = format!("out of memory while allocating {bytes} bytes");
            assert_eq!(failure(device.zeroed::<u64>(len)), expected);
            assert_eq!(failure(device.pinned::<u64>(len)), expected);
            assert_eq!(failure(device.collect::<u64, _>(len, |_| Ok(()))), expected);
        }
        assert_eq!(device.memory_use().used, 0);
        assert_works(&device);
    }
}

#[test]
fn a_failed_bounds_check() {
    for device in all_devices(&options()) {
        let table = device.upload(&[7, 8]).unwrap();
        let look_up = |indices: &[u32]| {
            let (count, indices) = (indices.len(), device.lend(indices)?);
            device.collect(count, |view| {
                device.launch::<gather>(count, (view, indices.view(), table.view()))
            })
        };
        // With many items, the one at fault falls to another thread than the launching one.
        for count in [1, 50_000] {
            let mut indices = vec![0; count];
            indices[count - 1] = 2;
            let error = look_up(&indices).unwrap_err();
            let Failure::Check { message, file, line, .. } = error.failure() else {
                panic!("{error}")
            };
            assert!(message.starts_with("index out of bounds"), "{message}");
            assert!(file.ends_with("kernels.rs") && *line == GATHER_LINE, "{error}");
            assert_eq!(error.kernel(), Some("runtime::kernels::gather"));
            assert_eq!(error.device(), Some(device.info()));
            assert_eq!(look_up(&[1, 0]).unwrap(), [8, 7]);
        }
    }
}

#[test]
fn falling_offsets() {
    for device in all_devices(&options()) {
        let (mut values, offsets) =
            (device.zeroed(9).unwrap(), device.upload(&[0, 6, 3, 9]).unwrap());
        let segments = values.view_mut().segments(offsets.view());
        let reason = failure(device.launch::<number_segments>(3, (segments,)));
        assert!(reason.ends_with("fall, or pass the end of the buffer"), "{reason}");
        assert_eq!(failure(values.to_vec()), reason);
        assert_works(&device);
    }
}

#[gpu_hd]
fn divide(operands: (u32, u32)) -> u32 {
    operands.0 / operands.1
}

#[test]
fn a_failure_in_map_names_the_function() {
    for device in all_devices(&options()) {
        let error = map!(device, divide, &[(1, 0)]).unwrap_err();
        assert_eq!(error.kernel(), Some("runtime::faults::divide"));
    }
}

#[test]
fn a_kernel_fails_quietly_and_other_panics_reach_the_programs_hook() {
    if !is_child() {
        assert_eq!(rerun_in_child(&[]).matches("hook called").count(), 2);
        return;
    }
    for _ in 0..2 {
        std::panic::set_hook(Box::new(|info| println!("hook called: {info}")));
        let reason = failure(map!(cpu(&options()), divide, &[(1, 0)]));
        assert!(
            reason.contains(file!()) && reason.ends_with("attempt to divide by zero"),
            "{reason}"
        );
        std::panic::catch_unwind(|| panic!("outside a kernel")).unwrap_err();
    }
}

#[kernel]
fn hoard(block: Block, #[shared] tile: &mut [u32; 1 << 26], last: &mut u32) {
    block.for_each_mut(&mut *tile, |i, slot| *slot = i as u32);
    *last = tile[*last as usize];
}

#[test]
fn oversized_shared_memory() {
    for device in all_devices(&options()) {
        assert_eq!(
            failure(device.collect(1, |view| device.launch::<hoard>(1, (view,)))),
            format!(
                "the shared memory of a block, in bytes, would be 268435456, and the limit is {}",
                device.info().max_shared_memory
            )
        );
        assert_works(&device);
    }
}

#[kernel]
fn look_up_by_value(_: Item, value: &mut u32, table: [u32; 2000]) {
    *value = table[*value as usize];
}

#[test]
fn oversized_arguments() {
    for device in
        source_devices(&options()).into_iter().filter(|it| it.info().max_argument_size < 8000)
    {
        let reason = failure(
            device.collect(1, |view| device.launch::<look_up_by_value>(1, (view, [0; 2000]))),
        );
        assert!(reason.starts_with("the size of the arguments, in bytes, would be 80"), "{reason}");
        assert_works(&device);
    }
}

#[gpu_hd]
fn halve(x: f64) -> f64 {
    x / 2.0
}

#[test]
fn f64_on_a_device_without_it() {
    let Some((device, _)) = (Spy { lacks_f64: true, ..Spy::default() }).open(&options()) else {
        return;
    };
    assert_eq!(
        failure(map!(device, halve, &[1.0])),
        "the kernel computes with f64, which this device lacks"
    );
    assert_works(&device);
}

const SPOILED_LINES: std::ops::RangeInclusive<u32> = line!() + 2..=line!() + 5;

#[kernel]
fn spoiled(_: Item, value: &mut u32) {
    *value ^= 77_777;
}

#[test]
fn a_failed_compilation() {
    let tamper = |text: &str| text.replace("77777", "undeclared_name");
    let Some((device, _)) = (Spy { tamper: Some(tamper), ..Spy::default() }).open(&options())
    else {
        return;
    };
    let error = device.collect(1, |view| device.launch::<spoiled>(1, (view,))).unwrap_err();
    let Failure::Compile { log, location: Some(location), .. } = error.failure() else {
        panic!("{error}")
    };
    assert!(log.contains("undeclared_name"), "{log}");
    assert!(location.file == file!() && SPOILED_LINES.contains(&location.line), "{error}");
    assert!(error.to_string().contains(&location.to_string()), "{error}");
    assert_eq!(device.collect(1, |view| device.launch::<add>(1, (view, 1))).unwrap(), [1]);
}
