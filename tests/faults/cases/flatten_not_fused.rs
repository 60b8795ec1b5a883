use isokern::prelude::*;
#[gpu_hd]
fn f(n: usize) -> u32 {
    let mut k = 0usize;
    let mut it = core::iter::from_fn(|| {
        k += 1;
        if k == n { None } else { Some([k]) }
    })
    .flatten();
    let mut r = 0u32;
    for _ in 0..5 {
        r = r * 10 + it.next().unwrap_or(0) as u32;
    }
    r
}
pub fn run() {
    same!(f, [2usize]);
}
