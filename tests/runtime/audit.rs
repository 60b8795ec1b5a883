//! Launches that run again on the CPU.

use crate::kernels::gather;
use crate::spy::Spy;
use isokern::algorithms::{append, sort};
use isokern::prelude::*;
use isokern::{Accumulator, Append, Failure, Sums};
use isokern_test_support::{failure, is_child, options, rerun_in_child, source_devices};

#[kernel]
fn mark(item: Item, _untouched: &mut u8, pair: &mut (u8, u64)) {
    pair.1 ^= if item.index() == 2 { 77_776 } else { 0 };
}

fn with_a_wrong_bit() -> Spy {
    Spy { tamper: Some(|text| text.replace("77776", "77777")), ..Spy::default() }
}

#[test]
fn a_wrong_bit_is_found_in_every_third_launch() {
    let Some((device, _)) = with_a_wrong_bit().open(&options().audit(3)) else { return };
    let mut bytes = device.zeroed(4).unwrap();
    for launch in 0..7 {
        let mut pairs = device.zeroed(4).unwrap();
        let outcome =
            device.job(|queue| queue.launch::<mark>(4, (bytes.view_mut(), pairs.view_mut())));
        assert_eq!(outcome.is_err(), launch % 3 == 0);
        let Err(error) = outcome else { continue };
        assert_eq!(error.kernel(), Some("runtime::audit::mark"));
        assert!(matches!(error.failure(), Failure::Audit { element: Some((2, 2)), .. }));
        assert_eq!(
            failure(pairs.to_vec()),
            "the audit found 0x0000000000012fd1 at byte 8 in element 2 of view 2, \
             where the CPU gives 0x0000000000012fd0 at byte 8"
        );
    }
}

#[test]
fn a_check_that_fails_only_on_one_side_is_found() {
    #[kernel]
    fn insist(_: Item, value: &u32) {
        assert!(*value != 77_776);
    }

    let Some((device, _)) = with_a_wrong_bit().open(&options().audit(1)) else { return };
    let run =
        |value| failure(device.launch::<insist>(1, (device.upload(&[value]).unwrap().view(),)));
    assert!(
        run(77_776).starts_with("the audit found no failed check, where the CPU gives \"item 0")
    );
    assert!(run(77_777).ends_with("where the CPU gives no failed check"));
}

#[kernel]
fn deposit(item: Item, values: &mut [f32], sums: Accumulator<'_, f32>, list: Append<'_, u32>) {
    values.iter_mut().for_each(|value| *value = (*value - 1.0).sqrt());
    sums.add(0, if item.index().is_multiple_of(2) { 3e9 } else { -3e9 });
    list.push(item.index() as u32);
}

#[test]
fn a_sound_device_passes_with_nans_lists_and_failed_checks() {
    for device in source_devices(&options().audit(1).schedule(isokern::Schedule::Reversed)) {
        let (mut values, mut list) = (device.zeroed(1200).unwrap(), device.zeroed(600).unwrap());
        let mut sums = Sums::new(&device, 1).unwrap();
        append(&device, list.view_mut(), |on, list| {
            on.launch::<deposit>(600, (values.view_mut().chunks(2), sums.accumulator(), list))
        })
        .unwrap();
        sort(&device, &mut list).unwrap();
        assert_eq!(list.to_vec().unwrap(), Vec::from_iter(0..600));

        let outside = device.upload(&[600]).unwrap();
        let found = device
            .collect(1, |view| device.launch::<gather>(1, (view, outside.view(), list.view())));
        assert!(matches!(found.unwrap_err().failure(), Failure::Check { item: 0, .. }));
    }
}

#[test]
fn the_environment_turns_it_on() {
    if !is_child() {
        ["5", "often"]
            .iter()
            .for_each(|value| drop(rerun_in_child(&[("ISOKERN_AUDIT", value.as_ref())])));
        return;
    }
    let Some((backend, _)) = with_a_wrong_bit().backend() else { return };
    let outcome = Device::from_backend(backend, &options()).and_then(|device| {
        device.launch::<mark>(3, (device.zeroed(3)?.view_mut(), device.zeroed(3)?.view_mut()))
    });
    let expected = match std::env::var("ISOKERN_AUDIT").unwrap().as_str() {
        "5" => "the audit found",
        _ => "ISOKERN_AUDIT is \"often\", but must be a count of launches",
    };
    assert!(failure(outcome).starts_with(expected));
}
