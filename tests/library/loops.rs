//! Loops that a flag on the device ends.

use isokern::algorithms::repeat;
use isokern::prelude::*;
use isokern_test_support::{failure, on_every_device};

#[kernel]
fn count_up(item: Item, count: &mut u32, again: Atomics<'_, u32>, goal: u32) {
    *count += 1;
    again.or(0, u32::from(item.index() + 1 == item.count() && *count < goal));
}

on_every_device!(no_round_runs_after_the_flag_stays_down);

fn no_round_runs_after_the_flag_stays_down(device: &Device) {
    for (goal, most, calls) in [(1, 99, 4), (4, 4, 4), (5, 7, 7), (70, 999, 92)] {
        let (mut counts, mut made) = (device.zeroed(300).unwrap(), 0);
        let rounds = repeat(device, most, |round, again| {
            made += 1;
            round.launch::<count_up>(300, (counts.view_mut(), again, goal))
        });
        assert_eq!((rounds.unwrap(), made), (goal, calls));
        assert_eq!(counts.to_vec().unwrap(), [goal; 300]);
    }

    let mut counts = device.zeroed(1).unwrap();
    let endless = repeat(device, 9, |round, again| {
        round.launch::<count_up>(1, (counts.view_mut(), again, 10))
    });
    assert_eq!(failure(endless), "the loop has not ended after 9 rounds");
}
