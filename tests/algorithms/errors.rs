//! Bad input is an error that names its cause, and the device goes on working.

use crate::cases::Case;
use crate::types::{Hit, IdModulo, Inside, OuterFirst};
use isokern::Error;
use isokern::algorithms::{self, Counted, Order, Sum};
use isokern::prelude::*;
use isokern_test_support::on_every_device;

on_every_device!(check);

fn check(device: &Device) {
    check_counts(device);
    check_offsets(device);
    check_lengths(device);
    check_contradictions(device);
}

#[track_caller]
fn assert_fails<T>(outcome: Result<T, Error>, cause: &str) {
    let message = outcome.err().expect("it should fail").to_string();
    assert!(message.ends_with(cause), "{message}");
}

fn check_counts(device: &Device) {
    const TOO_HIGH: &str = "the count on the device is above the length of its view";
    let (mut values, count) = (device.upload(&[1u32, 2]).unwrap(), device.upload(&[3]).unwrap());
    let counted = Counted::new(values.view(), count.view());
    assert_fails(algorithms::reduce(device, counted, Sum), TOO_HIGH);
    let nothing = Counted::new(values.view_mut().get(0..0).unwrap(), count.view());
    assert_fails(algorithms::inclusive_scan(device, nothing, Sum), TOO_HIGH);
    let two_counts = Counted::new(values.view(), values.view());
    assert_fails(algorithms::reduce(device, two_counts, Sum), "a count is one element, not 2");

    // On a queue, the failure reaches whoever reads the result.
    let mut queue = device.queue().unwrap();
    let total = algorithms::reduce(&mut queue, Counted::new(values.view(), count.view()), Sum);
    assert_fails(total.unwrap().to_vec(), TOO_HIGH);
}

fn check_offsets(device: &Device) {
    let (numbers, mut hits) = (device.zeroed::<u32>(4).unwrap(), device.zeroed::<Hit>(4).unwrap());
    let faults: [(&[u32], _); 4] = [
        (&[], "there are no offsets, and n segments need n + 1"),
        (&[0, 3, 2, 4], "the offsets of a segment fall"),
        (&[0, 2, 5], "the last offset passes the end of the values"),
        (&[5], "the last offset passes the end of the values"),
    ];
    for (offsets, cause) in faults {
        let offsets = device.upload(offsets).unwrap();
        assert_fails(algorithms::segmented_reduce(device, numbers.view(), &offsets, Sum), cause);
        let mut queue = device.queue().unwrap();
        let sort = algorithms::segmented_sort_by(&mut queue, hits.view_mut(), &offsets, OuterFirst);
        assert_fails(sort.and_then(|()| hits.to_vec()), cause);
    }
}

fn check_lengths(device: &Device) {
    let (mut keys, mut values) =
        (device.zeroed::<u32>(3).unwrap(), device.zeroed::<u32>(2).unwrap());
    let sort = algorithms::sort_pairs(device, &mut keys, values.view_mut());
    assert_fails(sort, "a sort has 3 keys, but 2 values");

    let hits = device.upload(&[Hit { layer: 1, id: 7 }; 3]).unwrap();
    let mut kept = device.zeroed(2).unwrap();
    let compaction = algorithms::compact(device, &hits, Inside(2), kept.view_mut());
    assert_fails(compaction, "more values are kept than the output has room for");
    for bins in [0, 7] {
        let histogram = algorithms::histogram(device, &hits, IdModulo(8), bins);
        assert_fails(histogram, "a value's bin is not below the number of bins");
    }
}

/// Like `<` on floats, if the first layer is NaN.
#[derive(Clone, Copy, DeviceType)]
struct Contradictory;

#[gpu_hd]
impl Order<Hit> for Contradictory {
    fn precedes(self, a: &Hit, b: &Hit) -> bool {
        a.layer != 0 && a.layer < b.layer
    }
}

fn check_contradictions(device: &Device) {
    let ids = |hits: &[Hit]| {
        let mut ids: Vec<_> = hits.iter().map(|hit| hit.id).collect();
        ids.sort_unstable();
        ids
    };
    for seed in 0..20 {
        let hits = Case { len: 20 << (seed % 9), seed, unused: 0 }.values(Hit::random);
        let mut values = device.upload(&hits).unwrap();
        match algorithms::sort_by(device, &mut values, Contradictory) {
            Ok(()) => assert_eq!(ids(&values.to_vec().unwrap()), ids(&hits)),
            failed => assert_fails(failed, "the order of a sort contradicts itself"),
        }
    }
}
