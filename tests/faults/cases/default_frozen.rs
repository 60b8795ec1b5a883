use isokern::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
static THRESHOLD: AtomicU32 = AtomicU32::new(1);
#[derive(Clone, Copy, DeviceType)]
struct Config {
    threshold: u32,
}
impl Default for Config {
    fn default() -> Self {
        Config { threshold: THRESHOLD.load(Relaxed) }
    }
}
#[gpu_hd]
fn f(x: u32) -> u32 {
    x + Config::default().threshold
}
pub fn run() {
    crate::harness::agree("default", |d| {
        THRESHOLD.store(1, Relaxed);
        let a = map!(d, f, &[0])?;
        THRESHOLD.store(2, Relaxed);
        Ok((a, map!(d, f, &[0])?))
    });
}
