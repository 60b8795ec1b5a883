use crate::field::{Field, fields};

pub(super) const SETTINGS: &[Field] = fields! {
    trunc_low: u8 = Is(&[2.0]), "The lowest rank that is averaged, in 128ths";
    trunc_high: u8 = Is(&[77.0]), "Where those ranks end: at most 128";
    storage_u16: bool = Is(&[0.0]), "Keep calibrated charges as whole numbers";
    storage_f16: bool = Is(&[0.0]), "Keep them in half precision instead";
    trace: bool = Is(&[0.0]), "Also write how each cluster was calibrated";
};

pub(super) const SAMPLES: &[Field] = fields! {
    sample_offsets: u32 [tracks + 1], "Where each track's samples start, from its outermost row";
    sample_subthreshold: u8 [samples], "0 for a cluster, and 1 for a row that was crossed without one";
    sample_row: u8 [samples], "The pad row";
    sample_sector: u8 [samples], "The sector";
    sample_q_tot: f32 [samples], "The raw total charge";
    sample_q_max: f32 [samples], "The raw peak charge";
    sample_snp: f32 [samples], "The track's sin φ";
    sample_tgl: f32 [samples], "The track's tan λ";
    sample_z: f32 [samples], "The position along the beam";
    sample_pad: f32 [samples], "The pad coordinate";
    sample_rel_time: f32 [samples], "The time, less the nearest time bin";
};

pub(super) const CALIBRATION: &[Field] = fields! {
    use_full_gain_map: bool = Is(&[0.0]), "The charges have yet to be divided by the pad's gain";
    topology_mode: u8 = Is(&[0.0]), "0: the analytic path length. 1: piecewise polynomials";
    residual_dims: i8 = Is(&[-1.0]), "The stack correction: none, 0 a constant, 1 in tan λ, 2 in sin φ too";
    threshold_map: f32 [36, 14560] = Is(&[1.0]), "Each pad's threshold, kept as a 16-bit code";
    gain_map: f32 [36, 14560] = Is(&[1.0]), "Its gain, likewise";
    residual_gain_map: f32 [36, 14560] = Is(&[1.0]), "The gain that is left to correct, likewise";
    threshold_range: f32 [2] = Is(&[0.0, 2.0]), "The values that the thresholds' codes span";
    gain_range: f32 [2] = Is(&[0.0, 2.0]), "The same for the gains";
    residual_gain_range: f32 [2] = Is(&[0.0, 2.0]), "The same for the residual gains";
    topology_min: f32 [2, 10, 5] = Optional("O2's grid"), "Where each axis starts, by kind of charge and region";
    topology_max: f32 [2, 10, 5] = Optional("O2's grid"), "Where it ends";
    topology_vertices: u32 [2, 10, 5] = Optional("O2's grid"), "Its points";
    topology_scale: f32 [2, 10] = Is(&[1.0]), "A factor on each grid's value";
    topology_offsets: u32 [21] = Optional("needed in mode 1"), "Where each grid's coefficients start";
    topology_coefficients: f32 [coefficients] = Optional("needed in mode 1"), "56 for each cell";
    residual_params: f32 [2, 4, 36, 8] = Optional("needed if residual_dims ≥ 0"), "By kind of charge, ROC and sector";
};

pub(super) const OUTPUTS: &[Field] = fields! {
    dedx_tot: f32 [tracks, 5], "The truncated means of the total charge: four ROCs, and the whole detector";
    dedx_max: f32 [tracks, 5], "Those of the peak charge";
    dedx_hits: u8 [tracks, 4], "The clusters in each ROC";
    dedx_hits_with_subthreshold: u8 [tracks, 4], "Those, and the rows that were crossed without one";
    trace_offsets: u32 [tracks + 1], "With `trace`, as are all below: where each track's records start";
    trace_row: u8 [records], "The cluster's row";
    trace_sector: u8 [records], "Its sector";
    trace_region: u8 [records], "Its region";
    trace_q_tot: f32 [records], "Its stored total charge";
    trace_q_max: f32 [records], "Its stored peak charge";
    trace_x: f32 [records], "Its row's distance from the beam";
    trace_y: f32 [records], "Its pad's position in the row";
    trace_snp: f32 [records], "The track's sin φ";
    trace_tgl: f32 [records], "The track's tan λ";
    trace_rel_time: f32 [records], "The time, less the nearest time bin";
    trace_abs_z: f32 [records], "A coordinate of the polynomials: the distance along the beam";
    trace_tan_theta: f32 [records], "Another: the track's inclination";
    trace_rel_pad: f32 [records], "Another: the distance from the pad's centre";
    trace_q_tot_in: f32 [records], "Another: the total charge before any gain correction";
    trace_threshold: f32 [records], "The pad's threshold";
    trace_gain: f32 [records], "Its gain";
    trace_residual_gain: f32 [records], "Its residual gain";
    trace_topology_tot: f32 [records], "The topology factor of the total charge";
    trace_topology_max: f32 [records], "That of the peak charge";
    trace_residual_tot: f32 [records], "The stack's factor of the total charge";
    trace_residual_max: f32 [records], "That of the peak charge";
};
