use isokern::prelude::*;
#[gpu_hd]
fn three(x: bool) -> bool {
    let add = |a, b| a + b;
    x && add(1, 2) == 3
}
pub fn run() {
    same!(three, [true]);
}
