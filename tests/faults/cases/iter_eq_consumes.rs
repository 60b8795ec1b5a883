use isokern::prelude::*;
#[gpu_hd]
fn f(n: usize) -> usize {
    let mut r = 0..10usize;
    let _ = r.by_ref().eq(0..n);
    r.start
}
pub fn run() {
    same!(f, [2usize]);
}
