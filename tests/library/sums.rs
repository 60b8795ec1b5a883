//! Exact sums, against MPFR.

use fastrand::Rng;
use isokern::algorithms::{self, Binning, Counted};
use isokern::math::Real;
use isokern::prelude::*;
use isokern::{Accumulator, Sums};
use isokern_math_tools::Mpfr;
use isokern_test_support::{failure, on_every_device, skip};

trait Float: Real {
    const LEAST: Self;

    fn any(rng: &mut Rng) -> Self;
    fn chosen(both: (f32, f64)) -> Self;
}

impl Float for f32 {
    const LEAST: f32 = f32::from_bits(1);

    fn any(rng: &mut Rng) -> f32 {
        f32::from_bits(rng.u32(..f32::INFINITY.to_bits()) | rng.u32(..2) << 31)
    }

    fn chosen(both: (f32, f64)) -> f32 {
        both.0
    }
}

impl Float for f64 {
    const LEAST: f64 = f64::from_bits(1);

    fn any(rng: &mut Rng) -> f64 {
        f64::from_bits(rng.u64(..f64::INFINITY.to_bits()) | rng.u64(..2) << 63)
    }

    fn chosen(both: (f32, f64)) -> f64 {
        both.1
    }
}

fn mpfr() -> Option<&'static Mpfr> {
    Mpfr::load().inspect_err(|why| skip("exact sums", why)).ok()
}

fn exact<T: Float>(mpfr: &'static Mpfr, values: impl Iterator<Item = T>) -> T {
    T::chosen(isokern_math_tools::exact_sum(mpfr, &Vec::from_iter(values.map(T::to_f64))))
}

#[track_caller]
fn assert_same_bits<T: Float>(found: &[T], expected: &[T]) {
    assert_eq!(found.len(), expected.len());
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(found.to_bits() == expected.to_bits(), "{index}: {found:?} is not {expected:?}");
    }
}

fn hard_lists<T: Float>() -> Vec<Vec<T>> {
    let (one, max, inf, least, zero) = (T::ONE, T::MAX, T::INFINITY, T::LEAST, T::ZERO);
    let (half_ulp, number) = (T::EPSILON / (one + one), T::from_f64);
    let top_half_ulp = max / (number(2.0) - T::EPSILON) * half_ulp;
    let mut lists = vec![
        vec![],
        vec![-zero, -zero],
        vec![-zero, zero],
        vec![-one, one],
        vec![one, half_ulp],
        vec![one, half_ulp, least],
        vec![one + T::EPSILON, half_ulp],
        vec![-one - T::EPSILON, -half_ulp, least],
        vec![one, -least],
        vec![T::MIN_POSITIVE, -least],
        vec![max, max, -max],
        vec![max, top_half_ulp],
        vec![-max, -top_half_ulp, least],
        vec![max, least, -max],
        vec![inf, -max, inf],
        vec![-inf, max, max],
        vec![inf, one, -inf],
        vec![one, T::NAN],
        // Limbs overflow.
        [vec![max; 3000], vec![one], vec![-max; 3000]].concat(),
        vec![-number(3.999_999); 5000],
    ];
    let mut rng = Rng::with_seed(4);
    for len in [3, 255, 257, 9000] {
        let mut list =
            |value: &dyn Fn(&mut Rng) -> T| Vec::from_iter((0..len).map(|_| value(&mut rng)));
        let wide = list(&T::any);
        lists.push(wide.iter().copied().chain(wide[1..].iter().rev().map(|&it| -it)).collect());
        lists.push(list(&|rng| T::any(rng) * number(1e-6)));
        lists.push(list(&|rng| least * T::from_i32(rng.i32(-1000..1000))));
        for range in [1, 22, 44, 110] {
            lists.push(list(&|rng| number((rng.f64() - 0.4) * 2f64.powi(rng.i32(0..range) - 40))));
        }
    }
    // Ties, and sums just beside them, at every place within a limb.
    for binade in 0..32 {
        let base = number(2f64.powi(binade - 16) * if binade % 2 == 0 { 1.0 } else { -1.0 });
        let nudge = half_ulp * T::from_i32(binade % 3 - 1) / T::from_i32(1 << (binade * 7 % 31));
        lists.insert(lists.len() - 7, vec![base, base * half_ulp, base * nudge]);
    }
    lists
}

#[kernel]
fn deposit<T: Real>(_: Item, step: &(u32, T), cells: Accumulator<'_, T>) {
    cells.add(step.0 as usize, step.1);
}

