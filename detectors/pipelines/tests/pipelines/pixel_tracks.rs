use crate::support::{assert_same, case, cpu, pipeline, run, values, without};
use isokern_hep::pixel::{COUNTED_HITS, count_tracks, list_entries};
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
    let cuts = Phase1Cuts { chi2_coeff0: 0.0, chi2_coeff1: 0.0, ..Phase1Cuts::PROTON_PROTON };
    assert_eq!(cuts.with_chi2_limits(0.9, 1.8), Phase1Cuts::PROTON_PROTON);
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

#[test]
fn entries_can_be_reversed_and_counted_in_one_launch() {
    let device = cpu();
    let [hits, tracks] = [[2u32, 0, 2], [0, 0, 1]].map(|it| device.upload(&it).unwrap());
    let mut outputs = [(); 3].map(|()| device.zeroed::<u32>(3).unwrap());
    let [reversed_hits, reversed_tracks, counts] = outputs.each_mut().map(|it| it.view_mut());
    let arguments = (hits.view(), tracks.view(), reversed_hits, reversed_tracks, counts);
    device.launch::<list_entries>(3, arguments).unwrap();
    assert_eq!(outputs.map(|it| it.to_vec().unwrap()), [[2, 0, 2], [1, 0, 0], [1, 0, 2]]);
    isokern::KernelHandle::of::<list_entries>().check().unwrap();
}

#[test]
fn sorted_entries_are_counted_for_their_hits() {
    let device = cpu();
    let second = COUNTED_HITS as u32;
    let hits = device.upload(&[second - 1, second, second]).unwrap();
    let mut counts = device.zeroed::<u32>(COUNTED_HITS + 2).unwrap();
    let arguments = (hits.view(), counts.view_mut().chunks(COUNTED_HITS));
    device.launch::<count_tracks>(2, arguments).unwrap();
    assert_eq!(counts.to_vec().unwrap()[COUNTED_HITS - 2..], [0, 1, 2, 0]);
    isokern::KernelHandle::of::<count_tracks>().check().unwrap();
}
