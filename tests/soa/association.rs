//! Associations built on a device, against a sequential model.

use fastrand::Rng;
use isokern::Error;
use isokern::algorithms::{ListOrder, fill_from_pairs, set_list_lengths};
use isokern::prelude::*;
use isokern::soa::{Lists, ListsHost, ListsParts};

use isokern_test_support::on_every_device;

const UNUSED: u32 = 0xDEAD;

/// The offsets and the content that `build` leaves in an association that starts dirty.
pub fn built(
    device: &Device,
    keys: usize,
    capacity: usize,
    build: impl FnOnce(ListsParts<'_, u32>) -> Result<(), Error>,
) -> Result<(Vec<u32>, Vec<u32>), Error> {
    let mut offsets = device.upload(&vec![UNUSED; keys + 1])?;
    let mut content = device.upload(&vec![UNUSED; capacity])?;
    build(ListsParts { offsets: offsets.view_mut(), content: content.view_mut() })?;
    Ok((offsets.to_vec()?, content.to_vec()?))
}

fn pairs_are_grouped_in_a_fixed_order(device: &Device) {
    let sizes = [(0, 0), (3, 0), (1, 1), (1, 700), (255, 257), (256, 3000), (66_000, 5000)];
    group_pairs(device, &sizes);
    group_pairs(device, &[(63, 20_000), (64, 300), (600_000, 300)]);
}

/// For each number of keys and of pairs.
fn group_pairs(device: &Device, sizes: &[(usize, usize)]) {
    let mut rng = Rng::with_seed(1);
    for &(key_count, pairs) in sizes {
        let keys: Vec<u32> = (0..pairs).map(|_| rng.u32(..key_count as u32)).collect();
        let values: Vec<u32> = (0..pairs).map(|_| rng.u32(..)).collect();
        let mut model = vec![Vec::new(); key_count];
        keys.iter().zip(&values).for_each(|(&key, &value)| model[key as usize].push(value));

        let (keys, values) = (device.upload(&keys).unwrap(), device.upload(&values).unwrap());
        for order in [ListOrder::Given, ListOrder::Reversed] {
            let fill = |lists: ListsParts<'_, u32>| {
                fill_from_pairs(device, lists, keys.view(), values.view(), order)
            };
            let (offsets, content) = built(device, key_count, pairs + 1, fill).unwrap();
            let lists = Lists { offsets: &offsets, content: &content };
            assert!(
                (0..lists.key_count()).map(|key| lists.get(key)).eq(&model),
                "{key_count} keys, {order:?}"
            );
            assert_eq!((lists.values().len(), content[pairs]), (pairs, UNUSED));
            model.iter_mut().for_each(|list| list.reverse());
        }
    }
}

on_every_device!(pairs_are_grouped_in_a_fixed_order);

#[kernel]
fn number(item: Item, list: &mut [u32]) {
    for (place, value) in list.iter_mut().enumerate() {
        *value = (10 * item.index() + place) as u32;
    }
}

#[kernel]
fn sum(item: Item, lists: Lists<'_, u32>, total: &mut u32) {
    for value in lists.get(item.index()).iter() {
        *total += *value;
    }
}

fn whole_lists_are_placed_in_order(device: &Device) {
    let (lengths, mut totals) = (device.upload(&[2, 0, 3]).unwrap(), device.zeroed(5).unwrap());
    let built = built(device, 5, 6, |mut lists| {
        set_list_lengths(device, &mut lists, lengths.view())?;
        device.launch::<number>(5, (lists.content.reborrow().segments(lists.offsets.view()),))?;
        let lists = ListsHost { offsets: lists.offsets.view(), content: lists.content.view() };
        device.launch::<sum>(5, (lists, totals.view_mut()))
    });
    assert_eq!(built.unwrap(), (vec![0, 2, 2, 5, 5, 5], vec![0, 1, 20, 21, 22, UNUSED]));
    assert_eq!(totals.to_vec().unwrap(), [1, 0, 63, 0, 0]);
}

on_every_device!(whole_lists_are_placed_in_order);

fn what_does_not_fit_is_refused(device: &Device) {
    let refused = |result: Result<_, Error>, reason: &str| {
        let message = result.unwrap_err().to_string();
        assert!(message.ends_with(reason), "{message}");
    };
    let pairs = |keys: &[u32], values: &[u32]| {
        let (keys, values) = (device.upload(keys)?, device.upload(values)?);
        built(device, 2, 2, |lists| {
            fill_from_pairs(device, lists, keys.view(), values.view(), ListOrder::Given)
        })
    };
    refused(pairs(&[0, 2], &[7, 8]), "a key is beyond those of the association");
    // Keys in the last list's range, in no range, and with the low bits of a valid one.
    for key in [3000, 4095, 4096, u32::MAX] {
        let keys = device.upload(&[2999, key, 0]).unwrap();
        let fill = |lists: ListsParts<'_, u32>| {
            fill_from_pairs(device, lists, keys.view(), keys.view(), ListOrder::Given)
        };
        refused(built(device, 3000, 3, fill), "a key is beyond those of the association");
    }
    refused(pairs(&[0], &[7, 8]), "the keys and the values differ in number");
    refused(pairs(&[0, 0, 1], &[7, 8, 9]), "the values do not fit in the association");

    let lists = |lengths: &[u32]| {
        let lengths = device.upload(lengths)?;
        built(device, 2, 2, |mut lists| set_list_lengths(device, &mut lists, lengths.view()))
    };
    refused(lists(&[0, 0, 0]), "there are more lists than the association has keys");
    refused(lists(&[2, 1]), "the values do not fit in the association");
    refused(lists(&[u32::MAX, 2]), "the values do not fit in the association");
    assert_eq!(lists(&[1, 1]).unwrap().0, [0, 1, 2]);
}

on_every_device!(what_does_not_fit_is_refused);

#[test]
fn oclgrind_finds_no_race_or_bad_access() {
    isokern_test_support::under_oclgrind(
        8,
        &[
            |device| group_pairs(device, &[(3, 0), (300, 257)]),
            whole_lists_are_placed_in_order,
            what_does_not_fit_is_refused,
        ],
    );
}
