//! From fitted tracks to output tracks: selection, order, cluster references, time limits,
//! particle species and Monte Carlo labels.

mod fitted;
mod labels;
mod loopers;
mod references;
mod selection;
mod species;
mod timing;

pub use fitted::{Hits, HitsHost, Parameters, TrackFlags};
pub use labels::{Labels, LabelsHost, NO_LABEL, label};
pub use loopers::{link_segments, skip_segments};
pub use references::{locate_references, reference_words, write_references};
pub use selection::{DedxCut, Selection, order_keys, select};
pub use species::{Identification, SPECIES, identify};
pub use timing::{Drift, Placed, PlacedHost, Timing, TimingHost, place, place_all};

use super::geometry::ROCS;

/// A track's truncated means, as the dE/dx kernels write them.
pub type Means = [f32; ROCS + 1];

/// Which of them is that of the whole detector.
const WHOLE_DETECTOR: usize = ROCS;
