use isokern_core::prelude::*;

#[gpu_hd]
fn dynamic(cut: &dyn Fn(f32) -> bool) -> bool {
    cut(1.0)
}

#[gpu_hd]
fn pointer(cut: fn(f32) -> bool) -> bool {
    cut(1.0)
}

#[gpu_hd]
fn wide(a: u64, b: u64) -> u64 {
    (a as u128 * b as u128 >> 64) as u64
}

struct Underived(f32);

#[gpu_hd]
fn underived(x: f32) -> f32 {
    Underived(x).0
}

fn main() {}
