use isokern::prelude::*;
#[gpu_hd]
fn f(x: u32) -> u32 {
    let mut h = [0u32; 3 << 20];
    for i in 0..x {
        h[(i * 7) as usize % (3 << 20)] += 1;
    }
    h[x as usize] + h[7]
}
pub fn run() {
    crate::harness::expect_or_limit("f", vec![2], |d| map!(d, f, &[7u32]));
}
