use isokern::prelude::*;
#[derive(Clone, Copy, DeviceType)]
enum Quality {
    bad,
    loose,
    tight,
}
use Quality::*;
#[gpu_hd]
fn weight(q: Quality) -> u32 {
    match q {
        Quality::bad => 0,
        Quality::loose => 1,
        Quality::tight => 2,
    }
}
#[gpu_hd]
fn is_tight(q: Quality) -> bool {
    matches!(q, tight)
}
pub fn run() {
    same!(weight, [bad, loose, tight]);
    same!(is_tight, [bad, loose, tight]);
}
