use isokern::prelude::*;
#[gpu_hd]
fn dot(n: usize) -> u32 {
    let (idx, w, t) = ([0usize, 1, 99, 99], [1u32, 2, 3, 4], [5u32, 6]);
    idx.iter().map(|&i| t[i]).zip(&w[..n]).map(|(x, y)| x * y).sum()
}
#[gpu_hd]
fn noise(n: usize) -> u32 {
    // a random generator's state after drawing for each of `n` pads
    let (mut state, w) = (1u32, [1u32; 8]);
    let s: u32 = (0..8usize)
        .map(|_| {
            state = state.wrapping_mul(1664525).wrapping_add(1);
            state >> 28
        })
        .zip(&w[..n])
        .map(|(x, y)| x * y)
        .sum();
    state ^ s
}
pub fn run() {
    same!(dot, [2usize]);
    same!(noise, [2usize]);
}
