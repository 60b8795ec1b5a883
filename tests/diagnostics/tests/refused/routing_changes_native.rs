#![allow(warnings)]
use isokern_core::prelude::*;
#[gpu_hd]
trait Magnitude {
    fn max(&self, o: f32) -> f32;
}
#[gpu_hd]
impl Magnitude for f32 {
    fn max(&self, o: f32) -> f32 {
        if self.abs() > o.abs() { *self } else { o }
    }
}
fn plain(v: [f32; 2]) -> f32 {
    let x = &v[0];
    x.max(v[1])
}
#[gpu_hd]
fn marked(v: [f32; 2]) -> f32 {
    let x = &v[0];
    x.max(v[1])
}
fn main() {}
