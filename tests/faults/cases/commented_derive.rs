use isokern::prelude::*;
#[derive(Clone, Copy, /* PartialEq, */ DeviceType)]
struct Hit {
    id: u32,
    charge: u32,
}
impl PartialEq for Hit {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}
#[gpu_hd]
fn same_hit(x: u32) -> bool {
    Hit { id: 1, charge: x } == Hit { id: 1, charge: 7 }
}
pub fn run() {
    same!(same_hit, [3u32, 7]);
}
