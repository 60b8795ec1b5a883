//! Each algorithm against a plain sequential model.

use isokern::prelude::*;
use isokern::{DeviceOptions, Failure, Schedule};
use isokern_algorithms::{Monoid, RadixKey, Sum};
use isokern_algorithms::{exclusive_scan, gather, sort_pairs, sort_pairs_by_low_bits};
use isokern_test_support::skip;
use proptest::collection::vec;
use proptest::prelude::{ProptestConfig, Strategy, any, proptest};
use proptest::test_runner::RngSeed;
use std::cmp::Ordering;
use std::sync::LazyLock;

/// Around each warp, block and run, and the first that need three levels of runs.
const LENGTHS: [usize; 20] = [
    0, 1, 2, 31, 32, 33, 63, 64, 65, 255, 256, 257, 1023, 1024, 1025, 8191, 8192, 8193, 65_536,
    65_537,
];

static DEVICES: LazyLock<Vec<Device>> = LazyLock::new(|| {
    let options = DeviceOptions::new().cache_folder(None);
    let shuffled = options.clone().schedule(Schedule::Shuffled(1));
    let mut devices =
        Vec::from([&options, &shuffled].map(|it| Device::open_with("cpu", it).unwrap()));
    match Device::open_with("opencl", &options) {
        Err(why) if matches!(why.failure(), Failure::Unavailable { .. }) => {
            skip("the algorithms on OpenCL", why);
        }
        device => devices.push(device.unwrap()),
    }
    devices
});

/// The map x ↦ scale · x + shift. Composing them does not commute.
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
struct Affine {
    scale: u8,
    shift: u64,
}

#[gpu_hd]
impl Monoid for Affine {
    type Value = Affine;

    fn neutral() -> Affine {
        Affine { scale: 1, shift: 0 }
    }

    fn combine(earlier: Affine, later: Affine) -> Affine {
        let shift = (earlier.shift * later.scale as u64 + later.shift) % 256;
        Affine { scale: earlier.scale.wrapping_mul(later.scale), shift }
    }
}

fn scrambled(len: usize) -> impl Iterator<Item = u32> {
    (0..len as u64).map(|index| (index.pow(2).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32)
}

fn scanned<M: Monoid>(device: &Device, values: &[M::Value]) -> Vec<M::Value> {
    let mut buffer = device.upload(values).unwrap();
    exclusive_scan::<M>(device, buffer.view_mut()).unwrap();
    buffer.to_vec().unwrap()
}

fn check_scan<M: Monoid<Value: PartialEq>>(devices: &[Device], values: &[M::Value]) {
    let step = |so_far: &mut _, &value| Some(std::mem::replace(so_far, M::combine(*so_far, value)));
    let expected: Vec<_> = values.iter().scan(M::neutral(), step).collect();
    for device in devices {
        assert!(scanned::<M>(device, values) == expected, "{} values on {device:?}", values.len());
    }
}

fn check_sort<K: RadixKey>(
    devices: &[Device],
    keys: &[K],
    bits: u32,
    order: impl Fn(K, K) -> Ordering,
) {
    let indices: Vec<_> = (0..keys.len() as u32).collect();
    let mut expected = indices.clone();
    expected.sort_by(|&a, &b| order(keys[a as usize], keys[b as usize]));
    for device in devices {
        let (mut sorted, mut values) =
            (device.upload(keys).unwrap(), device.upload(&indices).unwrap());
        if bits == K::BITS {
            sort_pairs(device, &mut sorted, &mut values).unwrap();
        } else {
            sort_pairs_by_low_bits(device, &mut sorted, &mut values, bits).unwrap();
        }
        assert!(values.to_vec().unwrap() == expected, "{} keys on {device:?}", keys.len());
        let expected_keys = expected.iter().map(|&index| keys[index as usize].rank());
        assert!(sorted.to_vec().unwrap().into_iter().map(K::rank).eq(expected_keys));
    }
}

fn config() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases: 24, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_scan_keeps_the_order_of_its_operands(
        maps in vec(any::<(u8, u8)>().prop_map(|(a, b)| Affine { scale: a | 1, shift: b.into() }), 0..900)
    ) {
        check_scan::<Affine>(&DEVICES, &maps);
    }

    #[test]
    fn signed_keys_sort(keys in vec(any::<i64>(), 0..1500)) {
        check_sort(&DEVICES, &keys, 64, |a, b| a.cmp(&b));
    }

    #[test]
    fn floats_sort_with_every_nan_last(keys in vec(proptest::num::f32::ANY, 0..1500)) {
        let canonical = |key: f32| if key.is_nan() { f32::NAN } else { key };
        check_sort(&DEVICES, &keys, 32, |a, b| canonical(a).total_cmp(&canonical(b)));
    }

    #[test]
    fn higher_bits_can_be_ignored(keys in vec(any::<u32>(), 0..1500), bits in 0..32u32) {
        check_sort(&DEVICES, &keys, bits, |a, b| (a % (1 << bits)).cmp(&(b % (1 << bits))));
    }
}

#[test]
fn every_boundary_length_scans_and_sorts_stably() {
    for len in LENGTHS {
        check_scan::<Sum<u32>>(&DEVICES, &scrambled(len).collect::<Vec<_>>());
        let keys: Vec<_> = scrambled(len).map(|key| key & 0x0300_1F0F).collect();
        check_sort(&DEVICES, &keys, 32, |a, b| a.cmp(&b));
    }
}

#[test]
fn more_than_ten_million_values_scan_and_sort() {
    let devices = [DEVICES[0].clone(), DEVICES[DEVICES.len() - 1].clone()];
    let values: Vec<_> = scrambled(10_000_001).collect();
    check_scan::<Sum<u32>>(&devices, &values);
    // Keys that count up in a cycle, whose sorted order needs no sort to tell.
    let keys: Vec<_> = (0..values.len() as u32).map(|index| index % 251).collect();
    let expected: Vec<_> =
        (0..251).flat_map(|key| values[key..].iter().step_by(251).copied()).collect();
    for device in &devices {
        let (mut keys, mut values) =
            (device.upload(&keys).unwrap(), device.upload(&values).unwrap());
        sort_pairs_by_low_bits(device, &mut keys, &mut values, 8).unwrap();
        assert!(values.to_vec().unwrap() == expected, "on {device:?}");
    }
}

#[test]
fn a_float_scan_has_the_same_bits_everywhere() {
    let values: Vec<_> =
        scrambled(70_000).map(|bits| bits as i32 as f32 / (bits % 999 + 1) as f32).collect();
    let first = scanned::<Sum<f32>>(&DEVICES[0], &values);
    let exact: f64 = values[..69_999].iter().map(|&value| f64::from(value)).sum();
    assert!((f64::from(first[69_999]) / exact - 1.0).abs() < 1e-3);
    assert!(DEVICES.iter().all(|device| scanned::<Sum<f32>>(device, &values) == first));
}

#[test]
fn gathering_checks_its_indices() {
    for device in DEVICES.iter() {
        let values = device.upload(&[[1u8, 2], [3, 4]]).unwrap();
        let at = |indices: &[u32]| {
            gather(device, values.view(), device.upload(indices)?.view())?.to_vec()
        };
        assert_eq!(at(&[1, 0, 1]).unwrap(), [[3, 4], [1, 2], [3, 4]]);
        assert!(matches!(at(&[2]).unwrap_err().failure(), Failure::Check { .. }));
    }
}
