use super::{Cuts, Phase1Cuts, Phase2Cuts};
use isokern_core::prelude::*;

/// One build of the pixel tracker, with the sizes of its track container.
#[gpu_hd]
pub trait Topology: 'static {
    /// Its kind of quality cuts.
    type Cuts: Cuts;

    /// The cuts that CMSSW applies unless it is told otherwise.
    const DEFAULT_CUTS: Self::Cuts;
    /// The hit lists that the container has room for. One always stays empty.
    const CAPACITY: usize;
    /// The room for each list, on average.
    const HIT_SLOTS: usize;
    /// The detector's modules.
    const MODULES: usize;

    /// The layer of a module.
    fn layer(module: u16) -> u8;
}

/// The tracker of Runs 2 and 3: four barrel layers, and three disks at each end.
pub struct Phase1;

/// [`Phase1`], with the room and the cuts for heavy-ion collisions.
pub struct HeavyIon;

/// The tracker of the High-Luminosity LHC: four barrel layers, and twelve disks at each end.
pub struct Phase2;

/// Layers start at multiples of these, which keeps the tables small.
const PHASE1_STRIDE: usize = 16;
const PHASE2_STRIDE: usize = 4;

const PHASE1_LAYERS: [u8; Phase1::MODULES / PHASE1_STRIDE] =
    layer_table(PHASE1_STRIDE, &[96, 320, 672, 1184, 1296, 1408, 1520, 1632, 1744, 1856]);

const PHASE2_LAYERS: [u8; Phase2::MODULES / PHASE2_STRIDE] = layer_table(
    PHASE2_STRIDE,
    &[
        108, 324, 504, 756, 864, 972, 1080, 1188, 1296, 1404, 1512, 1620, 1796, 1972, 2148, 2324,
        2432, 2540, 2648, 2756, 2864, 2972, 3080, 3188, 3364, 3540, 3716, 4000,
    ],
);

const fn layer_table<const N: usize>(stride: usize, layer_ends: &[usize]) -> [u8; N] {
    let mut table = [0; N];
    let (mut entry, mut layer) = (0, 0);
    while entry < N {
        if entry * stride == layer_ends[layer] {
            layer += 1;
        }
        table[entry] = layer as u8;
        entry += 1;
    }
    assert!(layer + 1 == layer_ends.len());
    table
}

#[gpu_hd]
impl Topology for Phase1 {
    type Cuts = Phase1Cuts;

    const DEFAULT_CUTS: Phase1Cuts = Phase1Cuts::PROTON_PROTON;
    const CAPACITY: usize = 32_768;
    const HIT_SLOTS: usize = 5;
    const MODULES: usize = 1856;

    fn layer(module: u16) -> u8 {
        PHASE1_LAYERS[module as usize / PHASE1_STRIDE]
    }
}

#[gpu_hd]
impl Topology for HeavyIon {
    type Cuts = Phase1Cuts;

    const DEFAULT_CUTS: Phase1Cuts = Phase1Cuts::HEAVY_ION;
    const CAPACITY: usize = 262_144;
    const HIT_SLOTS: usize = Phase1::HIT_SLOTS;
    const MODULES: usize = Phase1::MODULES;

    fn layer(module: u16) -> u8 {
        Phase1::layer(module)
    }
}

#[gpu_hd]
impl Topology for Phase2 {
    type Cuts = Phase2Cuts;

    const DEFAULT_CUTS: Phase2Cuts = Phase2Cuts::DEFAULT;
    const CAPACITY: usize = 262_144;
    const HIT_SLOTS: usize = 7;
    const MODULES: usize = 4000;

    fn layer(module: u16) -> u8 {
        PHASE2_LAYERS[module as usize / PHASE2_STRIDE]
    }
}
