use isokern::prelude::*;
#[derive(Clone, Copy, DeviceType)]
enum Detector {
    TPC,
    ITS,
}
#[gpu_hd]
fn layers(d: Detector) -> u32 {
    match d {
        Detector::TPC => 152,
        Detector::ITS => 7,
    }
}
#[derive(Clone, Copy, DeviceType)]
enum Level {
    L1,
    L2,
    ANY,
}
#[gpu_hd]
impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        *self as u8 == 2 || *other as u8 == 2 || *self as u8 == *other as u8
    }
}
#[gpu_hd]
fn latency(level: Level) -> u32 {
    match level {
        Level::L1 => 4,
        Level::L2 => 100,
        Level::ANY => 0,
    }
}
pub fn run() {
    same!(latency, [Level::L1, Level::L2, Level::ANY]);
    same!(layers, [Detector::TPC, Detector::ITS]);
}
