use crate::kernels::{add, copy, number, number_segments};
use isokern::prelude::*;
use isokern::{InstructionSet, KernelHandle, Schedule, Target};
use isokern_test_support::{all_devices, cpu, failure, options, source_devices};

#[kernel]
fn count_visits(item: Item, visits: Atomics<u32>) {
    visits.add(item.index(), item.count() as u32);
}

fn assert_each_item_runs_once(device: &Device) {
    for count in [1, 2, 63, 64, 65, 1000, 40_001] {
        let visits = device.collect(count, |view| device.launch::<count_visits>(count, (view,)));
        assert!(visits.unwrap() == vec![count as u32; count], "{count} items on {device:?}");
    }
}

#[test]
fn the_cpu_runs_each_item_once_however_it_is_set_up() {
    for &set in InstructionSet::available() {
        for threads in [1, 2, 7] {
            for schedule in [Schedule::Forward, Schedule::Reversed, Schedule::Shuffled(3)] {
                let device =
                    cpu(&options().instruction_set(set).threads(threads).schedule(schedule));
                assert_eq!(device.info().architecture, set.name());
                assert_each_item_runs_once(&device);
            }
        }
    }
}

#[test]
fn a_split_launch_runs_each_item_and_block_once() {
    for device in source_devices(&options().block_size(33).max_threads(1000)) {
        assert_each_item_runs_once(&device);
        let numbers =
            device.collect(200, |view| device.launch::<number_segments>(100, (view.chunks(2),)));
        assert!(numbers.unwrap().into_iter().eq((0..200).map(|i| i / 2)));
    }
}

#[test]
fn empty_work_succeeds() {
    for device in all_devices(&options()) {
        let mut empty = device.zeroed::<u32>(0).unwrap();
        device.launch::<number>(0, (empty.view_mut(),)).unwrap();
        assert!(empty.to_vec().unwrap().is_empty());
        assert!(map!(device, reciprocal, &[]).unwrap().is_empty());
        let offsets = device.upload(&[0, 0, 0]).unwrap();
        device.launch::<number_segments>(2, (empty.view_mut().segments(offsets.view()),)).unwrap();

        let mut queue = device.queue().unwrap();
        queue.launch::<number>(0, (empty.view_mut(),)).unwrap().wait().unwrap();
        let copied = queue.download(empty.view(), device.pinned(0).unwrap()).unwrap();
        assert!(copied.wait().unwrap().is_empty());
    }
}

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
struct Padded {
    small: u8,
    large: u64,
    medium: u16,
}

const PADDED: Padded = Padded { small: 1, large: 2 << 40, medium: 3 };

#[kernel]
fn add_padded(_: Item, first: u8, argument: Padded, element: &mut Padded) {
    element.small += first + argument.small + PADDED.small;
    element.large += argument.large + PADDED.large;
    element.medium += argument.medium + PADDED.medium;
}

#[test]
fn padding_does_not_shift_fields() {
    for device in all_devices(&options()) {
        let argument = Padded { small: 10, large: 20, medium: 30 };
        let mut elements = device.upload(&[PADDED, argument]).unwrap();
        device.launch::<add_padded>(2, (100, argument, elements.view_mut())).unwrap();
        let expected = [
            Padded { small: 112, large: (4 << 40) + 20, medium: 36 },
            Padded { small: 121, large: (2 << 40) + 40, medium: 63 },
        ];
        assert_eq!(elements.to_vec().unwrap(), expected);
    }
}

#[gpu_hd]
fn reciprocal(x: f32) -> f32 {
    1.0 / x
}

#[gpu_hd]
fn nans(x: (f32, f32, f64)) -> ([f32; 3], f64) {
    ([0.0 / x.0, (x.0 - 1.0).sqrt(), x.1 + 1.0], 0.0 / x.2)
}

#[test]
fn the_host_sees_one_nan() {
    for device in all_devices(&options()) {
        let (singles, double) =
            map!(device, nans, &[(0.0, f32::from_bits(0xFF80_0001), 0.0)]).unwrap()[0];
        assert_eq!(singles.map(f32::to_bits), [0x7FC0_0000; 3]);
        assert_eq!(double.to_bits(), 0x7FF8_0000_0000_0000);
        let copied = device.upload(&[-f32::NAN]).unwrap().to_vec().unwrap();
        assert_eq!(copied[0].to_bits(), 0x7FC0_0000);
    }
}

#[kernel]
fn use_every_view(
    block: Block,
    #[shared] tile: &mut [u32; 4],
    chunk: &mut [u32],
    column: Column<u32>,
    total: Atomics<u32>,
    mirrored: Scatter<u32>,
) {
    let (index, count) = (block.index(), block.count());
    let counters = block.atomics(&mut *tile);
    block.for_each(10, |i| counters.add(i % 4, index as u32));
    block.for_each_mut(chunk, |i, value| *value = tile[i]);
    block.for_each_mut(column, |row, value| *value = (10 * row + index) as u32);
    total.add(0, tile[3]);
    // SAFETY: each block has another element.
    unsafe { mirrored.write(count - 1 - index, index as u32) };
}

