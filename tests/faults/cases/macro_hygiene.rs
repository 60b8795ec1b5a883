use isokern::prelude::*;
#[gpu_hd]
fn scale(x: u32) -> u32 {
    x * 100
}
macro_rules! define {
    ($name:ident, $f:ident) => {
        #[gpu_hd]
        fn $name(x: u32) -> u32 {
            let scale = |v: u32| v + 1;
            $f(scale(x))
        }
    };
}
define!(apply, scale);
pub fn run() {
    same!(apply, [1u32]);
}
