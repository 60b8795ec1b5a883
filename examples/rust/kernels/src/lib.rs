//! Kernels need neither the standard library nor a backend.

#![no_std]

use isokern_core::prelude::*;

#[derive(Clone, Copy, DeviceType)]
pub struct Gas {
    /// How far electrons drift before all but 1/e of them attach, in centimetres.
    pub attachment_length: f32,
}

#[gpu_hd]
impl Gas {
    /// The charge that was deposited, given what arrived.
    pub fn restore(self, charge: f32, drift_length: f32) -> f32 {
        charge * math::exp(drift_length / self.attachment_length)
    }
}

#[kernel]
pub fn restore_charges(_: Item, charge: &mut f32, drift_length: &f32, gas: Gas) {
    *charge = gas.restore(*charge, *drift_length);
}
