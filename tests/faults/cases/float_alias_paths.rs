use isokern::prelude::*;
type Real = f32;
#[gpu_hd]
fn a(v: [Real; 2]) -> Real {
    v.into_iter().fold(Real::MIN, Real::max)
}
#[gpu_hd]
fn b(v: [Real; 2]) -> u32 {
    Real::to_bits(v[0] / v[1])
}
pub fn run() {
    let v = [[0.0, -0.0], [-0.0, 0.0], [0.0, 0.0f32]];
    same!(a, v);
    same!(b, v);
}
