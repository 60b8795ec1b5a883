use isokern::prelude::*;
#[derive(Clone, Copy, DeviceType)]
struct Config {
    t: u32,
}
impl Default for Config {
    fn default() -> Self {
        unimplemented!("no default")
    }
}
#[gpu_hd]
fn f(x: u32) -> u32 {
    if x > 5 { Config::default().t } else { x }
}
pub fn run() {
    same!(f, [1u32]);
}
