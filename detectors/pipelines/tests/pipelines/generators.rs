use crate::support::{assert_same, cpu, pipeline, run, values};
use isokern_pipelines::{Options, Pipeline};

#[test]
fn the_samples_reach_exactly_the_listed_kernels_and_have_no_unknown_array() {
    let mut reached = Vec::new();
    for pipeline in Pipeline::all() {
        let device = cpu();
        for (name, input) in pipeline.samples() {
            let output = pipeline.run(&device, &input, &Options::default()).unwrap();
            assert_eq!(output.unused, [""; 0], "{} {name}", pipeline.name());
        }
        for kernel in device.kernels() {
            assert!(pipeline.kernels().contains(&kernel), "{kernel:?} is not listed");
            reached.push(kernel);
        }
    }
    // Some of the algorithms' kernels need more than a sample. Conformance has cases for those, and
    // its Oclgrind test fails if any listed kernel is launched by no case.
    let is_own = |kernel: &isokern::KernelHandle| !kernel.name().starts_with("isokern::algorithms");
    for kernel in Pipeline::all().iter().flat_map(Pipeline::kernels).filter(is_own) {
        assert!(reached.contains(&kernel), "{kernel:?} is not reached");
    }
}

#[test]
fn the_smallest_sizes_run() {
    for pipeline in Pipeline::all() {
        for (variant, size) in pipeline.variants().zip([0, 1, 2, 3]) {
            run(pipeline.name(), &pipeline.generate_variant(variant, size, 5).unwrap());
        }
    }
}

#[test]
fn the_seed_alone_decides() {
    for pipeline in Pipeline::all() {
        let variant = pipeline.variants().last().unwrap();
        let generate = |seed| pipeline.generate_variant(variant, 50, seed).unwrap();
        assert_same(&generate(7), &generate(7));
        assert!(!generate(7).differences(&generate(8)).is_empty());
    }
}

#[test]
fn what_cannot_be_generated_is_refused() {
    let pixel = pipeline("pixel-tracks");
    assert_eq!(values::<u8>(&pixel.generate(32_768, 1).unwrap(), "heavy_ion"), [1]);
    assert_eq!(
        pixel.generate(usize::MAX, 1).unwrap_err().to_string(),
        "cannot generate input for pixel-tracks: the variant heavy-ion holds at most 262143 tracks"
    );
    assert_eq!(
        pixel.generate_variant("phase3", 1, 1).unwrap_err().to_string(),
        "cannot generate input for pixel-tracks: it has no variant \"phase3\", only phase1, heavy-ion, phase2"
    );
}

#[test]
fn no_output_depends_on_what_reused_memory_held() {
    for pipeline in Pipeline::all() {
        let size = if pipeline.size_unit() == "tracks" { 150 } else { 20_000 };
        for variant in pipeline.variants() {
            let output = |device, seed| {
                let input = pipeline.generate_variant(variant, size, seed).unwrap();
                pipeline.run(device, &input, &Options::default()).unwrap().arrays
            };
            let (used, fresh) = (cpu(), cpu());
            output(&used, 2);
            assert_same(&output(&used, 1), &output(&fresh, 1));
        }
    }
}
