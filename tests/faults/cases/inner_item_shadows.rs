use isokern::prelude::*;
#[gpu_hd]
fn f(x: u32) -> u32 {
    let scale = |v: u32| v + 1;
    let y = scale(x);
    {
        fn scale(v: u32) -> u32 {
            v * 100
        }
        scale(y)
    }
}
pub fn run() {
    same!(f, [1u32]);
}
