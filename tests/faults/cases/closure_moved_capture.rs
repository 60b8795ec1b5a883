use isokern::prelude::*;
#[derive(DeviceType)]
struct Batch {
    n: u32,
}
#[gpu_hd]
fn flush(b: Batch) -> u32 {
    b.n
}
#[gpu_hd]
fn later(n: u32) -> u32 {
    let mut batch = Batch { n };
    let finish = || flush(batch); // moves `batch`
    batch = Batch { n: 0 };
    finish() + batch.n
}
pub fn run() {
    same!(later, [7u32]);
}
