//! The specific energy loss of a track: truncated means of its clusters' calibrated charges.

mod accumulator;
mod calibration;
mod kernels;
mod means;
mod pad_maps;
mod polynomial;
mod records;
mod tally;
mod truncation;

pub use accumulator::{Accumulator, Dedx, Storage};
pub use calibration::{Calibrated, Calibration, CalibrationHost, Cluster, STACK_PARAMETERS};
pub use kernels::{CALIBRATION_BATCH, Samples, SamplesHost, calibrate};
pub use means::{DedxColumns, DedxColumnsHost, accumulate};
pub use pad_maps::{MapRange, PadMaps, encode_pad_maps};
pub use polynomial::{AXES, COEFFICIENTS, Grid, MAX_CELLS};
pub use records::{Trace, TraceHost, count_traced, list_traced, trace};
pub use truncation::{MAX_ENTRIES, Truncation, truncated_mean};

use isokern_core::prelude::*;

/// One value for each kind of charge that a cluster carries.
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
pub struct Charges {
    /// For the total charge.
    pub tot: f32,
    /// For the peak charge.
    pub max: f32,
}
