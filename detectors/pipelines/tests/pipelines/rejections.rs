//! Each rule of the input, with the line that names it.

use crate::support::{case, edited, offsets, refusal, run, set, values, without};
use isokern_pipelines::arrays::{Array, Arrays};

/// Each input must be refused with one line that names the array and ends as given.
#[track_caller]
fn assert_refused(pipeline: &str, inputs: &[(Arrays, &str, &str)]) {
    for (input, array, ending) in inputs {
        let line = refusal(pipeline, input);
        let found = Vec::from_iter(input.names()).join(", ");
        let ending = &ending.replace("is missing", &format!("is missing; the input has {found}"));
        let names_array = line.starts_with(&format!("array `{array}`: "));
        assert!(
            names_array && line.ends_with(ending),
            "{line}\nshould name {array} and end: {ending}"
        );
        assert_eq!(line.lines().count(), 1);
    }
}

#[test]
#[rustfmt::skip]
fn occupancy() {
    let valid = case("tpc-occupancy", "small");
    let with = |name, array: Array| valid.clone().with(name, array);
    let continuous = with("continuous", 1u8.into());
    let late = edited(&with("continuous", 0u8.into()), "cluster_time_flags", |times: &mut [u32]| {
        times.fill(0);
        times[9] = 0x00FF_FFFF;
        times[5] = 0x00FF_FFFF;
    });
    assert_refused("tpc-occupancy", &[
        (without(&valid, &["cluster_offsets"]), "cluster_offsets", "is missing"),
        (with("cluster_offsets", vec![0u32; 5472].into()), "cluster_offsets", "has shape [5472], but must have [5473]"),
        (with("cluster_time_flags", vec![[0u32; 2]].into()), "cluster_time_flags", "has shape [1, 2], but must have [any]"),
        (set(&valid, "cluster_offsets", 0, 1u32), "cluster_offsets", "element [0] is 1, but offsets start at 0"),
        (set(&valid, "cluster_offsets", 7, u32::MAX), "cluster_offsets", "offsets never fall"),
        (with("cluster_time_flags", vec![0u32].into()), "cluster_offsets", "the length of the data, which is 1"),
        (continuous.with("max_time_bin", 262_144u32), "max_time_bin", "no cluster can be later than 262143"),
        (late.with("time_bins_per_bin", 16u16), "cluster_time_flags", "element [5] lies after time bin 607, where the last slice ends (see `continuous` and `max_time_bin`)"),
    ]);
}

#[test]
#[rustfmt::skip]
fn dedx() {
    let valid = case("tpc-dedx", "small");
    let with = |name, array: Array| valid.clone().with(name, array);
    let marks = values::<u8>(&valid, "sample_subthreshold");
    let [cluster, mark] = [0, 1].map(|kind| marks.iter().position(|&it| it == kind).unwrap());
    assert_refused("tpc-dedx", &[
        (with("trunc_high", 129u8.into()), "trunc_high", "is 129, but it counts 128ths"),
        (with("topology_mode", 2u8.into()), "topology_mode", "0 (analytic) or 1 (polynomials)"),
        (with("gain_range", vec![1f32, 1.0].into()), "gain_range", "is [1.0, 1.0], but a range must rise"),
        (with("gain_range", vec![0.0, f32::INFINITY].into()), "gain_range", "must be finite"),
        (set(&valid, "gain_map", 14_561, f32::NAN), "gain_map", "element [1, 1] is NaN, but it must be finite"),
        (set(&valid, "topology_scale", 3, f32::NAN), "topology_scale", "must be finite"),
        (set(&valid, "topology_coefficients", 3, f32::NAN), "topology_coefficients", "must be finite"),
        (set(&valid, "residual_params", 3, f32::NAN).with("residual_dims", -1i8), "residual_params", "must be finite"),
        (without(&valid, &["residual_params"]).with("residual_dims", 0i8), "residual_params", "is missing"),
        (without(&valid, &["topology_coefficients"]), "topology_coefficients", "is missing"),
        (set(&valid, "topology_vertices", 6, 1u32), "topology_vertices", "element [0, 1, 1] is 1, but an axis needs 2 points or more"),
        (set(&valid, "topology_max", 0, 0f32), "topology_max", "but `topology_min` there is 0.0"),
        (edited(&valid, "topology_vertices", |it| it.fill(u32::MAX)), "topology_vertices", "has more than 16777216 cells"),
        (set(&valid, "topology_vertices", 0, 99u32), "topology_offsets", " cells"),
        (set(&valid, "sample_row", mark, 152u8), "sample_row", "the last row is 151"),
        (set(&valid, "sample_sector", cluster, 36u8), "sample_sector", "the last sector is 35"),
        (set(&valid, "sample_pad", cluster, f32::INFINITY), "sample_pad", "a cluster's numbers must be finite"),
        (set(&valid, "sample_subthreshold", 0, 2u8), "sample_subthreshold", "a cluster (0) or a mark (1)"),
        (with("sample_offsets", Vec::<u32>::new().into()), "sample_offsets", "offsets start with a 0"),
    ]);
    let junk_in_mark = set(&set(&valid, "sample_z", mark, f32::NAN), "sample_sector", mark, 255u8);
    assert_eq!(run("tpc-dedx", &junk_in_mark).differences(&run("tpc-dedx", &valid)), []);
}

