use isokern::prelude::*;
#[derive(Clone, Copy, DeviceType)]
struct Silicon;
#[gpu_hd]
trait Material {
    fn loss(&self, x: f32) -> f32 {
        x
    }
}
#[gpu_hd]
impl Material for Silicon {
    #[host_only]
    fn loss(&self, x: f32) -> f32 {
        x * 100.0
    }
}
#[gpu_hd]
fn loss(x: f32) -> f32 {
    Silicon.loss(x)
}
pub fn run() {
    same!(loss, [1.5f32]);
}
