//! Radix sorts, and sorts by comparison. The model is the standard library's stable sort.

use crate::cases::{Case, Setting, assert_same, for_all};
use crate::types::{Hit, OuterFirst};
use fastrand::Rng;
use isokern::algorithms::{self, Ascending, Order, RadixKey};
use isokern::prelude::*;
use isokern_test_support::on_every_device;
use std::cmp::Reverse;

on_every_device!(check);

pub fn check(device: &Device) {
    for_all(|case| {
        check_float_pairs(device, case);
        check_low_bits(device, case);
        let hits = case.values(Hit::random);
        check_own_keys(device, case, &hits);
        check_comparison(device, case, &hits);
        check_segments(device, case, &hits);
    });
}

fn awkward_float(rng: &mut Rng) -> f32 {
    let edges = [0.0, 1.0, 1e-45, f32::MAX, f32::INFINITY, f32::NAN, f32::from_bits(0x7F80_0001)];
    let magnitude = if rng.bool() { edges[rng.usize(..7)] } else { f32::from_bits(rng.u32(..)) };
    if rng.bool() { -magnitude } else { magnitude }
}

fn check_float_pairs(device: &Device, case: Case) {
    let input = case.values(awkward_float);
    let one_nan =
        |index: u32| Some(input[index as usize]).filter(|it| !it.is_nan()).unwrap_or(f32::NAN);
    let indices: Vec<_> = (0..input.len() as u32).collect();
    let mut expected = indices.clone();
    expected[..case.len].sort_by(|&a, &b| one_nan(a).total_cmp(&one_nan(b)));

    let (mut keys, mut values) = (device.upload(&input).unwrap(), device.upload(&indices).unwrap());
    let mut setting = case.on(device);
    let (on, counted) = setting.writing(&mut keys);
    algorithms::sort_pairs(on, counted, values.view_mut()).unwrap();
    assert_same(&values.to_vec().unwrap(), &expected);
    let found: Vec<_> = keys.to_vec().unwrap().into_iter().map(f32::to_bits).collect();
    assert_same(&found, &Vec::from_iter(expected.iter().map(|&index| one_nan(index).to_bits())));
}

fn check_low_bits(device: &Device, case: Case) {
    let bits = [0, 1, 8, 9, 17, 18, 19][case.seed as usize % 7];
    let input = case.values(|rng| rng.u32(..));
    let indices: Vec<_> = (0..input.len() as u32).collect();
    let mut expected = indices.clone();
    expected[..case.len].sort_by_key(|&index| input[index as usize] % (1 << bits));

    let (mut keys, mut values) = (device.upload(&input).unwrap(), device.upload(&indices).unwrap());
    let mut setting = case.on(device);
    let (on, counted) = setting.writing(&mut keys);
    algorithms::sort_pairs_by_low_bits(on, counted, values.view_mut(), bits).unwrap();
    assert_same(&values.to_vec().unwrap(), &expected);
    assert_same(
        &keys.to_vec().unwrap(),
        &Vec::from_iter(expected.iter().map(|&i| input[i as usize])),
    );
}

/// A CPU writes a long sort's pairs in batches. Here the digits are common, rare and absent.
#[test]
fn long_sorts_on_the_cpu_keep_every_batch() {
    let device = Device::open("cpu").unwrap();
    let case = |seed, unused| Case { len: (1 << 19) + 77, seed, unused };
    check_low_bits(&device, case(3, 20_000));
    let skewed = |rng: &mut Rng| Hit { layer: rng.u8(..32) >> rng.u8(..5), ..Hit::random(rng) };
    check_own_keys(&device, case(1, 0), &case(1, 0).values(skewed));
}

