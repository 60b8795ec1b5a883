use super::{assert_says, parse, planted, suite_of, try_parse};
use crate::check::check;
use crate::evidence::Evidence;
use crate::report::Report;
use crate::suite::Suite;
use isokern::Device;
use isokern_pipelines::arrays::{Array, Arrays};
use isokern_pipelines::{Options, Pipeline};
use std::fs;
use std::path::Path;
use std::process::ExitCode;
use tempfile::TempDir;

const PIPELINE: &str = "pixel-tracks";
const SMALL: [&str; 4] = ["--only", "cpu", "--pipeline", PIPELINE];

/// A reference folder with the one case `good`.
fn reference_folder() -> TempDir {
    let root = tempfile::tempdir().unwrap();
    let (pipeline, folder) = (Pipeline::named(PIPELINE).unwrap(), root.path().join(PIPELINE));
    let input = pipeline.generate(100, 1).unwrap();
    let output = pipeline.run(&Device::open("cpu").unwrap(), &input, &Options::default()).unwrap();
    fs::create_dir(&folder).unwrap();
    input.write(folder.join("good.in.npz")).unwrap();
    output.arrays.write(folder.join("good.out.npz")).unwrap();
    root
}

fn check_folder(folder: &Path) -> anyhow::Result<Report> {
    let arguments = parse(&[&SMALL[..], &["--reference", folder.to_str().unwrap()]].concat());
    Ok(check(&Suite::chosen(&arguments)?, &arguments))
}

fn refusal(folder: &Path) -> String {
    format!("{:#}", check_folder(folder).err().expect("the folder should be refused"))
}

#[test]
fn names_of_evidence_are_read_as_they_are_printed() {
    for name in ["cpu", "opencl:2", "cuda", "cuda-emulated", "hip-compiled", "hip-simulated:1"] {
        assert_eq!(name.parse::<Evidence>().unwrap().to_string(), name);
    }
    assert_eq!(parse(&["--require", "CUDA, hip"]).require, parse(&["--require=cuda,hip"]).require);
    for name in [
        "",
        "metal",
        "cudas",
        "cuda:",
        "cuda:-1",
        "opencl-emulated",
        "cpu-simulated",
        "hip-compiled:0",
    ] {
        let message = try_parse(&["--require", name]).unwrap_err().to_string();
        assert!(message.contains("use cpu, opencl, cuda, hip, "), "{message}");
    }
}

#[test]
fn a_requirement_turns_a_skip_into_a_failure() {
    let suite = suite_of(planted::sensitive_to_contraction());
    let lenient = check(&suite, &parse(&["--only", "cpu"]));
    assert!(lenient.passed());
    assert_says(&lenient, &["Backends executed: cpu; skipped: opencl, cuda, hip.\n"]);
    let strict = check(&suite, &parse(&["--only", "cpu", "--require", "cpu:1,hip:99"]));
    assert!(!strict.passed());
    assert_says(&strict, &["cpu:1 is required, but there is no such device", "hip:99 is required"]);
}

#[test]
fn a_reference_folder_is_read_as_users_keep_it() {
    let root = reference_folder();
    let folder = root.path().join(PIPELINE);
    fs::write(folder.join("._good.in.npz"), "left by macOS").unwrap();
    fs::write(folder.join("notes.txt"), "").unwrap();
    fs::create_dir(root.path().join("other")).unwrap();
    fs::write(root.path().join("other/case.in.npz"), "").unwrap();
    let report = check_folder(root.path()).unwrap();
    assert_says(&report, &["1 of them from reference files", "other is named after no pipeline"]);
    assert_says(&check_folder(&folder.join(".")).unwrap(), &["1 of them from reference files"]);
}

#[test]
fn one_wrong_bit_in_a_reference_file_fails_the_run() {
    let root = reference_folder();
    let file = root.path().join(PIPELINE).join("good.out.npz");
    let mut output = Arrays::read(&file).unwrap();
    let has_words = |name: &&str| output.get(name).unwrap().as_slice::<u32>().is_some();
    let name = output.names().find(has_words).unwrap().to_owned();
    let array = output.get(&name).unwrap();
    let mut words = array.as_slice::<u32>().unwrap().to_vec();
    words[0] ^= 1;
    output.insert(&name, Array::new(array.shape(), words));
    output.write(&file).unwrap();
    let fault = format!("{PIPELINE}/good differs from its reference file\n  {name}");
    assert_says(&check_folder(root.path()).unwrap(), &[&fault, "1 ULP apart; 1 of "]);

    let json = root.path().join("report.json");
    let paths = ["--reference", root.path().to_str().unwrap(), "--json", json.to_str().unwrap()];
    assert_eq!(crate::run(&parse(&[SMALL, paths].concat())).unwrap(), ExitCode::FAILURE);
    assert!(fs::read_to_string(json).unwrap().contains("\"passed\": false"));
}

#[test]
fn a_folder_that_is_not_whole_is_refused_by_name() {
    let root = reference_folder();
    let file = |name| root.path().join(PIPELINE).join(name);
    assert!(refusal(&root.path().join("absent")).starts_with("cannot read "));
    fs::write(file("good.out.npz"), "cut short").unwrap();
    assert!(refusal(root.path()).contains("good.out.npz"));
    fs::remove_file(file("good.in.npz")).unwrap();
    assert!(refusal(root.path()).contains("good.in.npz"));
    fs::remove_file(file("good.out.npz")).unwrap();
    assert!(refusal(root.path()).contains("holds no reference case"));
}

#[test]
fn a_report_that_could_not_be_written_is_refused_at_once() {
    let folder = tempfile::tempdir().unwrap();
    for (path, why) in [("", "it is a folder"), ("absent/report.json", "its folder does not exist")]
    {
        let arguments = parse(&["--json", folder.path().join(path).to_str().unwrap()]);
        assert!(arguments.validate().unwrap_err().to_string().ends_with(why));
    }
}
