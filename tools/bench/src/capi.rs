//! Whole pipelines through the C library, beside the same code called from Rust.

use crate::Session;
use crate::report::Rival;
use anyhow::{Result, ensure};
use isokern::Device;
use isokern_capi::*;
use isokern_embed::__private::{ISOKERN_OK, isokern_array, isokern_status};
use isokern_pipelines::{Options, Pipeline};
use std::ffi::{CStr, CString};
use std::{mem, ptr};

const RUST: Rival = Rival { peer: "itself from Rust", target: Some(0.98) };

fn check(status: isokern_status) -> Result<()> {
    // SAFETY: the message lasts until the next failure.
    ensure!(status == ISOKERN_OK, "{:?}", unsafe { CStr::from_ptr(isokern_last_error()) });
    Ok(())
}

pub fn measure(session: &mut Session) -> Result<()> {
    for pipeline in Pipeline::all() {
        let title = format!("{} from C", pipeline.name());
        if !session.wants("cpu", &title) {
            continue;
        }
        let (name, size) = (CString::new(pipeline.name())?, pipeline.usual_size());
        let (device, input) = (Device::open("cpu")?, pipeline.generate(size, 1)?);
        let mut from_rust = || Ok(pipeline.run(&device, &input, &Options::default()).map(drop)?);

        let (mut device, mut input, mut count) = (ptr::null_mut(), ptr::null_mut(), 0);
        // SAFETY: the calls follow the header.
        let timing = unsafe {
            check(isokern_device_open(ptr::null(), c"cpu".as_ptr(), ptr::null(), &mut device))?;
            check(isokern_pipeline_generate(name.as_ptr(), size, 1, &mut input))?;
            check(isokern_arrays_count(input, &mut count))?;
            let blank = isokern_array { struct_size: size_of::<isokern_array>(), ..mem::zeroed() };
            let mut arrays = vec![blank; count];
            (0..count).try_for_each(|at| check(isokern_arrays_at(input, at, &mut arrays[at])))?;
            let mut from_c = || {
                let (name, first, mut output) = (name.as_ptr(), arrays.as_ptr(), ptr::null_mut());
                check(isokern_pipeline_run(device, name, first, count, ptr::null(), &mut output))?;
                isokern_arrays_destroy(output);
                Ok(())
            };
            let timing = session.effort.compare(&mut from_c, &mut from_rust);
            isokern_arrays_destroy(input);
            isokern_device_destroy(device);
            timing?
        };
        session.add("cpu", &title, RUST, &timing);
    }
    Ok(())
}
