//! The same input, as NumPy users write it.

use crate::support::{assert_same, case, cpu, pipeline, refusal, run, values, without};
use isokern_pipelines::Options;
use isokern_pipelines::arrays::{Array, Arrays, Element};

const CASES: [(&str, &str); 5] = [
    ("tpc-occupancy", "small"),
    ("tpc-dedx", "small"),
    ("tpc-tracks", "small"),
    ("pixel-tracks", "phase1-small"),
    ("tpc-decode", "row12-small"),
];

/// NumPy's default types, with each setting as an array of one element.
fn widened(arrays: &Arrays) -> Arrays {
    fn widen<T: Element, Wide: Element + From<T>>(array: &Array) -> Option<Array> {
        let shape = if array.shape().is_empty() { &[1] } else { array.shape() };
        Some(Array::new(shape, array.as_slice::<T>()?.iter().map(|&it| Wide::from(it)).collect()))
    }
    let ways = [
        widen::<u8, i64>,
        widen::<i8, i64>,
        widen::<u16, i64>,
        widen::<u32, i64>,
        widen::<i32, f64>,
        widen::<f32, f64>,
    ];
    arrays.names().fold(Arrays::new(), |wide, name| {
        let array = arrays.get(name).unwrap();
        wide.with(name, ways.iter().find_map(|way| way(array)).unwrap_or_else(|| array.clone()))
    })
}

#[test]
fn wider_types_give_the_same_output() {
    for (name, small) in CASES {
        let input = case(name, small);
        assert_same(&run(name, &widened(&input)), &run(name, &input));
    }
}

#[test]
fn a_wide_float_is_rounded_to_the_nearest() {
    let input = case("pixel-tracks", "phase1-small");
    let field = f64::from(values::<f32>(&input, "b_field")[0]);
    for near in [field * (1.0 + 1e-8), field * (1.0 - 1e-8)] {
        assert_same(
            &run("pixel-tracks", &input.clone().with("b_field", near)),
            &run("pixel-tracks", &input),
        );
    }
}

#[test]
fn pages_may_be_flat() {
    let input = case("tpc-decode", "row12-small");
    let flat = values::<u8>(&input, "pages").to_vec();
    assert_same(&run("tpc-decode", &input.clone().with("pages", flat)), &run("tpc-decode", &input));
    assert_eq!(
        refusal("tpc-decode", &input.with("pages", vec![0u8; 9000])),
        "array `pages`: has shape [9000], but a flat one must have a multiple of 8192 elements"
    );
}

#[test]
fn a_value_that_does_not_fit_is_refused() {
    let input = case("tpc-tracks", "small");
    let refused = |name, array: Array| refusal("tpc-tracks", &input.clone().with(name, array));
    assert_eq!(
        refused("pid_sigma", 1e39f64.into()),
        "array `pid_sigma`: is 1e39, but that overflows f32"
    );
    assert_eq!(
        refused("dedx_mask", vec![256i64].into()),
        "array `dedx_mask`: element [0] is 256, but it must convert to u8 exactly"
    );
    assert_eq!(
        refused("min_clusters", 1.5f64.into()),
        "array `min_clusters`: is 1.5, but it must convert to i32 exactly"
    );
    assert_eq!(
        refused("continuous", 2u8.into()),
        "array `continuous`: is 2, but a switch is 0 or 1"
    );
    assert_eq!(
        refused("continuous", vec![true, true].into()),
        "array `continuous`: has shape [2], but must be one number"
    );
}

#[test]
fn settings_and_arrays_may_be_left_at_their_defaults() {
    let same_without = |name, input: Arrays, defaults: &str| {
        let defaults: Vec<_> = defaults.split_whitespace().collect();
        assert_same(&run(name, &without(&input, &defaults)), &run(name, &input));
    };
    let occupancy = pipeline("tpc-occupancy").generate_variant("triggered", 500, 1).unwrap();
    same_without(
        "tpc-occupancy",
        occupancy.with("time_bins_per_bin", 16u16).with("average_bins", 0u16),
        "time_bins_per_bin average_bins continuous max_time_bin",
    );

    let mut dedx = case("tpc-dedx", "edges").with("trunc_low", 2u8).with("trunc_high", 77u8);
    for name in ["threshold", "gain", "residual_gain"] {
        dedx.insert(&format!("{name}_map"), Array::new(&[36, 14560], vec![1f32; 36 * 14560]));
        dedx.insert(&format!("{name}_range"), vec![0f32, 2.0]);
    }
    for name in ["storage_u16", "use_full_gain_map", "topology_mode", "trace"] {
        dedx.insert(name, 0u8);
    }
    let dedx = dedx.with("residual_dims", -1i8);
    let all_but_samples: Vec<_> = dedx.names().filter(|it| !it.starts_with("sample_")).collect();
    same_without("tpc-dedx", dedx.clone(), &all_but_samples.join(" "));

    same_without(
        "tpc-tracks",
        case("tpc-tracks", "small").with("dedx_mask_alt", 4u8),
        "qpt_scaler min_clusters min_dedx_max min_dedx_max_to_tot dedx_mask dedx_mask_alt \
         pid_enabled pid_use_nsigma pid_sigma pid_bands pid_remap drift_length dedx_alt_tot \
         dedx_alt_max dedx_alt_hits dedx_alt_hits_with_subthreshold",
    );
    same_without(
        "pixel-tracks",
        case("pixel-tracks", "phase1-small"),
        "chi2_coeff0 chi2_coeff1 chi2_max_pt chi2_scale triplet_max_tip triplet_min_pt \
         triplet_max_zip quadruplet_max_tip quadruplet_min_pt quadruplet_max_zip",
    );
}

#[test]
fn an_empty_list_stands_for_no_rows() {
    let input = case("pixel-tracks", "empty").with("circle_cov", Vec::<f64>::new());
    assert_eq!(values::<i32>(&run("pixel-tracks", &input), "n_tracks"), [0]);
}

#[test]
fn a_misspelt_setting_is_reported() {
    let input = case("tpc-occupancy", "small").with("average_bin", 3u8);
    let output = pipeline("tpc-occupancy").run(&cpu(), &input, &Options::default()).unwrap();
    assert_eq!(output.unused, ["average_bin"]);
}

#[test]
fn a_slip_in_any_name_is_refused_with_the_right_one() {
    for pipeline in isokern_pipelines::Pipeline::all() {
        for (_, sample) in pipeline.samples() {
            let others = sample.with("run_number", 7u32).with("comment", vec![1u8, 2]);
            assert_eq!(pipeline.check_spelling(&others), Ok(()));
        }
        for name in pipeline.inputs() {
            let doubled = format!("{}{name}", &name[..1]);
            for slip in [doubled, name.to_uppercase(), name.replace('_', "-") + " "] {
                let refusal = pipeline.check_spelling(&Arrays::new().with(&slip, 1u8));
                assert_eq!(refusal.map_err(|it| it.array), Err(name), "{slip}");
            }
        }
    }
}
