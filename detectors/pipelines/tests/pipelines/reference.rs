use crate::support::{assert_same, fixtures, run};
use isokern_pipelines::Pipeline;
use isokern_pipelines::arrays::Arrays;
use std::fs;

#[test]
fn every_pipeline_gives_what_the_experiments_own_code_gives() {
    for pipeline in Pipeline::all() {
        let mut cases = 0;
        for entry in fs::read_dir(fixtures().join(pipeline.name())).unwrap() {
            let path = entry.unwrap().path();
            let Some(stem) = path.to_str().unwrap().strip_suffix(".in.npz") else { continue };
            println!("{stem}");
            let output = run(pipeline.name(), &Arrays::read(&path).unwrap());
            assert_same(&output, &Arrays::read(format!("{stem}.out.npz")).unwrap());
            cases += 1;
        }
        assert!(cases >= 2, "{} has {cases} cases", pipeline.name());
    }
}
