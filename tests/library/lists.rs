//! Lists that grow, launches over them, and everyday copies.

use isokern::algorithms::{self, append};
use isokern::prelude::*;
use isokern::{Append, FixedVec};
use isokern_test_support::{failure, on_every_device};

const ITEMS: usize = 3000;

fn pushes(items: usize) -> impl Iterator<Item = (u32, u8)> {
    (0..items as u32).flat_map(|item| (0..item * 7 % 5).map(move |turn| (item, 9 - turn as u8)))
}

#[kernel]
fn push_by_item(item: Item, list: Append<'_, (u32, u8)>) {
    let index = item.index() as u32;
    (0..index * 7 % 5).for_each(|turn| list.push((index, 9 - turn as u8)));
}

#[kernel]
fn push_by_block(block: Block, list: Append<'_, (u32, u8)>) {
    let index = block.sum(block.index(), |_| 1);
    (0..index * 7 % 5).for_each(|turn| list.push((index, 9 - turn as u8)));
}

on_every_device!(pushes_are_ordered_by_unit);

fn pushes_are_ordered_by_unit(device: &Device) {
    let mut expected = Vec::from_iter(pushes(ITEMS));
    let len = expected.len();
    expected.push((7, 7));
    let mut output = device.upload(&vec![(7, 7); len + 1]).unwrap();
    let fill =
        |output| append(device, output, |on, list| on.launch::<push_by_item>(ITEMS, (list,)));
    assert_eq!(fill(output.view_mut()).unwrap().to_vec().unwrap(), [len as u32]);
    assert!(output.to_vec().unwrap() == expected);

    let mut queue = device.queue().unwrap();
    let count = append(&mut queue, output.view_mut(), |on, mut list| {
        on.launch::<push_by_block>(40, (list.reborrow(),))?;
        on.launch::<push_by_item>(20, (list,))
    });
    let mut expected = Vec::from_iter(pushes(40).chain(pushes(20)));
    expected.sort_by_key(|it| it.0);
    assert_eq!(count.unwrap().to_vec().unwrap(), [expected.len() as u32]);
    assert_eq!(output.to_vec().unwrap()[..expected.len()], expected);

    for room in [0, len - 1] {
        let mut short = device.zeroed(room).unwrap();
        let outcome =
            append(device, short.view_mut(), |on, list| on.launch::<push_by_item>(ITEMS, (list,)));
        let expected = format!("{len} values were pushed, but the list has room for {room}");
        assert!(failure(outcome).ends_with(&expected));
    }
}

#[kernel]
fn note(item: Item, noted: &mut u32) {
    *noted = (100 * item.count() + item.index()) as u32;
}

#[kernel(block_size = 8)]
fn total(block: Block, values: &mut [u32], total: &mut u32) {
    *total = block.sum(values.len(), |i| values[i]);
}

on_every_device!(a_count_on_the_device_sizes_a_launch);

fn a_count_on_the_device_sizes_a_launch(device: &Device) {
    let (three, mut noted) = (device.upload(&[3]).unwrap(), device.upload(&[1; 5]).unwrap());
    device.launch_counted::<note>(three.view(), 5, (noted.view_mut(),)).unwrap();
    assert_eq!(noted.to_vec().unwrap(), [300, 301, 302, 1, 1]);

    let (offsets, mut totals) =
        (device.upload(&[0, 2, 2, 5, 0]).unwrap(), device.upload(&[9; 4]).unwrap());
    let mut queue = device.queue().unwrap();
    let arguments = (noted.view_mut().segments(offsets.view()), totals.view_mut());
    queue.launch_counted::<total>(three.view(), 4, arguments).unwrap();
    assert_eq!(totals.to_vec().unwrap(), [601, 0, 304, 9]);

    let too_few = |most| {
        let mut noted = device.zeroed(most).unwrap();
        failure(device.launch_counted::<note>(three.view(), most, (noted.view_mut(),)))
    };
    assert!(too_few(2).ends_with("the count on the device is 3, but the launch has room for 2"));
    assert!(too_few(0).ends_with("the count on the device is above the length of its view"));
    let misfit = failure(device.launch_counted::<note>(three.view(), 4, (noted.view_mut(),)));
    assert!(misfit.contains("`noted`"), "{misfit}");
}

#[gpu_hd]
fn divisors(number: u32) -> (FixedVec<u32, 4>, u32) {
    let mut found = FixedVec::new();
    (2..number).filter(|it| number.is_multiple_of(*it)).for_each(|it| found.push(it));
    found.as_mut_slice().reverse();
    if found.is_full() {
        found[0] += found.pop().unwrap();
    }
    let mut sum = 0;
    for divisor in &found {
        sum += divisor;
    }
    (found, sum + u32::from(found == FixedVec::default()))
}

on_every_device!(a_fixed_vector);

fn a_fixed_vector(device: &Device) {
    let found = map!(device, divisors, &[7, 6, 12]).unwrap();
    assert_eq!(format!("{found:?}"), "[([], 1), ([3, 2], 5), ([8, 4, 3], 15)]");
    let full = failure(map!(device, divisors, &[24]));
    assert!(
        full.ends_with("the vector is full: its capacity is 4") && full.contains(file!()),
        "{full}"
    );
}

on_every_device!(fills_and_copies);

fn fills_and_copies(device: &Device) {
    let mut values = device.upload(&[1.0f32, 2.0, 3.0, 4.0]).unwrap();
    let mut queue = device.queue().unwrap();
    let mut clone = algorithms::cloned(&mut queue, values.view()).unwrap();
    algorithms::fill(&mut queue, values.view_mut().get(1..3).unwrap(), -0.5).unwrap();
    let (from, to) = (values.view().get(0..2).unwrap(), clone.view_mut().get(2..4).unwrap());
    algorithms::copy(device, from, to).unwrap();
    assert_eq!(values.to_vec().unwrap(), [1.0, -0.5, -0.5, 4.0]);
    assert_eq!(clone.to_vec().unwrap(), [1.0, 2.0, 1.0, -0.5]);
    assert_eq!(
        failure(algorithms::copy(device, from, clone.view_mut())),
        "cannot copy 2 elements to 4"
    );
}
