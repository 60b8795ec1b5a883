use core::cmp::Ordering;
use isokern::prelude::*;
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, DeviceType)]
struct Total(f32);
impl Eq for Total {}
#[gpu_hd]
impl Ord for Total {
    fn cmp(&self, o: &Self) -> Ordering {
        self.0.total_cmp(&o.0)
    }
}
#[gpu_hd]
fn sorted(v: [f32; 2]) -> [Total; 2] {
    let mut v = v.map(|x| Total(x));
    v.sort();
    v
}
pub fn run() {
    same!(sorted, [[0.0f32, -0.0]]);
}
