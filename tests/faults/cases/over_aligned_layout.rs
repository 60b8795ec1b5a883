// Borrowed device memory with this C layout has a stride of 16 bytes.
use isokern::{KernelHandle, Target, prelude::*};
#[derive(Clone, Copy, DeviceType)]
#[repr(C, align(16))]
struct Float3 {
    x: f32,
    y: f32,
    z: f32,
}
#[kernel]
fn copy(_: Item, from: &Float3, to: &mut Float3) {
    *to = *from;
}
pub fn run() {
    let source = KernelHandle::of::<copy>().source(Target::Cuda).unwrap().to_string();
    let has = |layout| source.lines().any(|it| it.contains("Float3") && it.contains(layout));
    assert!(has(", 16, 16") && !has(", 12, 4"), "{source}");
}
