use isokern::prelude::*;
#[derive(Clone, Copy)]
#[cfg_attr(windows, derive(PartialEq))]
#[derive(DeviceType)]
struct Hit {
    id: u32,
    charge: u32,
}
#[cfg(not(windows))]
impl PartialEq for Hit {
    fn eq(&self, o: &Self) -> bool {
        self.id == o.id
    }
}
#[gpu_hd]
fn same(x: u32) -> bool {
    Hit { id: 1, charge: x } == Hit { id: 1, charge: 7 }
}
pub fn run() {
    same!(same, [3u32]);
}
