use isokern::prelude::*;
#[derive(Debug, DeviceType)]
struct Owned(u32);
#[gpu_hd]
impl Clone for Owned {
    fn clone(&self) -> Self {
        Owned(self.0 + 1)
    }
}
#[gpu_hd]
fn fill(x: u32) -> u32 {
    let mut a = [Owned(0), Owned(0)];
    a.fill(Owned(x));
    a[1].0
}
pub fn run() {
    same!(fill, [1u32]);
}
