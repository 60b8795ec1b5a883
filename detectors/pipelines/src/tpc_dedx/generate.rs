use super::calibration::STACKS_SHAPE;
use super::topology::in_each_region;
use super::topology::{AXES_SHAPE, DEFAULT_HIGH, DEFAULT_LOW, DEFAULT_POINTS, GRIDS};
use crate::arrays::{Array, Arrays};
use crate::random::Random;
use crate::trajectory::Trajectory;
use isokern_hep::tpc::dedx::{AXES, COEFFICIENTS, STACK_PARAMETERS};
use isokern_hep::tpc::geometry::{PADS, REGIONS, SECTORS};

const MEASURED: [&str; 7] = [
    "sample_q_tot",
    "sample_q_max",
    "sample_snp",
    "sample_tgl",
    "sample_z",
    "sample_pad",
    "sample_rel_time",
];

/// As in production: polynomials on the default grid, and every term of the stack correction.
pub(super) fn polynomial(tracks: usize, random: &mut Random) -> Arrays {
    let cells: u32 = DEFAULT_POINTS[0].iter().map(|points| points - 1).product();
    let mut coefficients = Vec::new();
    for grid in 0..GRIDS {
        let sizes = term_sizes(DEFAULT_HIGH[grid / REGIONS]);
        for _ in 0..cells {
            coefficients.push(random.normal(1.0, 0.02));
            coefficients.extend(sizes.iter().map(|size| random.uniform(-0.02, 0.06) / size));
        }
    }
    let offsets: Vec<_> =
        (0..=GRIDS as u32).map(|grid| grid * cells * COEFFICIENTS as u32).collect();
    let scales = random.fill(GRIDS, |random| random.normal(1.0, 0.05));
    common(tracks, random)
        .with("topology_mode", 1u8)
        .with("topology_min", Array::new(&AXES_SHAPE, in_each_region(DEFAULT_LOW)))
        .with("topology_max", Array::new(&AXES_SHAPE, in_each_region(DEFAULT_HIGH)))
        .with("topology_vertices", Array::new(&AXES_SHAPE, in_each_region(DEFAULT_POINTS)))
        .with("topology_scale", Array::new(&AXES_SHAPE[..2], scales))
        .with("topology_offsets", offsets)
        .with("topology_coefficients", coefficients)
        .with("residual_dims", 2i8)
}

/// The other branch of each switch: path lengths, 16-bit storage, the full gain map, and a trace.
pub(super) fn analytic(tracks: usize, random: &mut Random) -> Arrays {
    common(tracks, random)
        .with("topology_mode", 0u8)
        .with("residual_dims", 1i8)
        .with("storage_u16", 1u8)
        .with("use_full_gain_map", 1u8)
        .with("trace", 1u8)
}

/// The calibration of [`polynomial`], with charges that are kept in half precision.
pub(super) fn half(tracks: usize, random: &mut Random) -> Arrays {
    polynomial(tracks, random).with("storage_f16", 1u8)
}

/// The size of each term but the constant, at the far corner of a grid.
fn term_sizes(x: [f32; AXES]) -> Vec<f32> {
    let pairs = || (0..AXES).flat_map(|i| (i..AXES).map(move |j| (j, x[i] * x[j])));
    let triples = pairs().flat_map(|(j, pair)| (j..AXES).map(move |k| pair * x[k]));
    x.into_iter().chain(pairs().map(|(_, pair)| pair)).chain(triples).collect()
}

fn common(tracks: usize, random: &mut Random) -> Arrays {
    let mut arrays = samples(tracks, random);
    for (map, range, mean, sigma, ends) in [
        ("threshold_map", "threshold_range", 3.2, 0.4, [2.0f32, 5.0]),
        ("gain_map", "gain_range", 1.0, 0.1, [0.0, 2.0]),
        ("residual_gain_map", "residual_gain_range", 1.0, 0.03, [0.7, 1.3]),
    ] {
        let values = random.fill(SECTORS * PADS, |random| random.normal(mean, sigma));
        arrays.insert(map, Array::new(&[SECTORS, PADS], values));
        arrays.insert(range, ends.to_vec());
    }
    let is_constant = |at: usize| at.is_multiple_of(STACK_PARAMETERS);
    let stacks = (0..STACKS_SHAPE.iter().product()).map(|at| {
        if is_constant(at) { random.normal(1.0, 0.04) } else { random.normal(0.0, 0.01) }
    });
    arrays.with("residual_params", Array::new(&STACKS_SHAPE, stacks.collect()))
}

fn samples(tracks: usize, random: &mut Random) -> Arrays {
    let mut offsets = vec![0u32];
    let (mut marks, mut rows, mut sectors) = (Vec::new(), Vec::new(), Vec::new());
    let mut measured = MEASURED.map(|_| Vec::new());
    for _ in 0..tracks {
        let track = Trajectory::draw(random);
        for row in track.rows() {
            // The track finder missed this row's cluster.
            if random.chance(0.02) {
                continue;
            }
            let is_mark = random.chance(0.03);
            marks.push(u8::from(is_mark));
            rows.push(row);
            sectors.push(track.sector);
            let values = if is_mark { [0.0; MEASURED.len()] } else { cluster(&track, row, random) };
            measured.iter_mut().zip(values).for_each(|(column, value)| column.push(value));
        }
        offsets.push(rows.len() as u32);
    }
    let arrays = Arrays::new()
        .with("sample_offsets", offsets)
        .with("sample_subthreshold", marks)
        .with("sample_row", rows)
        .with("sample_sector", sectors);
    MEASURED
        .into_iter()
        .zip(measured)
        .fold(arrays, |arrays, (name, column)| arrays.with(name, column))
}

fn cluster(track: &Trajectory, row: u8, random: &mut Random) -> [f32; MEASURED.len()] {
    let (sin_phi, tan_lambda) = (track.sin_phi(row), random.normal(track.tan_lambda, 0.003));
    let path = ((1.0 + tan_lambda * tan_lambda) / (1.0 - sin_phi * sin_phi)).sqrt();
    let q_tot = (50.0 * track.ionisation * path * random.straggling()).round();
    let q_max = (q_tot * random.uniform(0.25, 0.4)).round().min(1023.0);
    // Pads and times are stored in 64ths.
    let pad = (64.0 * random.normal(track.pad(row), 0.3)).round() / 64.0;
    let rel_time = f32::from(random.i8(-32..=32)) / 64.0;
    [q_tot, q_max, sin_phi, tan_lambda, random.normal(track.z(row), 0.1), pad, rel_time]
}