#[test]
#[rustfmt::skip]
fn tpc_tracks() {
    let valid = case("tpc-tracks", "small");
    let with = |name, array: Array| valid.clone().with(name, array);
    let kept = values::<u32>(&run("tpc-tracks", &valid), "source_track")[0] as usize;
    let tracks = values::<u8>(&valid, "track_flags").len();
    let first_is_empty = set(&set(&valid, "hit_offsets", 1, 0u32), "track_prev_segment", 0, -1i32);
    let long = with("hit_offsets", offsets((0..tracks).map(|track| if track == 0 { 65_536 } else { 0 })).into());
    assert_refused("tpc-tracks", &[
        (edited(&valid, "hit_row", |rows: &mut [u8]| rows[4] ^= 1), "hit_cluster", "not in the hit's sector and row"),
        (set(&valid, "hit_cluster", 4, u32::MAX), "hit_cluster", "not in the hit's sector and row"),
        (set(&valid, "hit_sector", 4, 36u8), "hit_sector", "the last sector is 35"),
        (set(&valid, "track_prev_segment", 1, tracks as i32), "track_prev_segment", " tracks"),
        (set(&valid, "track_prev_segment", 0, 0i32), "track_prev_segment", "the chain from track 0 never ends"),
        (set(&first_is_empty, "track_prev_segment", 2, 0i32), "track_prev_segment", "that track has no hits, and the chain ends there"),
        (long.with("hit_cluster", vec![0u32; 65_536]), "hit_offsets", "a track has at most 65535 hits"),
        (set(&valid, "track_time_offset", kept, f32::NAN), "track_time_offset", "is not finite, but that track is kept"),
        (with("drift_velocity", 0f32.into()), "drift_velocity", "is 0, but it must be positive"),
        (with("drift_length", f32::NAN.into()), "drift_length", "must be finite"),
        (without(&valid, &["drift_t0"]), "drift_t0", "is missing"),
        (set(&valid, "pid_remap", 2, 9i8), "pid_remap", "element [2] is 9, but the last species is 8"),
        (without(&valid, &["label"]), "label", "is missing"),
        (with("inner_cov", vec![[0f32; 14]; tracks].into()), "inner_cov", ", 15]"),
    ]);
}

#[test]
#[rustfmt::skip]
fn pixel_tracks() {
    let valid = case("pixel-tracks", "phase1-small");
    let with = |name, array: Array| valid.clone().with(name, array);
    let lists = |tracks, len| with("hit_offsets", offsets(vec![len; tracks]).into()).with("hit_indices", vec![0u32; tracks * len]);
    assert_refused("pixel-tracks", &[
        (with("topology", 3u8.into()), "topology", "it is 1 (Phase 1) or 2 (Phase 2)"),
        (with("topology", 2u8.into()).with("heavy_ion", true), "heavy_ion", "only Phase 1 has that variant"),
        (with("b_field", 0f32.into()), "b_field", "must be positive"),
        (with("soa_rows", 12i32.into()), "soa_rows", "it is 0, or more than the 12 tracks"),
        (with("soa_rows", (-1i32).into()), "soa_rows", "it is 0, or more than the 12 tracks"),
        (lists(32_768, 1), "hit_offsets", "has 32768 tracks, but the topology has room for 32767"),
        (lists(1, 163_841), "hit_indices", "has 163841 entries, but the topology has room for 163840"),
        (set(&valid, "hit_offsets", 1, 0u32), "hit_offsets", "every track needs a hit"),
        (set(&valid, "hit_indices", 1, u32::MAX), "hit_indices", " hits"),
        (set(&valid, "hit_detector_index", 1, 1856u16), "hit_detector_index", "the topology has 1856 modules"),
        (set(&valid, "initial_quality", 1, 2u8), "initial_quality", "it is 0 (bad) or 1 (edup)"),
        (set(&valid, "fit_hits", 1, 2u8), "fit_hits", "a fit needs 3 hits or more"),
        (without(&valid, &["dense_state"]), "dense_state", "is missing"),
    ]);
}

#[test]
#[rustfmt::skip]
fn decode() {
    let valid = case("tpc-decode", "row10-small");
    assert_refused("tpc-decode", &[
        (valid.clone().with("pages", vec![[0u8; 4096]; 2]), "pages", "has shape [2, 4096], but must have [any, 8192]"),
        (without(&valid, &["first_hbf"]), "first_hbf", "is missing"),
    ]);
}
