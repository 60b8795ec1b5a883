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
fn least(v: [f32; 3]) -> f32 {
    v.into_iter().min_by_key(|&x| Total(x)).unwrap()
}
pub fn run() {
    same!(least, [[f32::NAN, 2.0, 1.0], [0.0, -0.0, 1.0]]);
}
