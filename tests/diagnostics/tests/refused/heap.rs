use isokern_core::prelude::*;

#[gpu_hd]
fn returned(charge: u32) -> Box<u32> {
    Box::new(charge)
}

#[gpu_hd]
fn built(charge: u32) -> usize {
    let mut charges = Vec::new();
    charges.push(charge);
    charges.len()
}

#[gpu_hd]
fn from_macro(charge: u32) -> u32 {
    vec![charge; 3][0]
}

#[gpu_hd]
fn copied(charges: &[u32]) {
    let _ = charges.to_vec();
}

#[derive(DeviceType)]
struct Track {
    hits: Vec<u32>,
}

fn main() {}
