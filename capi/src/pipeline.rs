use crate::arrays::{Listed, borrow_all};
use crate::call::locally;
use isokern_embed::__private::*;
use isokern_pipelines::{Error, Options, Pipeline};
use std::ffi::c_char;

/// Runs "tpc-decode", "tpc-occupancy", "tpc-dedx", "tpc-tracks" or "pixel-tracks" on `count` input
/// arrays, and waits for it. The CPU reads them where they lie. The device's library must be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_pipeline_run(
    device: *mut isokern_device,
    pipeline: *const c_char,
    input: *const isokern_array,
    count: usize,
    options: *const isokern_pipeline_options,
    result: *mut *mut isokern_arrays,
) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes, and no
    // output refers to the input.
    let run = || unsafe {
        let device = &Handle::<OpenDevice>::get(device, "device")?.device;
        let (pipeline, given) = (named(pipeline)?, pointer::options(options)?);
        let input = borrow_all(&pointer::read_all(input, count, "input")?)?;
        let mapping = pointer::path(given.mapping);
        let options = mapping.into_iter().fold(Options::default(), Options::with_mapping);
        let refuse = |unused: &[&str], hint: String| {
            let reason =
                format!("{} does not use {unused:?}{hint}; see `ignore_unknown`", pipeline.name());
            Err(Refusal::new(ISOKERN_ERROR_REJECTED, reason))
        };
        if let (0, Err(slip)) = (given.ignore_unknown, pipeline.check_spelling(&input)) {
            let unknown = input.names().filter(|name| pipeline.inputs().all(|it| it != *name));
            return refuse(&Vec::from_iter(unknown), format!("; {slip}"));
        }
        let output = pipeline.run(device, &input, &options).map_err(refusal)?;
        if given.ignore_unknown == 0 && !output.unused.is_empty() {
            return refuse(
                &Vec::from_iter(output.unused.iter().map(String::as_str)),
                String::new(),
            );
        }
        Ok(Listed::new(output.arrays))
    };
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    locally(|| unsafe { Handle::deliver(result, run) })
}

/// Makes simulated input for a pipeline. A seed always gives the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_pipeline_generate(
    pipeline: *const c_char,
    size: usize,
    seed: u64,
    result: *mut *mut isokern_arrays,
) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    locally(|| unsafe {
        Handle::deliver(result, || {
            named(pipeline)?.generate(size, seed).map(Listed::new).map_err(refusal)
        })
    })
}

unsafe fn named(name: *const c_char) -> Result<&'static Pipeline, Refusal> {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    let name = unsafe { pointer::text(name, "pipeline") }?;
    Pipeline::named(name).ok_or_else(|| {
        let known: Vec<_> = Pipeline::all().iter().map(Pipeline::name).collect();
        Refusal::argument(format_args!("the pipelines are {known:?}, not {name:?}"))
    })
}

fn refusal(error: Error) -> Refusal {
    match error {
        Error::Device(error) => error.into(),
        Error::Generate { .. } => Refusal::argument(error),
        // Its own message names an option of the program.
        Error::NoMapping => Refusal::new(
            ISOKERN_ERROR_REJECTED,
            "array `pages`: link-based and dense pages need O2's channel mapping; set `mapping` \
             or O2_ROOT",
        ),
        _ => Refusal::new(ISOKERN_ERROR_REJECTED, error),
    }
}
