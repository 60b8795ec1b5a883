//! CMS pixel tracks: the results of the fit, what follows from them, and each track's quality.
//! Lengths are in centimetres, momenta in GeV and angles in radians.

pub mod container;
mod cuts;
mod fit;
mod kernels;
mod quality;
mod state;
mod topology;

pub use cuts::{Cuts, Phase1Cuts, Phase2Cuts, Region};
pub use fit::{Fit, FitHost};
pub use kernels::{Hits, HitsHost, Tracks, TracksHost, pack_dense, store_tracks, unpack_dense};
pub use quality::{Quality, Track};
pub use state::{PACKED_COVARIANCE, PARAMETERS, State};
pub use topology::{HeavyIon, Phase1, Phase2, Topology};
