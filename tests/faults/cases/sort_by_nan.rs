use core::cmp::Ordering;
use isokern::prelude::*;
#[gpu_hd]
fn median(mut v: [f32; 32]) -> f32 {
    v.sort_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
    v[16]
}
pub fn run() {
    for at in [0, 3, 10, 31] {
        let mut v: [f32; 32] = core::array::from_fn(|i| (i * 7 % 32) as f32);
        v[at] = f32::NAN;
        crate::harness::agree("median", |d| map!(d, median, &[v]));
    }
}
