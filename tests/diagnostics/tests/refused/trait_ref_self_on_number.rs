#![allow(warnings)]
use isokern_core::prelude::*;
#[gpu_hd]
trait Adc {
    fn round(&self) -> f32;
}
#[gpu_hd]
impl Adc for f32 {
    fn round(&self) -> f32 {
        (*self * 4.0).floor() / 4.0
    }
}
#[gpu_hd]
fn total(v: [f32; 2]) -> f32 {
    v.iter().map(|x| x.round()).sum()
}
fn main() {}
