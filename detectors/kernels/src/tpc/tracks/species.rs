use super::fitted::{Q_OVER_PT, TAN_LAMBDA};
use super::{Means, Parameters, WHOLE_DETECTOR};
use isokern_core::prelude::*;

/// Electron, muon, pion, kaon, proton, deuteron, triton, helium-3 and alpha have the ids below this.
pub const SPECIES: usize = 9;

const ELECTRON: u8 = 0;
const PION: u8 = 2;
const KAON: u8 = 3;
const HELIUM_3: u8 = 7;

/// Every species but the muon, which cannot be told from the pion.
const CANDIDATES: usize = 8;
const IDS: [u8; CANDIDATES] = [0, 2, 3, 4, 5, 6, 7, 8];
/// In GeV.
const MASSES: [f32; CANDIDATES] =
    [0.000510999, 0.1395704, 0.493677, 0.9382721, 1.875613, 2.808921, 2.8083916, 3.7273793];
/// The charge to the power of 2.3.
const CHARGE_FACTORS: [f32; CANDIDATES] = [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 4.9245777, 4.9245777];

/// The parameters of the Bethe–Bloch curve in ALEPH's form.
const ALEPH: [f32; 5] = [0.1931048, 4.266961, 0.00522579, 2.381249, 0.980554];
const MINIMUM_IONISING_SIGNAL: f32 = 50.0;
const MIN_BETA_GAMMA: f32 = 0.05;
/// What is expected where the curve does not hold.
const NO_SIGNAL: f32 = -999.0;
/// A track with less is taken for a pion.
const MIN_SIGNAL: f32 = 10.0;
const MIN_Q_OVER_PT: f32 = 1e-5;

/// How a species is chosen from a track's energy loss.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Identification {
    /// The relative resolution, in whose units distances are measured. With `None` they are
    /// absolute.
    pub resolution: Option<f32>,
    /// The momenta at which the curves of kaon, proton, deuteron and triton cross the electron's.
    pub bands: [[f32; 2]; 4],
    /// A replacement for each species, or a negative number to keep it.
    pub remap: [i8; SPECIES],
}

#[gpu_hd]
impl Identification {
    /// The id of the species that best explains a whole-detector mean of the total charge.
    pub fn species(&self, inner: &Parameters, signal: f32) -> u8 {
        let found = if signal < MIN_SIGNAL { PION } else { self.nearest(momentum(inner), signal) };
        let replacement = self.remap[found as usize];
        if replacement < 0 { found } else { replacement as u8 }
    }

    fn nearest(&self, momentum: f32, signal: f32) -> u8 {
        let mut distances = [0.0f32; CANDIDATES];
        for candidate in 0..CANDIDATES {
            let expected = expected_signal(momentum / MASSES[candidate], CHARGE_FACTORS[candidate]);
            let unit = match self.resolution {
                Some(resolution) => resolution * expected,
                None => 1.0,
            };
            distances[candidate] = math::abs((signal - expected) / unit);
        }
        let mut best = 0;
        for candidate in 1..CANDIDATES {
            if distances[candidate] < distances[best] {
                best = candidate;
            }
        }
        if IDS[best] == ELECTRON {
            for (index, band) in self.bands.iter().enumerate() {
                if band[0] < momentum && momentum < band[1] {
                    return KAON + index as u8;
                }
            }
        }
        IDS[best]
    }
}

#[gpu_hd]
fn momentum(inner: &Parameters) -> f32 {
    let tan_lambda = inner[TAN_LAMBDA];
    let inverse_pt = math::max(math::abs(inner[Q_OVER_PT]), MIN_Q_OVER_PT);
    1.0 / (inverse_pt / math::sqrt(1.0 + tan_lambda * tan_lambda))
}

#[gpu_hd]
fn expected_signal(beta_gamma: f32, charge_factor: f32) -> f32 {
    let beta = beta_gamma / math::sqrt(1.0 + beta_gamma * beta_gamma);
    let a = math::pow(beta, ALEPH[3]);
    let b = math::ln(ALEPH[2] + math::pow(1.0 / beta_gamma, ALEPH[4]));
    let signal = MINIMUM_IONISING_SIGNAL * ((ALEPH[1] - a - b) * ALEPH[0] / a) * charge_factor;
    // With `&&`, rustc would branch around all the above, and not take the candidates in one vector.
    if (beta_gamma >= MIN_BETA_GAMMA) & (signal >= 0.0) { signal } else { NO_SIGNAL }
}

/// Gives one output track its species, from the input tracks' total charges. Without those it is a
/// pion.
#[kernel]
pub fn identify(
    _item: Item,
    source: &u32,
    inner: &[Parameters],
    dedx: Option<(Identification, &[Means])>,
    species: &mut u8,
    abs_charge: &mut u8,
) {
    let track = *source as usize;
    *species = match dedx {
        Some((identification, tot)) => {
            identification.species(&inner[track], tot[track][WHOLE_DETECTOR])
        }
        None => PION,
    };
    *abs_charge = if *species >= HELIUM_3 { 2 } else { 1 };
}
