//! Compaction, histograms and gathering.

use crate::cases::{Case, assert_same, for_all};
use crate::types::{Hit, IdModulo, Inside};
use isokern::algorithms::{self, Binning, Predicate};
use isokern::prelude::*;
use isokern_test_support::on_every_device;

on_every_device!(check);

pub fn check(device: &Device) {
    for_all(|case| {
        let hits = case.values(Hit::random);
        check_compaction(device, case, &hits);
        check_histogram(device, case, &hits);
        check_gather(device, case, &hits);
    });
}

fn check_compaction(device: &Device, case: Case, hits: &[Hit]) {
    let inside = Inside([0, 1, 16, 16, 31, 32][case.seed as usize % 6]);
    let mut expected: Vec<_> =
        hits[..case.len].iter().copied().filter(|it| inside.keeps(it)).collect();
    let count = expected.len();
    let untouched = Hit { layer: 99, id: 99 };
    expected.resize(count + case.len % 2, untouched);

    let (mut setting, input) = (case.on(device), device.upload(hits).unwrap());
    let mut kept = device.upload(&vec![untouched; expected.len()]).unwrap();
    let (on, counted) = setting.reading(&input);
    let found = algorithms::compact(on, counted, inside, kept.view_mut()).unwrap();
    assert_eq!(found.to_vec().unwrap(), [count as u32]);
    assert_same(&kept.to_vec().unwrap(), &expected);
}

fn check_histogram(device: &Device, case: Case, hits: &[Hit]) {
    let bins = [1, 100, 4096, 4097][case.seed as usize % 4];
    let binning = IdModulo(bins as u32);
    let mut expected = vec![0; bins];
    hits[..case.len].iter().filter_map(|hit| binning.bin(hit)).for_each(|bin| expected[bin] += 1);

    let (mut setting, input) = (case.on(device), device.upload(hits).unwrap());
    let (on, counted) = setting.reading(&input);
    let counts = algorithms::histogram(on, counted, binning, bins).unwrap();
    assert_same(&counts.to_vec().unwrap(), &expected);
}

fn check_gather(device: &Device, case: Case, hits: &[Hit]) {
    let mut indices = case.values(|rng| rng.u32(..case.len.max(1) as u32));
    indices[case.len..].fill(u32::MAX);
    let mut expected: Vec<_> = indices[..case.len].iter().map(|&i| hits[i as usize]).collect();
    expected.resize(indices.len(), Hit { layer: 0, id: 0 });

    let (input, indices) = (device.upload(hits).unwrap(), device.upload(&indices).unwrap());
    let mut setting = case.on(device);
    let (on, counted) = setting.reading(&indices);
    assert_same(
        &algorithms::gather(on, input.view(), counted).unwrap().to_vec().unwrap(),
        &expected,
    );
}
