use isokern::prelude::*;
trait Precision {
    type Real;
}
struct Single;
impl Precision for Single {
    type Real = f32;
}
#[derive(Clone, Copy, DeviceType)]
struct Tagged<T>(T, <Single as Precision>::Real, f32);
#[gpu_hd]
fn total(t: Tagged<u8>) -> f32 {
    t.1 + t.2
}
pub fn run() {
    same!(total, [Tagged(1u8, 2.0, 3.0)]);
}
