use isokern::prelude::*;
#[derive(Clone, Copy, DeviceType)]
struct Hit {
    q: f32,
}
#[gpu_hd]
trait Weighted {
    fn weight(&self) -> f32 {
        1.0
    }
}
#[gpu_hd]
impl Weighted for Hit {}
impl Hit {
    fn weight(&self) -> f32 {
        self.q
    }
} // the mark is forgotten
#[gpu_hd]
fn weigh(q: f32) -> f32 {
    Hit { q }.weight()
}
#[gpu_hd]
fn by_path(q: f32) -> f32 {
    Hit::weight(&Hit { q })
}
pub fn run() {
    same!(weigh, [5f32]);
    same!(by_path, [5f32]);
}
