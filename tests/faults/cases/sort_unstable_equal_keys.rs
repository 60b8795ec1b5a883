use isokern::prelude::*;
#[gpu_hd]
fn f(m: u32) -> u32 {
    let mut v: [u32; 21] = core::array::from_fn(|i| i as u32 % m);
    v.sort_unstable_by_key(|x| *x);
    v[10]
}
#[gpu_hd]
fn median(m: u32) -> f32 {
    let mut v: [f32; 21] = core::array::from_fn(|i| (i as u32 % m) as f32);
    v.sort_unstable_by(f32::total_cmp);
    v[10]
}
pub fn run() {
    same!(f, [3u32]);
    same!(median, [20u32]);
}
