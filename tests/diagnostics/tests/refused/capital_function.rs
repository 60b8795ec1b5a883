#![allow(warnings)]
use isokern_core::prelude::*;
#[derive(Clone, Copy, Debug, DeviceType)]
struct Cm(f32);
#[gpu_hd]
impl Cm {
    fn FromMm(mm: f32) -> Cm {
        Cm(mm / 10.0)
    }
}
#[gpu_hd]
fn convert(mm: f32) -> f32 {
    Cm::FromMm(mm).0
}
fn main() {}
