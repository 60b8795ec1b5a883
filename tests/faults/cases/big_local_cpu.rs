use isokern::prelude::*;
#[gpu_hd]
fn f(x: u32) -> u32 {
    let mut h = [0u32; 3 << 20];
    h[x as usize] = x;
    h[(x * 2) as usize % h.len()] + h[x as usize]
}
pub fn run() {
    assert_eq!(map!(Device::open("cpu").unwrap(), f, &[7u32]).unwrap(), [7]);
}
