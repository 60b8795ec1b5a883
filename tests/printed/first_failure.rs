//! Of several failures, a launch reports the one that sequential code meets first.

use crate::support::{devices, every_kind};
use isokern::prelude::*;
use isokern::{DeviceOptions, Error, Failure, Schedule};
use isokern_test_support::failure;
use std::fmt::Debug;

#[track_caller]
fn check<T: Debug>(result: Result<T, Error>) -> (usize, String) {
    match result.unwrap_err().failure() {
        Failure::Check { item, message, .. } => (*item, message.clone()),
        other => panic!("{other}"),
    }
}

/// With launches that are cut into runs, and with the CPU's threads in each order.
fn schedules() -> Vec<Device> {
    let mut all = every_kind(DeviceOptions::new());
    all.extend(every_kind(DeviceOptions::new().max_threads(256)).into_iter().skip(1));
    for schedule in [Schedule::Forward, Schedule::Reversed, Schedule::Shuffled(3)] {
        for threads in [1, 3] {
            let options = DeviceOptions::new().schedule(schedule).threads(threads);
            all.push(Device::open_with("cpu", &options).unwrap());
        }
    }
    all
}

#[gpu_hd]
#[inline(never)]
fn refuse_odd(x: u64) {
    assert!(x & 1 == 0, "odd: {x}");
}

#[kernel]
fn from_then_on(item: Item, value: &mut u64, first: usize) {
    let i = item.index();
    assert!(i != first + 70, "late");
    if i >= first {
        refuse_odd((*value + i as u64) << 33 | 1);
    }
    assert!(i != first + 1, "later in the code");
    // Running an item twice would change what it reports.
    *value += 1;
}

#[test]
fn the_lowest_item_is_reported_with_its_own_values() {
    for device in schedules() {
        for (count, first) in [(1000, 0), (1000, 3), (1000, 777), (1000, 999), (40_000, 19_990)] {
            let expected = (first, format!("odd: {}", (first as u64) << 33 | 1));
            let mut values = device.zeroed::<u64>(count).unwrap();
            let launched = device.launch::<from_then_on>(count, (values.view_mut(), first));
            assert_eq!(check(launched), expected, "{device:?}");

            let mut values = device.zeroed::<u64>(count).unwrap();
            let mut queue = device.queue().unwrap();
            queue.launch::<from_then_on>(count, (values.view_mut(), first)).unwrap();
            assert_eq!(check(queue.finish()), expected, "queued on {device:?}");
        }
    }
}

/// Blocks from 2 on fail, and the higher ones do so earlier in the code.
#[kernel]
fn in_phases(block: Block, out: &mut [u32; 300], stage: u32) {
    let b = block.index();
    block.for_each_mut(&mut *out, |i, element| {
        assert!(b < 3 || i != 0, "a higher block");
        assert!(b < 2 || stage != 0 || i < 290, "a later step");
        assert!(b < 2 || stage != 0 || i < 37, "step {i}");
        *element = i as u32;
    });
    assert!(b < 2 || stage != 1, "between phases, {}", out[7]);
    if b >= 2 && stage == 2 {
        out[out[299] as usize + 1] = 0;
    }
    block.for_each_mut(out, |i, element| {
        assert!(b < 2 || (i < 259 && i != 258), "last phase, {i}");
        *element += 1;
    });
}

#[test]
fn a_block_reports_its_first_failing_phase_and_lowest_step() {
    let outside = "index out of bounds: the len is 300 but the index is 300";
    for device in schedules().into_iter().chain([1, 5].into_iter().flat_map(devices)) {
        for (stage, message) in
            (0..).zip(["step 37", "between phases, 7", outside, "last phase, 258"])
        {
            let mut out = device.zeroed(9).unwrap();
            let launched = device.launch::<in_phases>(9, (out.view_mut(), stage));
            assert!(failure(launched.clone()).starts_with("block 2: "));
            assert_eq!(check(launched), (2, message.to_owned()), "{device:?}");
        }
    }
}

#[kernel]
fn wide(item: Item) {
    assert!(item.index() < (1 << 32) - 1 || item.index() % 8 != 5, "wide");
}

/// Runs only the few items around 2^32, which no launch can ask for.
#[test]
fn items_are_ordered_by_all_their_bits() {
    use isokern_codegen::Status;
    use isokern_emulator::{Machine, Order};
    use isokern_runtime::{Code, Dispatch, Source, Target};

    let machine = Machine { order: Order::Descending, ..Machine::CUDA };
    let Some(backend) = isokern_test_support::emulator(machine) else { return };
    let program = crate::support::wide_program::<wide>(Target::Cuda);
    let source = Source { text: &program.text, entry: &program.entry, fast_math: false };
    let module = backend.load(Code::Source(source)).unwrap();
    let (status, mut bytes) = (backend.allocate(Status::SIZE).unwrap(), [0; Status::SIZE]);
    // SAFETY: the allocation is new, and has that size.
    unsafe { status.clear(Status::SIZE) }.unwrap();
    for (first, lowest) in
        [(2 << 32, 2 << 32 | 5), (1 << 32 | 64, 1 << 32 | 69), (3 << 32, 1 << 32 | 69)]
    {
        let parameters = &[first, first + 64, 4 << 32, 0, 0].map(u64::to_le_bytes).concat();
        let buffers = &[Some(&*status)];
        // SAFETY: the dispatch is as `Program` asks, and the read is of the whole allocation.
        unsafe {
            module
                .run(&Dispatch { blocks: 2, block_size: 32, parameters, buffers, offsets: &[] })
                .unwrap();
            status.read(0, &mut bytes).unwrap();
        }
        assert_eq!(Status::read(&bytes).unwrap().unit, lowest);
    }
}

/// For HIP, checks in a row share one branch. A later one must not hide an earlier, or divide before it.
#[test]
fn of_checks_in_a_row_the_first_that_fails_is_reported() {
    #[kernel]
    fn window(_: Item, found: &mut u32, values: &[u32], start: usize, len: usize, parts: usize) {
        let window = &values[start..][..len];
        assert!(parts != 0, "no parts");
        assert!(len / parts < 3, "parts of {}", len / parts);
        let rest = len.wrapping_sub(parts);
        assert!(rest != 2, "{rest} are left");
        *found = window[rest];
    }

    for device in every_kind(DeviceOptions::new()) {
        let values = device.upload(&[10, 11, 12, 13, 14, 15]).unwrap();
        let launch = |start, len, parts| {
            let values = values.view();
            device.collect(1, |it| device.launch::<window>(1, (it, values, start, len, parts)))
        };
        assert_eq!(launch(1, 3, 2).unwrap(), [12]);
        for ((start, len, parts), message) in [
            ((7, 9, 0), "range start index 7 out of range for slice of length 6"),
            ((2, 9, 0), "range end index 9 out of range for slice of length 4"),
            ((2, 2, 0), "no parts"),
            ((2, 3, 1), "parts of 3"),
            ((2, 4, 2), "2 are left"),
            ((2, 4, 5), "index out of bounds: the len is 4 but the index is 18446744073709551615"),
        ] {
            assert_eq!(check(launch(start, len, parts)), (0, message.to_owned()), "{device:?}");
        }
    }
}
