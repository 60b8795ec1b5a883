//! The pipelines give C what they give Rust.

use isokern::Device;
use isokern_capi::*;
use isokern_embed::__private::{Type, isokern_array, with_type};
use isokern_pipelines::arrays::{Array, Arrays};
use isokern_pipelines::{Options, Pipeline};
use std::ffi::{CStr, CString};
use std::{mem, ptr, slice};

fn succeeds(status: i32) {
    // SAFETY: the message lasts until the next failure.
    assert_eq!(status, 0, "{:?}", unsafe { CStr::from_ptr(isokern_last_error()) });
}

#[test]
fn every_pipeline_gives_the_bits_that_it_gives_rust() {
    for pipeline in Pipeline::all() {
        let name = CString::new(pipeline.name()).unwrap();
        let (mut device, mut input, mut output) =
            (ptr::null_mut(), ptr::null_mut(), ptr::null_mut());
        let mut found = Arrays::new();
        // SAFETY: the calls follow the header.
        unsafe {
            let list = |arrays| {
                let mut count = 0;
                succeeds(isokern_arrays_count(arrays, &mut count));
                let blank =
                    isokern_array { struct_size: size_of::<isokern_array>(), ..mem::zeroed() };
                let mut all = vec![blank; count];
                (0..count).for_each(|at| succeeds(isokern_arrays_at(arrays, at, &mut all[at])));
                all
            };
            succeeds(isokern_device_open(ptr::null(), c"cpu".as_ptr(), ptr::null(), &mut device));
            succeeds(isokern_pipeline_generate(name.as_ptr(), 200, 7, &mut input));
            let given = list(input);
            let (first, count) = (given.as_ptr(), given.len());
            succeeds(isokern_pipeline_run(
                device,
                name.as_ptr(),
                first,
                count,
                ptr::null(),
                &mut output,
            ));
            isokern_arrays_destroy(input);
            isokern_device_destroy(device);
            for array in list(output) {
                let shape = slice::from_raw_parts(array.shape, array.rank);
                let copy = with_type!(Type::new(array.r#type).unwrap(), |T| {
                    let len = array.bytes / size_of::<T>();
                    Array::new(shape, slice::from_raw_parts(array.data.cast::<T>(), len).to_vec())
                });
                found.insert(CStr::from_ptr(array.name).to_str().unwrap(), copy);
            }
            isokern_arrays_destroy(output);
        }
        let (device, input) = (Device::open("cpu").unwrap(), pipeline.generate(200, 7).unwrap());
        let expected = pipeline.run(&device, &input, &Options::default()).unwrap().arrays;
        let differences = found.differences(&expected);
        assert!(found.element_count() > 0 && differences.is_empty(), "{name:?}: {differences:?}");
    }
}
