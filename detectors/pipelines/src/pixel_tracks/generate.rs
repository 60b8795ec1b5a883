use crate::arrays::{Array, Arrays};
use crate::random::Random;
use isokern_hep::pixel::{HeavyIon, PARAMETERS, Phase1, Phase2, Topology};
use std::f32::consts::PI;

/// 3.8 T, in GeV/cm.
const FIELD: f32 = 0.011425697;
const BARREL_LAYERS: usize = 4;
const DENSE_ROWS: usize = 32;

/// With CMSSW's container, a few rows larger than it need be.
pub(super) fn phase1(tracks: usize, random: &mut Random) -> Arrays {
    let rows = (tracks + 2).next_multiple_of(100) as i32;
    event::<Phase1>(tracks, random).with("topology", 1u8).with("soa_rows", rows)
}

pub(super) fn heavy_ion(tracks: usize, random: &mut Random) -> Arrays {
    event::<HeavyIon>(tracks, random).with("topology", 1u8).with("heavy_ion", 1u8)
}

pub(super) fn phase2(tracks: usize, random: &mut Random) -> Arrays {
    event::<Phase2>(tracks, random).with("topology", 2u8)
}

fn event<T: Topology>(tracks: usize, random: &mut Random) -> Arrays {
    let mut modules = random.fill(2 * tracks, |random| random.u16(..T::MODULES as u16));
    // Every layer needs a hit, and hits come in the order of their modules.
    modules.extend((0..T::MODULES as u16).step_by(64).filter(|_| tracks > 0));
    modules.sort_unstable();
    let layers = usize::from(T::layer(T::MODULES as u16 - 1)) + 1;
    let first_hit = |layer| modules.partition_point(|&it| usize::from(T::layer(it)) < layer) as u32;
    let layer_starts: Vec<_> = (0..=layers).map(first_hit).collect();

    let (mut offsets, mut entries, mut fit_hits) = (vec![0u32], Vec::new(), Vec::new());
    for _ in 0..tracks {
        let crossed = crossed_layers(layers, random);
        fit_hits.push(crossed.len() as u8);
        let hit = |layer: usize| random.u32(layer_starts[layer]..layer_starts[layer + 1]);
        entries.extend(crossed.into_iter().map(hit));
        offsets.push(entries.len() as u32);
    }

    let circle = random.fill(tracks, |random| {
        let curvature = random.sign() * FIELD / (0.2 + random.pt());
        [random.uniform(-PI, PI), random.normal(0.0, 0.15), curvature].map(f64::from)
    });
    let line = random.fill(tracks, |it| [it.normal(0.0, 2.0), it.normal(0.0, 5.5)].map(f64::from));
    let eta: Vec<_> = line.iter().map(|line| isokern::math::asinh(line[0] as f32)).collect();
    let dense = random.fill(DENSE_ROWS, |it| [0; PARAMETERS].map(|_| it.f64() - 0.5));
    Arrays::new()
        .with("b_field", FIELD)
        .with("hit_offsets", offsets)
        .with("hit_indices", entries)
        .with("hit_detector_index", modules)
        .with("initial_quality", random.fill(tracks, |random| u8::from(random.chance(0.1))))
        .with("fit_hits", fit_hits)
        .with("circle_par", circle)
        .with("circle_cov", covariances(tracks, [1e-3, 1e-2, 1e-4], random))
        .with("circle_chi2", random.fill(tracks, |random| 3.0 * random.straggling()))
        .with("line_par", line)
        .with("line_cov", covariances(tracks, [3e-3, 1e-2], random))
        .with("line_chi2", random.fill(tracks, |random| 2.9 * f64::from(random.straggling())))
        .with("eta", eta)
        .with("dense_state", dense)
        .with("dense_covariance", covariances(DENSE_ROWS, [0.1; PARAMETERS], random))
}

/// Three to five layers: some of the barrel's, and then disks at one end. Modules overlap, so a
/// layer may come twice.
fn crossed_layers(layers: usize, random: &mut Random) -> Vec<usize> {
    let disks = (layers - BARREL_LAYERS) / 2;
    let first_disk = BARREL_LAYERS + if random.bool() { disks } else { 0 };
    let barrel = 0..random.usize(1..=BARREL_LAYERS);
    let path = barrel.chain(first_disk..first_disk + disks);
    let mut crossed: Vec<_> = path.take(random.usize(3..=4)).collect();
    if random.chance(0.3) {
        let twice = random.usize(..crossed.len());
        crossed.insert(twice, crossed[twice]);
    }
    crossed
}

fn covariances<const N: usize>(len: usize, sigmas: [f64; N], random: &mut Random) -> Array {
    let matrices = random.fill(len, |random| {
        let sigmas = sigmas.map(|sigma| sigma * (0.5 + random.f64()));
        let correlation = 0.4 * (random.f64() - 0.5);
        let entry =
            |i: usize, j: usize| sigmas[i] * sigmas[j] * if i == j { 1.0 } else { correlation };
        std::array::from_fn::<_, N, _>(|i| std::array::from_fn::<_, N, _>(|j| entry(i, j)))
    });
    Array::new(&[len, N, N], matrices.into_flattened().into_flattened())
}
