use isokern::prelude::*;
#[gpu_hd]
fn f(x: u8) -> u8 {
    x + 200
}
pub fn run() {
    crate::harness::agree("overflow", |d| map!(d, f, &[100u8]));
}
