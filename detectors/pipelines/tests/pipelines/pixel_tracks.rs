use crate::support::{assert_same, case, pipeline, run, values, without};
use isokern_hep::pixel::{Phase1Cuts, Phase2, Quality, Topology};

#[test]
fn qualities_are_found_by_their_exact_names() {
    let names = ["bad", "edup", "dup", "loose", "strict", "tight", "highPurity", "notQuality"];
    for (name, byte) in names.into_iter().zip(0..) {
        assert_eq!((Quality::named(name) as u8, Quality::named(name).name()), (byte, name));
    }
    assert_eq!(["", "Bad", "highpurity"].map(Quality::named), [Quality::NotQuality; 3]);
}

#[test]
fn the_default_coefficients_follow_from_the_configured_limits() {
    let slope = (1.8 - 0.9) / isokern::math::log2(10.0_f64);
    assert_eq!(Phase1Cuts::PROTON_PROTON.chi2_coeff1, slope as f32);
    assert_eq!(Phase1Cuts::PROTON_PROTON.chi2_coeff1.to_bits(), 0x3E8A_B6F1);
}

#[test]
fn phase_2_layers_change_where_the_detector_says() {
    let modules = [0, 107, 108, 755, 756, 2323, 2324, 3715, 3716, 3999];
    assert_eq!(modules.map(Phase2::layer), [0, 0, 1, 3, 4, 15, 16, 26, 27, 27]);
}

#[test]
fn heavy_ions_are_phase_1_with_other_default_cuts() {
    let input = pipeline("pixel-tracks").generate_variant("heavy-ion", 400, 1).unwrap();
    let as_phase_1 = without(&input, &["heavy_ion"]);
    let cuts = [("triplet", 0.1f32), ("quadruplet", 0.5)];
    let spelt_out = cuts.into_iter().fold(as_phase_1.clone(), |input, (region, max_tip)| {
        (input.with(&format!("{region}_max_tip"), max_tip))
            .with(&format!("{region}_min_pt"), 0f32)
            .with(&format!("{region}_max_zip"), 6f32)
    });
    let output = run("pixel-tracks", &input);
    assert_same(&output, &run("pixel-tracks", &spelt_out));
    assert_ne!(output.differences(&run("pixel-tracks", &as_phase_1)), []);
}

#[test]
fn full_containers_have_the_offsets_that_cmssw_measures() {
    let input = case("pixel-tracks", "phase1-small").with("soa_rows", 262_144i32);
    for (input, size, detector_indices) in [
        (input.clone().with("topology", 2u8), 41_419_136, 33_030_400),
        (input.with("heavy_ion", true), 37_224_832, 30_933_248),
    ] {
        let output = run("pixel-tracks", &input);
        let buffer = values::<u8>(&output, "soa_buffer");
        let word = |at: usize| u32::from_le_bytes(buffer[at..at + 4].try_into().unwrap());
        assert_eq!((buffer.len(), word(24_641_536)), (size, 12));
        assert_eq!(word(8_912_896 + 1_048_576), values::<f32>(&output, "covariance")[1].to_bits());
        let modules = values::<u32>(&output, "det_indices");
        assert_eq!(word(detector_indices + 1_048_576) as usize, modules.len());
        assert_eq!(word(detector_indices + 1_048_584), modules[0]);
    }
}
