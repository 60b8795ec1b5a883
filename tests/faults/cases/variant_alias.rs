use isokern::prelude::*;
#[derive(Clone, Copy, PartialEq, DeviceType)]
enum Side {
    A,
    C,
}
mod mirrored {
    pub(super) use super::Side::{A as C, C as A};
}
#[derive(Clone, Copy, PartialEq, DeviceType)]
enum Level {
    Low,
    Mid,
    High,
}
use Level::Mid as Low;
#[gpu_hd]
fn f(l: Level) -> bool {
    matches!(l, Low)
}
pub fn run() {
    same!(f, [Level::Low, Level::Mid]);
}
