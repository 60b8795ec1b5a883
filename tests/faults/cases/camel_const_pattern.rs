use isokern::prelude::*;
#[derive(Clone, Copy, PartialEq, DeviceType)]
struct Pad {
    row: u8,
    pad: u8,
}
impl Pad {
    const Invalid: Pad = Pad { row: 255, pad: 255 };
}
#[gpu_hd]
fn valid(p: Pad) -> bool {
    !matches!(p, Pad::Invalid)
}
pub fn run() {
    same!(valid, [Pad { row: 1, pad: 2 }]);
}
