use isokern::{ErrorLog, ErrorSink, Raised, prelude::*};
use isokern_test_support::on_every_device;

#[kernel]
fn flag_multiples(item: Item, done: &mut bool, errors: ErrorSink<'_>) {
    let index = item.index() as u32;
    if index.is_multiple_of(100) {
        errors.raise(index % 3, [index, 8, 9]);
    }
    *done = true;
}

on_every_device!(errors_come_in_a_fixed_order_and_stop_nothing);

fn errors_come_in_a_fixed_order_and_stop_nothing(device: &Device) {
    let (mut done, mut log) = (device.zeroed(500).unwrap(), ErrorLog::new(device, 5).unwrap());
    assert_eq!(log.read().unwrap(), Raised::All(Vec::new()));

    device.launch::<flag_multiples>(500, (done.view_mut(), log.sink())).unwrap();
    let expected =
        [(0, 0), (0, 300), (1, 100), (1, 400), (2, 200)].map(|(code, at)| (code, [at, 8, 9]));
    assert_eq!(log.read().unwrap(), Raised::All(expected.into()));
    assert_eq!(done.to_vec().unwrap(), [true; 500]);

    device.launch::<flag_multiples>(1, (done.view_mut().get(0..1).unwrap(), log.sink())).unwrap();
    assert_eq!(log.read().unwrap(), Raised::TooMany(6));

    log.clear().unwrap();
    assert_eq!(log.read().unwrap(), Raised::All(Vec::new()));
}

#[derive(DeviceType, Arguments)]
struct Limit<'a, T: Plain> {
    most: T,
    errors: ErrorSink<'a>,
}

#[kernel]
fn flag_above<T: Plain + PartialOrd>(item: Item, value: &T, limit: Limit<'_, T>) {
    if *value > limit.most {
        limit.errors.raise(1, [item.index() as u32, 0, 0]);
    }
}

on_every_device!(a_sink_can_be_a_field_of_generic_arguments);

fn a_sink_can_be_a_field_of_generic_arguments(device: &Device) {
    let (values, mut log) =
        (device.upload(&[1.0, 9.0]).unwrap(), ErrorLog::new(device, 2).unwrap());
    let limit = LimitHost { most: 5.0, errors: log.sink() };
    device.launch::<flag_above<f32>>(2, (values.view(), limit)).unwrap();
    assert_eq!(log.read().unwrap(), Raised::All(vec![(1, [1, 0, 0])]));
}

#[test]
fn oclgrind_finds_no_race_or_bad_access() {
    isokern_test_support::under_oclgrind(8, &[errors_come_in_a_fixed_order_and_stop_nothing]);
}
