use super::Track;
use isokern_core::prelude::*;

/// The two tests that grade a track.
#[gpu_hd]
pub trait Cuts: Plain {
    /// Whether the track's χ² is too high. A NaN is not.
    fn fails_strict_cut(&self, track: &Track) -> bool;

    /// Whether the track is fast and comes from near the beam spot.
    fn is_high_purity(&self, track: &Track) -> bool;
}

/// The tracks that count as pure. One exactly at a limit does not.
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
pub struct Region {
    /// The limit on the transverse impact parameter.
    pub max_tip: f32,
    /// The limit on the transverse momentum.
    pub min_pt: f32,
    /// The limit on the longitudinal impact parameter.
    pub max_zip: f32,
}

#[gpu_hd]
impl Region {
    fn contains(self, track: &Track) -> bool {
        (math::abs(track.state.tip()) < self.max_tip)
            & (track.pt > self.min_pt)
            & (math::abs(track.state.zip()) < self.max_zip)
    }
}

/// The cuts of Phase 1, where the limit on χ² is `chi2_scale · (chi2_coeff0 + log₂ pT ·
/// chi2_coeff1)`.
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
pub struct Phase1Cuts {
    /// The unscaled limit at 1 GeV.
    pub chi2_coeff0: f32,
    /// Its rise for each doubling of pT.
    pub chi2_coeff1: f32,
    /// The pT beyond which it rises no more.
    pub chi2_max_pt: f32,
    /// A factor on the whole limit.
    pub chi2_scale: f32,
    /// For tracks of up to three hits.
    pub triplet: Region,
    /// For longer ones.
    pub quadruplet: Region,
}

impl Phase1Cuts {
    /// CMSSW's defaults.
    pub const PROTON_PROTON: Self = Self {
        chi2_coeff0: 0.9,
        chi2_coeff1: 0.27092698,
        chi2_max_pt: 10.0,
        chi2_scale: 8.0,
        triplet: Region { max_tip: 0.3, min_pt: 0.5, max_zip: 12.0 },
        quadruplet: Region { max_tip: 0.5, min_pt: 0.3, max_zip: 12.0 },
    };

    /// CMSSW's defaults for heavy ions.
    pub const HEAVY_ION: Self = Self {
        triplet: Region { max_tip: 0.1, min_pt: 0.0, max_zip: 6.0 },
        quadruplet: Region { max_tip: 0.5, min_pt: 0.0, max_zip: 6.0 },
        ..Self::PROTON_PROTON
    };
}

#[gpu_hd]
impl Cuts for Phase1Cuts {
    fn fails_strict_cut(&self, track: &Track) -> bool {
        let pt = if self.chi2_max_pt < track.pt { self.chi2_max_pt } else { track.pt };
        track.chi2 >= self.chi2_scale * (self.chi2_coeff0 + rough_log2(pt) * self.chi2_coeff1)
    }

    fn is_high_purity(&self, track: &Track) -> bool {
        // Trying both is cheaper than a mispredicted branch.
        let is_long = track.hits > 3;
        (is_long & self.quadruplet.contains(track)) | (!is_long & self.triplet.contains(track))
    }
}

/// The cuts of Phase 2.
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
pub struct Phase2Cuts {
    /// The least χ² that fails.
    pub max_chi2: f32,
    /// For tracks of any length.
    pub region: Region,
}

impl Phase2Cuts {
    /// CMSSW's defaults.
    pub const DEFAULT: Self =
        Self { max_chi2: 5.0, region: Region { max_tip: 0.3, min_pt: 0.5, max_zip: 12.0 } };
}

#[gpu_hd]
impl Cuts for Phase2Cuts {
    fn fails_strict_cut(&self, track: &Track) -> bool {
        track.chi2 >= self.max_chi2
    }

    fn is_high_purity(&self, track: &Track) -> bool {
        self.region.contains(track)
    }
}

const LOG2_OF_QUARTER_OCTAVE: [f32; 4] = [0.160497, 0.452172, 0.694562, 0.901964];
/// A float's bits from here up are its sign, its exponent and its quarter of the octave.
const QUARTER_OCTAVE_SHIFT: u32 = 21;
const EXPONENT_BIAS: i32 = 127;

/// A logarithm with four steps to the octave. Adding 1 where rounding would need far more, and
/// keeping the sign bit, is what CMSSW does.
#[gpu_hd]
fn rough_log2(x: f32) -> f32 {
    let quarters = math::to_bits(x).wrapping_add(1) >> QUARTER_OCTAVE_SHIFT;
    ((quarters / 4) as i32 - EXPONENT_BIAS) as f32 + LOG2_OF_QUARTER_OCTAVE[quarters as usize % 4]
}
