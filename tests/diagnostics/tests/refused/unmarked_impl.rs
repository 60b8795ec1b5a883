use isokern_core::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Charge(f32);

impl Charge {
    fn doubled(self) -> f32 {
        2.0 * self.0
    }
}

impl core::ops::Add for Charge {
    type Output = f32;

    fn add(self, other: Self) -> f32 {
        self.0 + other.0
    }
}

#[gpu_hd]
fn method(charge: Charge) -> f32 {
    charge.doubled()
}

#[gpu_hd]
fn operator(charge: Charge) -> f32 {
    charge + charge
}

#[gpu_hd]
trait Cut {
    fn passes(&self) -> bool {
        true
    }
}

// Without an error here, the CPU would run this method, and a device the default one.
impl Cut for Charge {
    fn passes(&self) -> bool {
        false
    }
}

fn main() {}
