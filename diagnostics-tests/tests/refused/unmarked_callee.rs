use isokern_core::prelude::*;

fn gain(pad: u32) -> f32 {
    pad as f32
}

#[gpu_hd]
fn calibrated(pad: u32) -> f32 {
    2.0 * gain(pad)
}

fn main() {}
