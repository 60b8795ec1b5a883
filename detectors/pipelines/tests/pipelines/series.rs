use crate::support::{assert_same, pipeline, run};
use isokern::{Activity, Device};
use isokern_pipelines::arrays::Arrays;
use isokern_pipelines::{Options, Series};

#[test]
fn a_shared_calibration_is_loaded_once_unless_a_frame_adds_to_it() {
    let (dedx, options) = (pipeline("tpc-dedx"), Options::default());
    let whole = dedx.generate_variant("analytic", 10, 1).unwrap();
    let (mut shared, mut frame) = (Arrays::new(), Arrays::new());
    for (name, array) in whole.clone().into_arrays().filter(|(name, _)| name != "use_full_gain_map")
    {
        if name.starts_with("sample_") { &mut frame } else { &mut shared }.insert(&name, array);
    }
    let device = Device::open_with("cpu", &isokern_test_support::options().profile(true)).unwrap();
    let series = Series::new(dedx, &device, &shared, &options);
    let output =
        |frame: &Arrays| series.load(frame).unwrap().compute().unwrap().download().unwrap();
    let loads = || {
        let profile = device.profile();
        let rows = profile.rows().iter().filter(|it| it.activity == Activity::Launch);
        rows.filter(|it| it.kernel.is_some_and(|it| it.ends_with("encode_pad_maps")))
            .map(|it| it.calls)
            .sum::<u64>()
    };

    let expected = run("tpc-dedx", &whole.clone().with("use_full_gain_map", false));
    for frame in [frame.clone(), frame.clone().with("residual_dims", -1i8)] {
        let output = output(&frame);
        assert_same(&output.arrays, &expected);
        assert_eq!((output.unused, loads()), (vec![], 1));
    }
    assert_same(&output(&frame.with("use_full_gain_map", true)).arrays, &run("tpc-dedx", &whole));
    assert_eq!(loads(), 2);
}
