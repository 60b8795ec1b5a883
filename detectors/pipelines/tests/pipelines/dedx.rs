//! What the reference cases cannot show, since upstream leaves it undefined.

use crate::support::{refusal, run, values};
use isokern_hep::tpc::dedx::{MAX_ENTRIES, Truncation, truncated_mean};
use isokern_pipelines::arrays::{Array, Arrays};

#[test]
fn the_truncated_mean_is_that_of_the_sorted_charges() {
    let mut random = fastrand::Rng::with_seed(1);
    let odd = [0.0, -0.0, -3.5, 1e10, f32::INFINITY, f32::NAN, -f32::NAN];
    for len in (0..=MAX_ENTRIES).cycle().take(1000) {
        let mut draw = |_| match random.usize(..100) {
            rare if rare < odd.len() => odd[rare],
            common if common < 50 => f32::from(random.u8(..20)),
            _ => 100.0 * random.f32(),
        };
        let charges: Vec<_> = (0..len).map(&mut draw).collect();
        let truncation = Truncation { low: random.u8(..40), high: random.u8(..=128) };
        let [first, end] = [truncation.low, truncation.high].map(|it| len * usize::from(it) / 128);
        let mut sorted = charges.clone();
        sorted.sort_by(|a, b| a.partial_cmp(b).unwrap_or(a.is_nan().cmp(&b.is_nan())));
        let mean = |ranks: &[f32]| ranks.iter().fold(0.0, |sum, it| sum + it) / ranks.len() as f32;
        let expected = if first < end { mean(&sorted[first..end]) } else { 0.0 };
        let found = truncated_mean(&charges, truncation);
        assert!(found.to_bits() == expected.to_bits() || (found.is_nan() && expected.is_nan()));
    }
}

/// One straight track in the inner chamber, whose calibration changes nothing. Each sample is its
/// charge and sin φ, or a mark.
fn track(samples: &[Option<(f32, f32)>]) -> Arrays {
    let column = |pick: fn((f32, f32)) -> f32| -> Vec<_> {
        samples.iter().map(|sample| sample.map_or(0.0, pick)).collect()
    };
    Arrays::new()
        .with("trunc_low", 0u8)
        .with("trunc_high", 128u8)
        .with("trace", true)
        .with("sample_offsets", vec![0, samples.len() as u32])
        .with("sample_subthreshold", samples.iter().map(Option::is_none).collect::<Vec<_>>())
        .with("sample_row", vec![0u8; samples.len()])
        .with("sample_sector", vec![0u8; samples.len()])
        .with("sample_q_tot", column(|(charge, _)| charge))
        .with("sample_q_max", column(|(charge, _)| charge))
        .with("sample_snp", column(|(_, sin_phi)| sin_phi))
        .with("sample_tgl", column(|_| 0.0))
        .with("sample_z", column(|_| 0.0))
        .with("sample_pad", column(|_| 0.0))
        .with("sample_rel_time", column(|_| 0.0))
}

fn whole_detector_mean(input: &Arrays) -> f32 {
    values(&run("tpc-dedx", input), "dedx_tot")[4]
}

#[test]
fn a_nan_charge_ranks_last_and_is_never_a_filler() {
    let input = track(&[Some((5.0, 2.0)), Some((8.0, 0.0)), None, Some((20.0, 0.0))]);
    assert_eq!(whole_detector_mean(&input).to_bits(), 0x7FC0_0000);
    assert_eq!(
        whole_detector_mean(&input.clone().with("trunc_high", 96u8)),
        (8.0 + 8.0 + 20.0) / 3.0
    );
    assert_eq!(whole_detector_mean(&input.with("storage_u16", true)), (8.0 + 8.0 + 20.0) / 4.0);
}

#[test]
fn sixteen_bit_storage_saturates() {
    let mean = |samples| whole_detector_mean(&track(samples).with("storage_u16", true));
    assert_eq!(mean(&[None]), 65_535.0);
    assert_eq!(mean(&[Some((7e4, 0.0)), Some((-3.0, 0.0)), Some((3.9, 0.0))]), 65_538.0 / 3.0);
}

#[test]
fn half_precision_storage_rounds_to_even_and_overflows() {
    let stored =
        |charge| whole_detector_mean(&track(&[Some((charge, 0.0))]).with("storage_f16", true));
    let charges = [2049.0, 2051.0, 0.1, 65_519.0, 65_520.0, 1e-7];
    assert_eq!(
        charges.map(stored),
        [2048.0, 2052.0, 0.099_975_586, 65_504.0, f32::INFINITY, 1.192_092_9e-7]
    );
    assert_eq!(
        refusal("tpc-dedx", &track(&[]).with("storage_f16", true).with("storage_u16", true)),
        "array `storage_f16`: is 1, but so is `storage_u16`"
    );
}

#[test]
fn a_pad_beyond_any_integer_is_the_last_of_its_row() {
    let input = track(&[Some((1.0, 0.0)); 4]).with("sample_pad", vec![1e30f32, -1e30, -1.5, -1.4]);
    let output = run("tpc-dedx", &input);
    assert_eq!(values::<f32>(&output, "trace_rel_pad"), [1e30, 1e30, 66.5, 1.4]);
    assert_eq!(values::<f32>(&output, "trace_y")[..3], [32.0 * 0.416; 3]);
}

#[test]
fn a_coordinate_beyond_any_integer_is_the_end_of_its_grid() {
    // One cell, whose polynomial is 1 + rel_time for the peak charge.
    let mut cell = [0f32; 56];
    (cell[0], cell[5]) = (1.0, 1.0);
    let input = track(&[Some((1.0, 0.0)); 2])
        .with("sample_rel_time", vec![3e38f32, -3e38])
        .with("topology_mode", 1u8)
        .with("topology_vertices", Array::new(&[2, 10, 5], vec![2u32; 100]))
        .with("topology_offsets", (0..=20u32).map(|grid| 56 * grid).collect::<Vec<_>>())
        .with("topology_coefficients", cell.repeat(20));
    assert_eq!(values::<f32>(&run("tpc-dedx", &input), "trace_topology_max"), [1.5, 0.5]);
}
