use crate::support::devices;
use isokern::prelude::*;
use isokern_test_support::{is_child, rerun_in_child};

#[gpu_hd]
fn report(hits: u8) -> u8 {
    device_println!(
        "{hits} hits, {} {} {}: 100%d {{\"é\"}} \\n",
        -(hits as i64) << 40,
        u64::MAX,
        hits > 2
    );
    device_println!("half is {}", hits as f32 / 2.0);
    hits
}

/// Devices write straight to the process's output, so another process reads it.
#[test]
fn every_backend_prints_the_same_line() {
    if is_child() {
        assert_maps!(report, [3], [3]);
        return;
    }
    let printed = rerun_in_child(&[]);
    let line = "3 hits, -3298534883328 18446744073709551615 true: 100%d {\"é\"} \\n\n";
    assert_eq!(printed.matches(line).count(), devices().len(), "{printed}");
    assert_eq!(printed.matches("half is 1.5").count(), devices().len(), "{printed}");
}
