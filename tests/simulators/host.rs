//! What the host does around the kernels of a GPU.

use crate::support::devices;
use isokern::prelude::*;
use isokern_pipelines::{Options, Pipeline};
use isokern_simulator::host_waits;
use isokern_test_support::{cpu, options};

#[test]
fn a_pipeline_waits_only_to_learn_a_size() {
    let Some(device) = devices(&options()).next() else { return };
    for pipeline in Pipeline::all() {
        let (_, input) = &pipeline.samples()[0];
        let loaded = pipeline.load(&device, input, &Options::default()).unwrap();
        let (results, waits) = host_waits(|| loaded.compute());
        results.unwrap();
        let learns_a_size = ["tpc-decode", "tpc-tracks"].contains(&pipeline.name());
        assert!(waits <= 3 && (waits > 0 || !learns_a_size), "{}: {waits}", pipeline.name());
    }
}

#[derive(Clone, Copy, DeviceType)]
#[repr(C)]
struct Mixed {
    single: f32,
    bits: u32,
    double: f64,
    more_bits: u64,
}

#[test]
fn the_device_makes_the_nans_of_a_large_download_canonical() {
    let odd = |i: u64| Mixed {
        single: f32::from_bits([0xFFC0_0001, 0x7F80_0000, 0x7F80_0001][i as usize % 3]),
        bits: 0xFFC0_0001,
        double: f64::from_bits(0x7FF0 << 48 | (i % 2)),
        more_bits: u64::MAX - i,
    };
    let values = Vec::from_iter((0..50_000).map(odd));
    let read = |device: &Device| {
        let mut found = vec![odd(0); values.len() - 1];
        device.upload(&values).unwrap().read_into(1, &mut found).unwrap();
        // SAFETY: the struct has no padding.
        unsafe { std::slice::from_raw_parts(found.as_ptr().cast::<u8>(), size_of_val(&found[..])) }
            .to_vec()
    };
    let expected = read(&cpu(&options()));
    // The second has no room for the device's copy.
    for (limit, launches) in [(usize::MAX, 1), (size_of_val(&values[..]), 0)] {
        for device in devices(&options().profile(true).memory_limit(limit)).step_by(2) {
            assert!(read(&device) == expected);
            assert_eq!(
                device.profile().rows().iter().filter(|it| it.counts.is_some()).count(),
                launches
            );
            assert_eq!(device.kernels(), []);
        }
    }
}
