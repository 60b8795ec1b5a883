use crate::arrays::{self, Named};
use crate::errors::{self, ArgumentError, InputError};
use isokern::{DeviceClass, DeviceOptions};
use isokern_pipelines::{Options, Pipeline};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::path::PathBuf;

type Info = (String, String, bool, String, Option<u64>);

/// The id, name, whether it is a GPU, architecture and memory of each device.
#[pyfunction]
pub fn devices(py: Python<'_>) -> Vec<Info> {
    let backends = py.detach(isokern::backends);
    backends.iter().flat_map(|backend| backend.devices.iter().flatten().map(info)).collect()
}

fn info(it: &isokern::DeviceInfo) -> Info {
    let id = format!("{}:{}", it.backend, it.index);
    (id, it.name.clone(), it.class == DeviceClass::Gpu, it.architecture.clone(), it.memory)
}

#[pyfunction]
pub fn pipelines() -> Vec<&'static str> {
    Pipeline::all().iter().map(Pipeline::name).collect()
}

#[pyfunction]
pub fn inputs(pipeline: &str) -> PyResult<Vec<&'static str>> {
    Ok(named(pipeline)?.inputs().collect())
}

#[pyfunction]
pub fn generate<'py>(
    py: Python<'py>,
    pipeline: &str,
    size: Option<usize>,
    seed: u64,
    variant: Option<&str>,
) -> PyResult<Bound<'py, PyDict>> {
    let pipeline = named(pipeline)?;
    let size = size.unwrap_or(pipeline.usual_size());
    let generated = py.detach(|| match variant {
        Some(variant) => pipeline.generate_variant(variant, size, seed),
        None => pipeline.generate(size, seed),
    });
    arrays::into_dict(py, generated.map_err(errors::of_pipeline)?)
}

fn named(name: &str) -> PyResult<&'static Pipeline> {
    let unknown =
        || ArgumentError::new_err(format!("the pipelines are {:?}, not {name:?}", pipelines()));
    Pipeline::named(name).ok_or_else(unknown)
}

#[pyclass(frozen)]
pub struct Device {
    device: isokern::Device,
    /// They keep the channel mapping once it has been read.
    options: Options,
}

#[pymethods]
impl Device {
    #[new]
    fn open(
        py: Python<'_>,
        backend: &str,
        threads: usize,
        mapping: Option<PathBuf>,
    ) -> PyResult<Self> {
        let open = || isokern::Device::open_with(backend, &DeviceOptions::new().threads(threads));
        let options = mapping.into_iter().fold(Options::default(), Options::with_mapping);
        Ok(Self { device: py.detach(open).map_err(errors::of_refusal)?, options })
    }

    fn info(&self) -> Info {
        info(self.device.info())
    }

    /// `settings` names those of the arrays that must be known.
    fn run<'py>(
        &self,
        py: Python<'py>,
        pipeline: &str,
        given: Named<'py>,
        settings: Vec<String>,
        mapping: Option<PathBuf>,
        ignore_unknown: bool,
    ) -> PyResult<Bound<'py, PyDict>> {
        let pipeline = named(pipeline)?;
        settings
            .iter()
            .try_for_each(|name| pipeline.require_input(name))
            .map_err(ArgumentError::new_err)?;
        // SAFETY: `given` outlives the input, and the package asks its users not to write to it.
        let input = unsafe { arrays::borrow(&given) }?;
        if !ignore_unknown && let Err(slip) = pipeline.check_spelling(&input) {
            let advice = format!("{slip}; rename that array, or pass ignore_unknown=True");
            return Err(InputError::new_err((advice, slip.array)));
        }
        let own = mapping.map(|folder| Options::default().with_mapping(folder));
        let output =
            py.detach(|| pipeline.run(&self.device, &input, own.as_ref().unwrap_or(&self.options)));
        arrays::into_dict(py, output.map_err(errors::of_pipeline)?.arrays)
    }
}
