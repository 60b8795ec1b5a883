//! The ALICE Time Projection Chamber, with its Run 3 readout. Lengths are in centimetres.

pub mod charge_map;
pub mod clusters;
pub mod decode;
pub mod dedx;
pub mod geometry;
pub mod occupancy;
pub mod tracks;