#[test]
fn buckets_hold_up_on_keys_of_any_distribution() {
    let kinds: [fn(&mut Rng, u64) -> u64; 8] = [
        |rng, _| rng.u64(..),
        |rng, _| rng.u64(..) >> rng.u8(..64),
        |_, index| index / 3,
        |_, index| !index,
        |_, _| 7,
        // In order but for the place where two threads' spans meet.
        |_, index| index % 32_768,
        // They look spread out, but their leading bits tell little.
        |rng, _| rng.u64(..16) << 60 | rng.u64(..1000),
        |rng, index| if index % 9000 == 1 { u64::MAX - index } else { rng.u64(..50) },
    ];
    let device = Device::open_with("cpu", &isokern_test_support::options().threads(2)).unwrap();
    for (kind, len) in kinds.iter().flat_map(|kind| [2, 1000, 65_536].map(|len| (kind, len))) {
        let rng = &mut Rng::with_seed(len);
        let input = Vec::from_iter((0..len).map(|index| kind(rng, index)));
        let mut expected = Vec::from_iter(0..len as u32);
        let (mut keys, mut values) =
            (device.upload(&input).unwrap(), device.upload(&expected).unwrap());
        expected.sort_by_key(|&index| input[index as usize]);
        algorithms::sort_pairs(&device, &mut keys, values.view_mut()).unwrap();
        assert_same(&values.to_vec().unwrap(), &expected);
        assert!(keys.to_vec().unwrap().is_sorted());
    }
}

fn check_own_keys(device: &Device, case: Case, hits: &[Hit]) {
    let mut expected = hits.to_vec();
    expected[..case.len].sort_by_key(|hit| hit.layer);
    let (mut setting, mut keys) = (case.on(device), device.upload(hits).unwrap());
    let (on, counted) = setting.writing(&mut keys);
    algorithms::sort(on, counted).unwrap();
    assert_same(&keys.to_vec().unwrap(), &expected);
}

fn check_comparison(device: &Device, case: Case, hits: &[Hit]) {
    let mut expected = hits.to_vec();
    expected[..case.len].sort_by_key(|hit| Reverse(hit.layer));
    let (mut setting, mut values) = (case.on(device), device.upload(hits).unwrap());
    let (on, counted) = setting.writing(&mut values);
    algorithms::sort_by(on, counted, OuterFirst).unwrap();
    assert_same(&values.to_vec().unwrap(), &expected);
}

fn check_segments(device: &Device, case: Case, hits: &[Hit]) {
    let (offsets, unused) = (case.offsets(), case.unused.min(2));
    let mut expected = hits.to_vec();
    for ends in offsets.windows(2) {
        expected[ends[0] as usize..ends[1] as usize].sort_by_key(|hit| Reverse(hit.layer));
    }
    let mut setting = Setting::new(device, offsets.len(), unused);
    let offsets = device.upload(&[offsets, vec![u32::MAX; unused]].concat()).unwrap();
    let mut values = device.upload(hits).unwrap();
    let (on, counted) = setting.reading(&offsets);
    algorithms::segmented_sort_by(on, values.view_mut(), counted, OuterFirst).unwrap();
    assert_same(&values.to_vec().unwrap(), &expected);
}

#[test]
fn every_key_has_the_order_of_its_type() {
    fn assert_rises<K: RadixKey>(keys: &[K]) {
        for pair in keys.windows(2) {
            assert!(Ascending.precedes(&pair[0], &pair[1]), "{}", std::any::type_name::<K>());
            assert!(
                !Ascending.precedes(&pair[1], &pair[0]) && !Ascending.precedes(&pair[0], &pair[0])
            );
        }
    }
    macro_rules! integers {
        ($($U:ident $I:ident),*) => {$(
            assert_rises(&[0, 1, $U::MAX / 2, $U::MAX / 2 + 1, $U::MAX]);
            assert_rises(&[$I::MIN, -1, 0, 1, $I::MAX]);
        )*};
    }
    integers!(u8 i8, u16 i16, u32 i32, u64 i64, usize isize);
    assert_rises(&[false, true]);
    assert_rises(&[f64::NEG_INFINITY, -1.0, -5e-324, -0.0, 0.0, 2.0, f64::INFINITY, -f64::NAN]);
    assert_rises(&[Hit { layer: 1, id: 9 }, Hit { layer: 2, id: 0 }]);
}

#[test]
fn all_64_bits_of_a_key_count() {
    let device = Device::open("cpu").unwrap();
    let mut expected =
        Case { len: 5000, seed: 1, unused: 0 }.values(|rng| rng.i64(..) >> rng.u8(..64));
    let mut keys = device.upload(&expected).unwrap();
    algorithms::sort(&device, &mut keys).unwrap();
    expected.sort_unstable();
    assert_same(&keys.to_vec().unwrap(), &expected);
}