#[test]
fn every_kind_of_view_reaches_its_own_elements() {
    for device in all_devices(&options()) {
        let mut buffers = [7, 6, 1, 3].map(|len| device.zeroed(len).unwrap());
        let [chunks, columns, total, mirrored] = buffers.each_mut().map(Buffer::view_mut);
        device.launch::<use_every_view>(3, (chunks.chunks(3), columns, total, mirrored)).unwrap();
        let expected: [&[u32]; 4] =
            [&[0, 0, 0, 3, 3, 2, 6], &[0, 1, 2, 10, 11, 12], &[6], &[2, 1, 0]];
        assert_eq!(buffers.map(|buffer| buffer.to_vec().unwrap()), expected);
    }
}

#[kernel]
fn first_present(_: Item, value: &mut u32, preferred: Option<&u32>, otherwise: &u32) {
    *value = match preferred {
        Some(preferred) => *preferred,
        None => *otherwise,
    };
}

#[test]
fn views_may_be_absent_or_start_anywhere() {
    for device in all_devices(&options()) {
        let table = device.upload(&[10, 11, 12, 13]).unwrap();
        let (middle, last) = (table.view().get(1..3), table.view().get(2..4).unwrap());
        for (preferred, expected) in [(middle, [11, 12]), (None, [12, 13])] {
            let values = device
                .collect(2, |view| device.launch::<first_present>(2, (view, preferred, last)));
            assert_eq!(values.unwrap(), expected);
        }
    }
}

#[test]
fn a_view_that_does_not_fit_is_refused_before_anything_runs() {
    for device in all_devices(&options()) {
        let (mut to, short) = (device.upload(&[5; 4]).unwrap(), device.zeroed(3).unwrap());
        let error = device.launch::<copy>(4, (to.view_mut(), short.view())).unwrap_err();
        assert_eq!(
            error.to_string(),
            format!(
                "{}: kernel `runtime::kernels::copy`: the argument `from` does not fit: \
                 it has 3 elements, but the launch needs 4",
                device.info()
            )
        );
        let foreign = cpu(&options()).zeroed(4).unwrap();
        assert_eq!(
            failure(device.launch::<copy>(4, (to.view_mut(), foreign.view()))),
            "the argument `from` does not fit: its buffer belongs to another device"
        );
        assert_eq!(to.to_vec().unwrap(), [5; 4]);
    }
}

#[derive(DeviceType, Arguments)]
struct Sums<'a> {
    scale: u32,
    r#in: (Option<&'a u32>, &'a u32),
}

#[kernel]
fn nested(_: Block, #[shared] _tile: &mut u32, _: u32, sums: Sums<'_>, out: &mut [u32]) {
    out[0] = sums.scale + *sums.r#in.1;
}

#[test]
fn a_refusal_names_the_parameter_and_its_field() {
    let device = cpu(&options());
    let (two, three) = (device.zeroed(2).unwrap(), device.upload(&[0, 2, 9]).unwrap());
    let mut out = device.zeroed(4).unwrap();
    let mut refusal = |input: &Buffer<u32>, offsets: &Buffer<u32>| {
        let sums = SumsHost { scale: 1, r#in: (None, input.view()) };
        failure(device.launch::<nested>(2, (0, sums, out.view_mut().segments(offsets.view()))))
    };
    assert_eq!(
        refusal(&three, &three),
        "the argument `sums.in.1` does not fit: it has 3 elements, but the launch needs 2"
    );
    assert_eq!(
        refusal(&two, &two),
        "the argument `out` does not fit: it has 2 offsets, but needs one more than its 2 segments"
    );
}

#[gpu_hd]
fn factorial(n: u32) -> u32 {
    if n == 0 { 1 } else { n * factorial(n - 1) }
}

#[kernel]
pub fn recursive(_: Item, value: &mut u32) {
    *value = factorial(*value);
}

#[test]
fn a_kernel_is_printed_and_checked_without_a_device() {
    let handle = KernelHandle::of::<add>();
    assert_eq!(handle.check(), Ok(()));
    assert!(handle.source(Target::Cuda).unwrap().contains("__global__"));
    assert!(handle.source(Target::OpenCl).unwrap().contains("kernel"));

    let error = KernelHandle::of::<recursive>().check().unwrap_err().to_string();
    let start = format!("kernel `runtime::launches::recursive`: {}:", file!());
    assert!(error.starts_with(&start) && error.contains("factorial"), "{error}");
}
