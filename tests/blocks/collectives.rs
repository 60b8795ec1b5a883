use isokern::prelude::*;
use isokern_test_support::{self as support, on_every_device};

/// Around every size of warp, piece, node and block. Each is the length of one block's segment.
const LENGTHS: [u32; 26] = [
    0, 1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 511, 512,
    513, 577, 1000,
];

fn offsets() -> Vec<u32> {
    (0..=LENGTHS.len()).map(|count| LENGTHS[..count].iter().sum()).collect()
}

fn segments<T>(values: &[T]) -> Vec<&[T]> {
    offsets().windows(2).map(|ends| &values[ends[0] as usize..ends[1] as usize]).collect()
}

fn random<T>(mut draw: impl FnMut(&mut fastrand::Rng) -> T) -> Vec<T> {
    let mut random = fastrand::Rng::with_seed(7);
    (0..LENGTHS.iter().sum::<u32>()).map(|_| draw(&mut random)).collect()
}

/// `x → a·x + b`. Composing such maps is associative, but shows any two that are swapped.
type Affine = (u32, u32);

#[gpu_hd]
fn then(first: Affine, second: Affine) -> Affine {
    (first.0.wrapping_mul(second.0), first.1.wrapping_mul(second.0).wrapping_add(second.1))
}

#[kernel(block_size = 48)]
fn scan_both_ways(
    block: Block,
    inclusive: &mut [Affine],
    exclusive: &mut [Affine],
    total: &mut Affine,
) {
    block.inclusive_scan(inclusive, then);
    *total = block.exclusive_scan(exclusive, (1, 0), then);
}

on_every_device!(scans_keep_the_order_of_operands);

fn scans_keep_the_order_of_operands(device: &Device) {
    let maps = random(|random| (random.u32(..) | 1, random.u32(..)));
    let (mut inclusive, mut exclusive) =
        (device.upload(&maps).unwrap(), device.upload(&maps).unwrap());
    let (offsets, mut totals) =
        (device.upload(&offsets()).unwrap(), device.zeroed(LENGTHS.len()).unwrap());
    let [first, second] =
        [&mut inclusive, &mut exclusive].map(|it| it.view_mut().segments(offsets.view()));
    device.launch::<scan_both_ways>(LENGTHS.len(), (first, second, totals.view_mut())).unwrap();

    let mut expected = (Vec::new(), Vec::new(), Vec::new());
    for segment in segments(&maps) {
        let total = segment.iter().fold((1, 0), |before, &map| {
            expected.0.push(then(before, map));
            expected.1.push(before);
            then(before, map)
        });
        expected.2.push(total);
    }
    assert_eq!(
        (inclusive.to_vec().unwrap(), exclusive.to_vec().unwrap(), totals.to_vec().unwrap()),
        expected
    );
}

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
struct Summary {
    sum: u64,
    least: u32,
    has_zero: bool,
    all_small: bool,
    last: Option<u32>,
    doubled_len: usize,
}

#[kernel(block_size = 48)]
fn summarise(block: Block, values: &mut [u32], summary: &mut Option<Summary>) {
    let count = values.len();
    *summary = Some(Summary {
        sum: block.reduce(count, 0, |i| u64::from(values[i]), |a, b| a + b),
        least: block.reduce(count, u32::MAX, |i| values[i], u32::min),
        has_zero: block.any(count, |i| values[i] == 0),
        all_small: block.all(count, |i| values[i] < 198),
        last: (count > 0).then(|| block.broadcast(&mut *values, count - 1, |value| *value)),
        doubled_len: block.once(|| 2 * count),
    });
}

on_every_device!(reductions_and_broadcasts_see_every_value);

fn reductions_and_broadcasts_see_every_value(device: &Device) {
    let values = random(|random| random.u32(..200));
    let (mut buffer, offsets) =
        (device.upload(&values).unwrap(), device.upload(&offsets()).unwrap());
    let mut summaries = device.zeroed(LENGTHS.len()).unwrap();
    let arguments = (buffer.view_mut().segments(offsets.view()), summaries.view_mut());
    device.launch::<summarise>(LENGTHS.len(), arguments).unwrap();

    let model = |values: &[u32]| Summary {
        sum: values.iter().copied().map(u64::from).sum(),
        least: values.iter().copied().min().unwrap_or(u32::MAX),
        has_zero: values.contains(&0),
        all_small: values.iter().all(|&value| value < 198),
        last: values.last().copied(),
        doubled_len: 2 * values.len(),
    };
    let expected: Vec<_> = segments(&values).into_iter().map(model).map(Some).collect();
    assert_eq!(summaries.to_vec().unwrap(), expected);
}

#[kernel(block_size = 48)]
fn sort_by_first(block: Block, pairs: &mut [(u8, u32)], #[shared] spare: &mut [(u8, u32); 1000]) {
    block.sort_by(pairs, spare, |a, b| a.0.cmp(&b.0));
}

on_every_device!(the_sort_is_stable);

fn the_sort_is_stable(device: &Device) {
    let pairs = random(|random| (random.u8(..20), random.u32(..)));
    let (mut buffer, offsets) =
        (device.upload(&pairs).unwrap(), device.upload(&offsets()).unwrap());
    device
        .launch::<sort_by_first>(LENGTHS.len(), (buffer.view_mut().segments(offsets.view()),))
        .unwrap();

    let sorted = |segment: &[(u8, u32)]| {
        let mut segment = segment.to_vec();
        segment.sort_by_key(|pair| pair.0);
        segment
    };
    assert_eq!(
        buffer.to_vec().unwrap(),
        segments(&pairs).into_iter().flat_map(sorted).collect::<Vec<_>>()
    );
}

#[test]
fn oclgrind_finds_no_race_or_bad_access() {
    let checks = [
        scans_keep_the_order_of_operands,
        reductions_and_broadcasts_see_every_value,
        the_sort_is_stable,
    ];
    support::under_oclgrind(48, &checks);
}

#[kernel]
fn add_floats(block: Block, values: &mut [f32], sum: &mut f32) {
    *sum = block.reduce(values.len(), 0.0, |i| values[i], |a, b| a + b);
    block.inclusive_scan(values, |a, b| a + b);
}

#[test]
fn float_sums_depend_on_no_geometry() {
    let values = random(|random| (random.f32() - 0.5) * 10f32.powi(random.i32(0..8)));
    let work = |device: &Device| -> Result<_, isokern::Error> {
        let (mut buffer, offsets) = (device.upload(&values)?, device.upload(&offsets())?);
        let mut sums = device.zeroed(LENGTHS.len())?;
        let arguments = (buffer.view_mut().segments(offsets.view()), sums.view_mut());
        device.launch::<add_floats>(LENGTHS.len(), arguments)?;
        Ok([buffer.to_vec()?, sums.to_vec()?].concat())
    };
    let results = isokern::testing::assert_identical(work);
    let in_turn: Vec<f32> = segments(&values).iter().map(|segment| segment.iter().sum()).collect();
    assert_ne!(results[values.len()..], in_turn, "the order of these sums should matter");
}
