//! What isokern's guarantees and its run-time compilation cost.

mod chain;
mod first_result;
mod opt_outs;

pub use first_result::compute as first_result;

use crate::Session;
use anyhow::Result;
use isokern::Device;

pub fn measure(session: &mut Session) -> Result<()> {
    // The other groups of rows say why a backend is skipped.
    let backends = ["cpu", "opencl", "cuda", "hip"];
    for device in backends.into_iter().filter_map(|backend| Device::open(backend).ok()) {
        opt_outs::measure(session, &device)?;
        chain::measure(session, &device)?;
        first_result::measure(session, device.info().backend)?;
    }
    Ok(())
}
