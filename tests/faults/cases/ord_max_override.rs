use core::cmp::Ordering;
use isokern::prelude::*;
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, DeviceType)]
struct P(i32, i32);
#[gpu_hd]
impl Ord for P {
    fn cmp(&self, o: &Self) -> Ordering {
        (self.0, self.1).cmp(&(o.0, o.1))
    }
    fn clamp(self, lo: Self, hi: Self) -> Self {
        P(self.0.clamp(lo.0, hi.0), self.1.clamp(lo.1, hi.1))
    }
}
#[gpu_hd]
fn inside(y: i32) -> P {
    P(5, y).clamp(P(0, 0), P(9, 9))
}
pub fn run() {
    same!(inside, [50]);
}
