//! More than 10⁷ elements. The inputs are made so that the right answer takes one pass to find.

use crate::cases::assert_same;
use crate::support;
use isokern::algorithms::{self, Ascending, Binning, Predicate, Sum};
use isokern::prelude::*;
use std::sync::LazyLock;

/// A prime, so that multiplying by anything permutes the numbers below it.
const LEN: u32 = 10_000_019;
const SEGMENT: u32 = 3_000_000;

/// All that does not depend on the device.
struct Expected {
    indices: Vec<u32>,
    shuffled: Vec<u32>,
    /// Where each number lies among the shuffled.
    places: Vec<u32>,
    sums: Vec<u32>,
    small: Vec<u32>,
}

static EXPECTED: LazyLock<Expected> = LazyLock::new(|| {
    let [mut indices, mut shuffled, mut places, mut sums] = [(); 4].map(|()| vec![0; LEN as usize]);
    let (mut value, mut sum, mut small) = (0, 0u32, Vec::new());
    for index in 0..LEN as usize {
        (indices[index], shuffled[index], places[value as usize]) =
            (index as u32, value, index as u32);
        sum = sum.wrapping_add(value);
        sums[index] = sum;
        if Small.keeps(&value) {
            small.push(value);
        }
        value = (value + 6_180_339) % LEN;
    }
    Expected { indices, shuffled, places, sums, small }
});

#[derive(Clone, Copy, DeviceType)]
struct Small;

#[gpu_hd]
impl Predicate<u32> for Small {
    fn keeps(self, value: &u32) -> bool {
        *value < SEGMENT
    }
}

#[derive(Clone, Copy, DeviceType)]
struct Millions;

#[gpu_hd]
impl Binning<u32> for Millions {
    fn bin(self, value: &u32) -> Option<usize> {
        Some(*value as usize / 1_000_000)
    }
}

#[test]
fn executed_on_the_cpu() {
    check(&Device::open_with("cpu", &support::options()).unwrap());
}

#[test]
fn executed_on_opencl() {
    support::TestDevice::OpenCl.run(check);
}

fn check(device: &Device) {
    let Expected { indices, shuffled, places, sums, small } = &*EXPECTED;
    let input = device.upload(shuffled).unwrap();
    let total = algorithms::reduce(device, &input, Sum).unwrap();
    assert_eq!(total.to_vec().unwrap(), sums[sums.len() - 1..]);
    let counts = algorithms::histogram(device, &input, Millions, 11).unwrap();
    assert_eq!(counts.to_vec().unwrap(), [&[1_000_000; 10][..], &[19]].concat());

    let mut work = device.upload(shuffled).unwrap();
    algorithms::inclusive_scan(device, &mut work, Sum).unwrap();
    assert_same(&work.to_vec().unwrap(), sums);
    let count = algorithms::compact(device, &input, Small, work.view_mut()).unwrap();
    assert_eq!(count.to_vec().unwrap(), [SEGMENT]);
    assert_same(&work.to_vec().unwrap()[..small.len()], small);

    let gathered = algorithms::gather(device, input.view(), &device.upload(places).unwrap());
    assert_same(&gathered.unwrap().to_vec().unwrap(), indices);

    let offsets = device.upload(&[0, SEGMENT, LEN]).unwrap();
    let totals = algorithms::segmented_reduce(device, input.view(), &offsets, Sum).unwrap();
    let first = sums[SEGMENT as usize - 1];
    assert_eq!(totals.to_vec().unwrap(), [first, sums[sums.len() - 1].wrapping_sub(first)]);

    let (mut keys, mut values) = (input, device.upload(indices).unwrap());
    algorithms::sort_pairs_by_low_bits(device, &mut keys, values.view_mut(), 24).unwrap();
    assert_same(&keys.to_vec().unwrap(), indices);
    assert_same(&values.to_vec().unwrap(), places);

    check_merges(device, indices);
    check_float_sum(device);
}

/// Each merge of reversed values is a copy, which even a debug build does quickly.
fn check_merges(device: &Device, sorted: &[u32]) {
    let mut reversed = sorted.to_vec();
    reversed.reverse();
    let mut values = device.upload(&reversed).unwrap();
    let offsets = device.upload(&[0, SEGMENT, LEN]).unwrap();
    algorithms::segmented_sort_by(device, values.view_mut(), &offsets, Ascending).unwrap();
    let (low, high) = sorted.split_at((LEN - SEGMENT) as usize);
    assert_same(&values.to_vec().unwrap(), &[high, low].concat());
    algorithms::sort_by(device, &mut values, Ascending).unwrap();
    assert_same(&values.to_vec().unwrap(), sorted);
}

/// A loop from left to right gives 1 087 937, which is 9% too much.
fn check_float_sum(device: &Device) {
    let tenths = device.upload(&vec![0.1f32; 10_000_000]).unwrap();
    let total = algorithms::reduce(device, &tenths, Sum).unwrap().to_vec().unwrap()[0];
    assert!((total - 1e6).abs() < 0.5, "{total}");
}
