use isokern_core::prelude::*;

mod calibration {
    pub fn offset(pad: u32) -> f32 {
        pad as f32
    }
}

fn gain(pad: u32) -> f32 {
    pad as f32
}

#[gpu_hd]
fn calibrated(pad: u32) -> f32 {
    2.0 * gain(pad)
}

#[gpu_hd]
fn in_another_module(pads: [u32; 2]) -> [f32; 2] {
    pads.map(calibration::offset)
}

#[gpu_hd]
fn in_another_crate(pad: u32) -> u32 {
    core::hint::black_box(pad)
}

fn main() {}
