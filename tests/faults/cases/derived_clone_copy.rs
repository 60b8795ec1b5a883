use isokern::prelude::*;
#[derive(Copy, Debug, DeviceType)]
struct Gen(u32);
#[gpu_hd]
impl Clone for Gen {
    fn clone(&self) -> Self {
        Gen(self.0 + 1)
    }
}
#[derive(Clone, Copy, Debug, DeviceType)]
struct Outer(Gen);
#[gpu_hd]
fn derived(x: u32) -> u32 {
    Outer(Gen(x)).clone().0.0
}
pub fn run() {
    same!(derived, [1u32]);
}
