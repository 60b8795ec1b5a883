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
    let tenth = hits as f32 / 30.0;
    device_println!("{tenth} {} {} {}", tenth as f64, -1e-9 * tenth, 1e30 * tenth);
    device_println!(
        "{:?} {:?} {} {}",
        1e-300 * tenth as f64,
        30.0 * tenth,
        tenth / 0.0,
        -0.0 * tenth
    );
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
    let floats = "0.1 0.10000000149011612 -0.0000000001 100000000000000000000000000000\n\
                  1.0000000149011612e-301 3.0 inf -0\n";
    assert_eq!(printed.matches(floats).count(), devices().len(), "{printed}");
}
