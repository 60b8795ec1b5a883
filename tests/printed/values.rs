use crate::support::devices;
use isokern::prelude::*;

const NARROW: [f32; 9] = [
    0.1,
    -0.0,
    1e-45,
    f32::MIN_POSITIVE,
    f32::MAX,
    16_777_216.0,
    0.015_625,
    1e9,
    f32::NEG_INFINITY,
];
const WIDE: [f64; 6] = [0.1, 5e-324, f64::MAX, 999_999_999.984_375, -1e22, f64::INFINITY];
const EXTREMES: (i8, i32, i64, u64) = (i8::MIN, i32::MIN, i64::MIN, u64::MAX);

#[gpu_hd]
fn bits(index: usize) -> u64 {
    match index {
        0..9 => NARROW[index].to_bits().into(),
        9..15 => WIDE[index - 9].to_bits(),
        15 => (i64::from(EXTREMES.0) * index as i64) as u64,
        16 => (EXTREMES.1 >> index) as u64,
        17 => (EXTREMES.2 >> index) as u64,
        _ => EXTREMES.3 >> index,
    }
}

#[test]
fn literals_keep_every_bit() {
    let indices: Vec<usize> = (0..19).collect();
    let expected: Vec<u64> = indices.iter().map(|&index| bits(index)).collect();
    for device in devices(32) {
        assert_eq!(map!(device, bits, &indices).unwrap(), expected, "{device:?}");
    }
}
