//! Reductions and scans.

use crate::cases::{Case, Setting, assert_same, for_all};
use crate::types::{Affine, Compose};
use fastrand::Rng;
use isokern::algorithms::{self, Max, Min, Monoid, Sum};
use isokern::prelude::*;
use isokern_test_support::{self as support, on_every_device};
use std::fmt::Debug;

on_every_device!(check);

pub fn check(device: &Device) {
    let cpu = Device::open_with("cpu", &support::options().threads(1)).unwrap();
    for_all(|case| {
        let integers = case.values(|rng| rng.u32(..));
        assert_agrees(&run(device, case, &integers, Sum), &model(case, &integers, Sum));
        let maps = case.values(Affine::random);
        assert_agrees(&run(device, case, &maps, Compose), &model(case, &maps, Compose));
        check_floats(device, &cpu, case);
    });
}

/// The reduction, the inclusive scan, the exclusive scan and the segments' reductions.
type Outputs<T> = [Vec<T>; 4];

fn run<T: Plain + PartialEq + Debug, M: Monoid<T>>(
    device: &Device,
    case: Case,
    values: &[T],
    monoid: M,
) -> Outputs<T> {
    let mut setting = case.on(device);
    let [input, mut inclusive, mut exclusive] = [(); 3].map(|()| device.upload(values).unwrap());
    let (on, counted) = setting.reading(&input);
    let total = algorithms::reduce(on, counted, monoid).unwrap();
    let (on, counted) = setting.writing(&mut inclusive);
    algorithms::inclusive_scan(on, counted, monoid).unwrap();
    let (on, counted) = setting.writing(&mut exclusive);
    algorithms::exclusive_scan(on, counted, monoid).unwrap();

    // The unused offsets fall, and must not matter.
    let (offsets, unused) = (case.offsets(), case.unused.min(2));
    let mut setting = Setting::new(device, offsets.len(), unused);
    let padded = device.upload(&[offsets.clone(), vec![0; unused]].concat()).unwrap();
    let (on, counted) = setting.reading(&padded);
    let totals = algorithms::segmented_reduce(on, input.view(), counted, monoid).unwrap();

    let mut outputs = [total, inclusive, exclusive, totals].map(|it| it.to_vec().unwrap());
    assert_same(&outputs[1].split_off(case.len), &values[case.len..]);
    assert_same(&outputs[2].split_off(case.len), &values[case.len..]);
    assert_same(&outputs[3].split_off(offsets.len() - 1), &vec![monoid.neutral(); unused]);
    outputs
}

fn model<T: Plain, M: Monoid<T>>(case: Case, values: &[T], monoid: M) -> Outputs<T> {
    let mut prefixes = vec![monoid.neutral()];
    for (index, &value) in values[..case.len].iter().enumerate() {
        prefixes.push(monoid.combine(prefixes[index], value));
    }
    let total = |ends: &[u32]| {
        let segment = &values[ends[0] as usize..ends[1] as usize];
        segment.iter().fold(monoid.neutral(), |total, &value| monoid.combine(total, value))
    };
    let totals = case.offsets().windows(2).map(total).collect();
    [vec![prefixes[case.len]], prefixes[1..].to_vec(), prefixes[..case.len].to_vec(), totals]
}

#[track_caller]
fn assert_agrees<T: PartialEq + Debug>(found: &Outputs<T>, expected: &Outputs<T>) {
    found.iter().zip(expected).for_each(|(found, expected)| assert_same(found, expected));
}

/// Sums that round have the bits that one thread gets without a count. Sums that do not round are
/// the model's.
fn check_floats(device: &Device, cpu: &Device, case: Case) {
    let whole = case.values(|rng| f32::from(rng.i8(..)));
    assert_agrees(&run(device, case, &whole, Sum), &model(case, &whole, Sum));

    let rough = case.values(rough_float);
    let bits = |outputs: Outputs<f32>| outputs.map(|it| it.into_iter().map(f32::to_bits).collect());
    let plainest = run(cpu, Case { unused: 0, ..case }, &rough[..case.len], Sum);
    assert_agrees(&bits(run(device, case, &rough, Sum)), &bits(plainest));
}

pub fn rough_float(rng: &mut Rng) -> f32 {
    (rng.f32() - 0.5) * f32::from(1u16 << rng.u8(..16))
}

#[test]
fn long_scans_of_integers_agree_on_any_number_of_threads() {
    for (threads, len) in [(1, 30_721), (2, 46_081), (2, 100_003), (7, 122_881), (7, 200_000)] {
        let device = Device::open_with("cpu", &support::options().threads(threads)).unwrap();
        let case = Case { len, seed: 1, unused: 0 };
        let words = case.values(|rng| rng.u32(..));
        assert_agrees(&run(&device, case, &words, Sum), &model(case, &words, Sum));
        let falling = Vec::from_iter((0..).zip(&words).map(|(i, word)| (word % 99) as i32 - i));
        assert_agrees(&run(&device, case, &falling, Min), &model(case, &falling, Min));
        let wide = case.values(|rng| rng.u64(..));
        assert_agrees(&run(&device, case, &wide, Sum), &model(case, &wide, Sum));
    }
}

#[test]
fn a_segment_sums_to_the_same_bits_wherever_it_lies() {
    let device = Device::open("cpu").unwrap();
    for len in [5, 1023, 1024, 5000] {
        let segment = Case { len, seed: 1, unused: 0 }.values(rough_float);
        let values =
            device.upload(&[&[1.0][..], &segment, &[2.0; 700], &segment].concat()).unwrap();
        let offsets = [1, 1 + len, 701 + len, 701 + 2 * len].map(|offset| offset as u32);
        let offsets = device.upload(&offsets).unwrap();
        let totals = algorithms::segmented_reduce(&device, values.view(), &offsets, Sum).unwrap();
        let totals = totals.to_vec().unwrap();
        assert_eq!(totals[0].to_bits(), totals[2].to_bits());
        if len < 1024 {
            assert_eq!(totals[0].to_bits(), segment.iter().sum::<f32>().to_bits());
        }
    }
}

/// The trees are part of the results: these are the bits of release 0.1.0.
#[test]
fn float_sums_keep_their_bits() {
    let case = Case { len: 50_001, seed: 1, unused: 0 };
    let outputs = run(&Device::open("cpu").unwrap(), case, &case.values(rough_float), Sum);
    let digest = |values: Vec<f32>| {
        values.iter().fold(0u32, |digest, value| digest.wrapping_mul(31) ^ value.to_bits())
    };
    assert_eq!(outputs.map(digest), [1_219_203_553, 2_211_696_354, 159_152_433, 2_519_880_150]);
}

#[test]
fn extremes_pass_over_nan_and_order_the_zeros() {
    let device = Device::open("cpu").unwrap();
    let extremes = |values: &[f32]| {
        let values = device.upload(values).unwrap();
        let least = algorithms::reduce(&device, &values, Min).unwrap();
        let greatest = algorithms::reduce(&device, &values, Max).unwrap();
        [least, greatest].map(|it| it.to_vec().unwrap()[0].to_bits())
    };
    assert_eq!(extremes(&[f32::NAN, 0.0, -0.0, 0.0]), [-0.0, 0.0].map(f32::to_bits));
    assert_eq!(extremes(&[3.0, -2.0, f32::NAN]), [-2.0, 3.0].map(f32::to_bits));
    assert_eq!(extremes(&[]), [f32::INFINITY, f32::NEG_INFINITY].map(f32::to_bits));
}
