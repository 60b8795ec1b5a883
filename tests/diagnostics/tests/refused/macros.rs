use isokern_core::prelude::*;

macro_rules! square {
    ($x:expr) => {
        $x * $x
    };
}

#[gpu_hd]
fn foreign(x: f32) -> f32 {
    1.0 + square!(x)
}

#[gpu_hd]
fn printing(x: f32) {
    println!("{x}");
}

#[gpu_hd]
fn formatting(x: f32) {
    device_println!("{x:.3}");
}

fn main() {}
