//! The CPU runs a kernel's first items in turn by a plain loop and with one in each lane of a vector. So
//! a few thousand reach both.

use isokern::math::Vector;
use isokern::prelude::*;
use isokern::soa::{Layout, Soa};
use isokern::{Failure, InstructionSet};
use isokern_test_support::{cpu, options};
use std::array::from_fn;

const ITEMS: usize = 5003;

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
struct Padded {
    layer: u8,
    values: [f32; 9],
    weight: Option<u16>,
}

#[derive(Soa)]
struct Hits {
    flag: u8,
    #[soa(matrix)]
    position: Vector<f32, 3>,
    #[soa(matrix)]
    errors: Vector<f64, 2>,
}

#[gpu_hd]
fn step(index: usize, own: &mut Padded, other: &Padded) {
    own.layer = own.layer.wrapping_add(other.layer);
    let Some(weight) = other.weight else { return };
    own.values[index % 9] += other.values[8] * f32::from(weight);
    own.weight = own.weight.xor(Some(3));
}

#[kernel]
fn on_structs(item: Item, own: &mut Padded, other: &Padded, failing: usize) {
    assert!(item.index() < failing);
    step(item.index(), own, other);
}

#[kernel]
fn number(item: Item, mut hit: HitsMut<'_>) {
    *hit.flag = (item.index() % 3) as u8;
    hit.position[1] += item.index() as f32;
    if *hit.flag > 0 {
        hit.errors[1] -= f64::from(hit.position[1]);
    }
}

#[kernel]
fn read(_: Item, hit: HitsMut<'_>, row: &mut HitsRow) {
    *row = hit.get();
}

fn devices() -> impl Iterator<Item = Device> {
    InstructionSet::available().iter().map(|&set| cpu(&options().instruction_set(set).threads(2)))
}

#[test]
fn structs_keep_their_own_values_and_the_lowest_failure_is_reported() {
    let padded = |i: usize| Padded {
        layer: i as u8,
        values: from_fn(|at| (i * 9 + at) as f32),
        weight: (i % 5 > 1).then_some(i as u16),
    };
    let (own, other) =
        (Vec::from_iter((0..ITEMS).map(padded)), Vec::from_iter((7..ITEMS + 7).map(padded)));
    let mut expected = own.clone();
    expected.iter_mut().zip(&other).enumerate().for_each(|(i, (own, other))| step(i, own, other));
    for device in devices() {
        let (mut own, other) = (device.upload(&own).unwrap(), device.upload(&other).unwrap());
        device.launch::<on_structs>(ITEMS, (own.view_mut(), other.view(), ITEMS)).unwrap();
        assert!(own.to_vec().unwrap() == expected);
        for failing in [70, 1100, 2300, 5001] {
            let mut own = device.upload(&expected).unwrap();
            let error = device
                .launch::<on_structs>(ITEMS, (own.view_mut(), other.view(), failing))
                .unwrap_err();
            assert!(
                matches!(error.failure(), Failure::Check { item, .. } if *item == failing),
                "{error}"
            );
        }
    }
}

#[test]
fn rows_of_a_table_keep_their_own_values() {
    let layout = Layout::<Hits>::new(ITEMS).unwrap();
    for device in devices() {
        let mut table = device.zeroed(layout.bytes()).unwrap();
        for _ in 0..2 {
            device
                .launch::<number>(ITEMS, (layout.parts(table.view_mut()).unwrap().rows,))
                .unwrap();
        }
        let rows = device.collect(ITEMS, |rows| {
            device.launch::<read>(ITEMS, (layout.parts(table.view_mut()).unwrap().rows, rows))
        });
        for (i, HitsRow { flag, position, errors }) in rows.unwrap().into_iter().enumerate() {
            let error = if i % 3 > 0 { -3.0 * i as f64 } else { 0.0 };
            assert_eq!(
                (flag, position.0, errors.0),
                ((i % 3) as u8, [0.0, 2.0 * i as f32, 0.0], [0.0, error])
            );
        }
    }
}
