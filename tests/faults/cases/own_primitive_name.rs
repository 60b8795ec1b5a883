use isokern::prelude::*;
#[cfg(not(feature = "single"))]
type f32 = f64; // one switch for the whole module's precision
#[gpu_hd]
fn third(x: u32) -> f64 {
    let a = x as f32;
    let b: f32 = 3.0;
    (a / b) as f64
}
pub fn run() {
    same!(third, [1u32]);
}
