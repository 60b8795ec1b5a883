use isokern::prelude::*;
#[gpu_hd]
fn head(v: [u32; 3]) -> u32 {
    let mut rest = &v[..];
    let first = || rest[0]; // captures `*rest`, not `rest`
    rest = &rest[1..];
    first() * 10 + rest[0]
}
pub fn run() {
    same!(head, [[1u32, 2, 3]]);
}
