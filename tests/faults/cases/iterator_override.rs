use isokern::prelude::*;
#[derive(Clone, Copy, DeviceType)]
struct Ramp {
    x: f32,
    dx: f32,
}
#[gpu_hd]
impl Iterator for Ramp {
    type Item = f32;
    fn next(&mut self) -> Option<f32> {
        let x = self.x;
        self.x += self.dx;
        Some(x)
    }
    fn nth(&mut self, n: usize) -> Option<f32> {
        self.x += n as f32 * self.dx;
        self.next()
    }
}
#[gpu_hd]
fn at(n: usize) -> f32 {
    Ramp { x: 0.0, dx: 0.1 }.nth(n).unwrap()
}
#[gpu_hd]
fn skipped(n: usize) -> f32 {
    Ramp { x: 0.0, dx: 0.1 }.skip(n).next().unwrap()
}
pub fn run() {
    same!(at, [1000usize]);
    same!(skipped, [1000usize]);
}
