//! The tables that `isokern describe` prints tell the truth.

use crate::support::{cpu, pipeline};
use isokern_hep::tpc::dedx::Truncation;
use isokern_pipelines::arrays::Arrays;
use isokern_pipelines::{Field, Options, Pipeline};
use std::collections::{BTreeMap, BTreeSet};

/// Gives each named axis the first length that it is seen with.
fn check(fields: &[&Field], arrays: &Arrays, lengths: &mut BTreeMap<String, usize>) {
    for name in arrays.names() {
        let field = fields.iter().find(|it| it.name() == name).expect(name);
        let shape = arrays.get(name).unwrap().shape();
        assert_eq!(shape.len(), field.shape().len(), "{name}");
        for (axis, &len) in field.shape().iter().zip(shape) {
            let (axis, len) =
                axis.strip_suffix(" + 1").map_or((&axis[..], len), |it| (it, len - 1));
            let expected = axis.parse().unwrap_or(*lengths.entry(axis.to_owned()).or_insert(len));
            assert_eq!(len, expected, "{name}");
        }
    }
}

#[test]
fn the_outputs_are_those_of_the_table() {
    for pipeline in Pipeline::all() {
        let (outputs, mut seen) = (Vec::from_iter(pipeline.output_fields()), BTreeSet::new());
        for (_, input) in pipeline.samples() {
            let output = pipeline.run(&cpu(), &input, &Options::default()).unwrap().arrays;
            let lengths = &mut BTreeMap::new();
            check(&Vec::from_iter(pipeline.input_fields()), &input, lengths);
            check(&outputs, &output, lengths);
            for field in &outputs {
                seen.extend(output.get(field.name()).map(|it| (field.name(), it.type_name())));
            }
        }
        assert_eq!(seen, outputs.iter().map(|it| (it.name(), it.type_name())).collect());
    }
}

#[test]
fn the_default_truncation_is_that_of_the_kernels() {
    let default =
        |name| pipeline("tpc-dedx").input_fields().find(|it| it.name() == name)?.default();
    let Truncation { low, high } = Truncation::default();
    assert_eq!(
        ["trunc_low", "trunc_high"].map(default),
        [low, high].map(|it| Some(it.to_string()))
    );
}