fn check_sums<T: Float>(device: &Device, mpfr: &'static Mpfr) {
    let lists = hard_lists::<T>();
    let expected = Vec::from_iter(lists.iter().map(|list| exact(mpfr, list.iter().copied())));
    let sum = |list: &Vec<T>| {
        let longer = device.upload(&[list, &[T::ONE][..]].concat()).unwrap();
        let count = device.upload(&[list.len() as u32]).unwrap();
        let sum = algorithms::exact_sum(device, Counted::new(longer.view(), count.view()));
        sum.unwrap().to_vec().unwrap()[0]
    };
    assert_same_bits(&Vec::from_iter(lists.iter().map(sum)), &expected);

    let cells = (0..).zip(&lists).flat_map(|(cell, list)| list.iter().map(move |&it| (cell, it)));
    let mut steps = Vec::from_iter(cells);
    Rng::with_seed(1).shuffle(&mut steps);
    let accumulate = |steps: &[(u32, T)]| {
        let (steps, mut sums) =
            (device.upload(steps).unwrap(), Sums::new(device, lists.len()).unwrap());
        device.launch::<deposit<T>>(steps.len(), (steps.view(), sums.accumulator())).unwrap();
        sums
    };
    // A cell starts as +0.
    let expected = Vec::from_iter(expected.iter().map(|&it| it + T::ZERO));
    let whole = accumulate(&steps);
    assert_same_bits(&whole.to_vec().unwrap(), &expected);

    let (early, late) = steps.split_at(steps.len() / 3);
    let (mut early, late) = (accumulate(early), accumulate(late));
    let [one, other] = [&early, &late].map(|it| it.to_words().unwrap());
    let mut over_ranks = Sums::<T>::new(device, lists.len()).unwrap();
    over_ranks.merge_words(&Vec::from_iter(one.iter().zip(other).map(|(a, b)| a + b))).unwrap();
    early.merge(device, &late).unwrap();
    for merged in [early, over_ranks] {
        assert_same_bits(&merged.to_vec().unwrap(), &expected);
        assert!(merged.to_words().unwrap() == whole.to_words().unwrap());
    }
}

on_every_device!(sums_are_correctly_rounded);

fn sums_are_correctly_rounded(device: &Device) {
    let Some(mpfr) = mpfr() else { return };
    check_sums::<f32>(device, mpfr);
    check_sums::<f64>(device, mpfr);
}

/// A negative value has no bin.
#[derive(Clone, Copy, DeviceType)]
struct Given;

#[gpu_hd]
impl Binning<i32> for Given {
    fn bin(self, value: &i32) -> Option<usize> {
        usize::try_from(*value).ok()
    }
}

fn check_histogram<T: Float>(device: &Device, mpfr: &'static Mpfr, bins: i32, weights: &[T]) {
    let mut rng = Rng::with_seed(2);
    let values = Vec::from_iter(weights.iter().map(|_| rng.i32(-1..bins)));
    let mut of_bins = vec![vec![T::ZERO]; bins as usize];
    for (&bin, &weight) in values.iter().zip(weights).filter(|it| *it.0 >= 0) {
        of_bins[bin as usize].push(weight);
    }
    let (values, weights) = (device.upload(&values).unwrap(), device.upload(weights).unwrap());
    let found =
        algorithms::weighted_histogram(device, &values, weights.view(), Given, bins as usize);
    let found = found.unwrap();
    let expected =
        |of: fn(&T) -> T| Vec::from_iter(of_bins.iter().map(|it| exact(mpfr, it.iter().map(of))));
    assert_same_bits(&found.weights.to_vec().unwrap(), &expected(|it| *it));
    assert_same_bits(&found.squares.to_vec().unwrap(), &expected(|it| *it * *it));
}

fn check_histograms<T: Float>(device: &Device, mpfr: &'static Mpfr) {
    let lists = hard_lists::<T>();
    let [.., subnormal, _, moderate, wide, _] = &lists[..] else { unreachable!() };
    let mixed = &lists[..34].concat();
    for (bins, weights) in
        [(1, &lists[0]), (5000, moderate), (50, mixed), (9, subnormal), (9, wide)]
    {
        check_histogram(device, mpfr, bins, weights);
    }
    // The most that a block's integer can be asked to hold.
    let largest = T::ONE - T::EPSILON / (T::ONE + T::ONE);
    let (bins, weights) =
        (device.zeroed(1 << 17).unwrap(), device.upload(&[largest].repeat(1 << 17)).unwrap());
    let found = algorithms::weighted_histogram(device, &bins, weights.view(), Given, 4096).unwrap();
    assert_eq!(found.weights.to_vec().unwrap()[0], largest * T::from_i32(1 << 17));
}

on_every_device!(weighted_histograms);

fn weighted_histograms(device: &Device) {
    let Some(mpfr) = mpfr() else { return };
    check_histograms::<f32>(device, mpfr);
    check_histograms::<f64>(device, mpfr);
}

#[kernel]
fn deposit_by_block(block: Block, cell: usize, cells: Accumulator<'_, f32>) {
    cells.add(cell, 100.0);
    block.for_each(70, |i| cells.add(cell, i as f32));
}

on_every_device!(blocks_and_mistakes);

fn blocks_and_mistakes(device: &Device) {
    let mut sums = Sums::new(device, 2).unwrap();
    device.launch::<deposit_by_block>(3, (1, sums.accumulator())).unwrap();
    assert_eq!(sums.to_vec().unwrap(), [0.0, 3.0 * (100.0 + 2415.0)]);

    let expected = "these 2 sums have 26 words, 13 each, but the others have 39";
    assert_eq!(failure(sums.merge(device, &Sums::new(device, 3).unwrap())), expected);
    let found = failure(device.launch::<deposit_by_block>(1, (2, sums.accumulator())));
    assert!(
        found.ends_with("the len is 2 but the index is 2") && found.contains(file!()),
        "{found}"
    );
    assert!(sums.to_vec().is_err());

    let (bins, weights) = (device.upload(&[0, 3]).unwrap(), device.upload(&[1.0f32; 2]).unwrap());
    let weigh = |weights| algorithms::weighted_histogram(device, &bins, weights, Given, 3);
    assert!(failure(weigh(weights.view())).ends_with("is not below the number of bins"));
    assert_eq!(failure(weigh(weights.view().get(0..1).unwrap())), "2 values have 1 weights");
}
