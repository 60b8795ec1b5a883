use isokern::Device;
use isokern_pipelines::arrays::{Array, Arrays, Element};
use isokern_pipelines::{Options, Pipeline};
use isokern_test_support::{TestDevice, options};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Conformance runs the pipelines on the other devices, which take long to compile them.
pub static DEVICES: LazyLock<Vec<Device>> = LazyLock::new(|| {
    [TestDevice::Cpu, TestDevice::OpenCl].iter().filter_map(|it| it.open(&options())).collect()
});

pub fn cpu() -> Device {
    isokern_test_support::cpu(&options())
}

pub fn pipeline(name: &str) -> &'static Pipeline {
    Pipeline::named(name).unwrap()
}

pub fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/reference")
}

/// The input of a reference case.
pub fn case(pipeline: &str, name: &str) -> Arrays {
    Arrays::read(fixtures().join(pipeline).join(format!("{name}.in.npz"))).unwrap()
}

/// The output, on which every device must agree.
#[track_caller]
pub fn run(name: &str, input: &Arrays) -> Arrays {
    run_with(name, input, &Options::default())
}

#[track_caller]
pub fn run_with(name: &str, input: &Arrays, options: &Options) -> Arrays {
    let output = |device| pipeline(name).run(device, input, options).unwrap().arrays;
    let first = output(&DEVICES[0]);
    DEVICES[1..].iter().for_each(|device| assert_same(&output(device), &first));
    first
}

#[track_caller]
pub fn assert_same(found: &Arrays, expected: &Arrays) {
    let lines: Vec<_> = found.differences(expected).iter().map(ToString::to_string).collect();
    assert!(lines.is_empty(), "{}", lines.join("\n"));
}

/// The message, on which every device must agree.
#[track_caller]
pub fn refusal(name: &str, input: &Arrays) -> String {
    let message = |device| match pipeline(name).run(device, input, &Options::default()) {
        Ok(_) => panic!("{name} accepted the input"),
        Err(error) => error.to_string(),
    };
    let first = message(&DEVICES[0]);
    DEVICES[1..].iter().for_each(|device| assert_eq!(message(device), first));
    first
}

#[track_caller]
pub fn values<'a, T: Element>(arrays: &'a Arrays, name: &str) -> &'a [T] {
    arrays.get(name).and_then(Array::as_slice).unwrap_or_else(|| panic!("no such {name}"))
}

/// The arrays, after an edit of one's elements.
pub fn edited<T: Element>(arrays: &Arrays, name: &str, edit: impl FnOnce(&mut [T])) -> Arrays {
    let mut elements = values::<T>(arrays, name).to_vec();
    edit(&mut elements);
    arrays.clone().with(name, Array::new(arrays.get(name).unwrap().shape(), elements))
}

/// The arrays, with one element changed.
pub fn set<T: Element>(arrays: &Arrays, name: &str, index: usize, value: T) -> Arrays {
    edited(arrays, name, |elements| elements[index] = value)
}

pub fn without(arrays: &Arrays, names: &[&str]) -> Arrays {
    let mut arrays = arrays.clone();
    names.iter().for_each(|name| arrays.remove(name));
    arrays
}

/// Offsets for parts of these sizes.
pub fn offsets(sizes: impl IntoIterator<Item = usize>) -> Vec<u32> {
    let mut offsets = vec![0];
    sizes.into_iter().for_each(|size| offsets.push(offsets[offsets.len() - 1] + size as u32));
    offsets
}
