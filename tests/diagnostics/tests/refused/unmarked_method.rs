use isokern_core::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Pad(u32);

impl Pad {
    fn new(number: u32) -> Self {
        Self(number)
    }

    fn len(&self) -> u32 {
        self.0
    }
}

impl core::ops::Index<u8> for &Pad {
    type Output = u32;

    fn index(&self, _: u8) -> &u32 {
        &self.0
    }
}

#[gpu_hd]
fn associated(number: u32) -> Pad {
    Pad::new(number)
}

#[gpu_hd]
fn named_like_one_of_core(pad: &Pad) -> u32 {
    pad.len()
}

#[gpu_hd]
fn of_core(pads: &[u32]) -> bool {
    pads.first_chunk::<2>().is_some()
}

#[gpu_hd]
fn on_a_reference(pad: &Pad) -> u32 {
    pad[0u8]
}

fn main() {}
