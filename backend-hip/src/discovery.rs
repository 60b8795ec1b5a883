use crate::ForDevice;
use crate::runtime::{NO_DEVICE, Properties, Runtime, call};
use isokern_runtime::gpu::output;
use isokern_runtime::{DeviceInfo, Failure};
use std::ffi::CStr;
use std::mem;

/// The number of devices, which is at least 1.
pub(crate) fn count() -> Result<usize, Failure> {
    const REMEDY: &str = "on a machine with an AMD GPU, check rocminfo, HIP_VISIBLE_DEVICES \
                          and your access to /dev/kfd";
    Runtime::get()?;
    match output(|count| call!(hipGetDeviceCount(count), NO_DEVICE => Ok(()))) {
        Ok(count @ 1..) => Ok(count as usize),
        Ok(_) => Err(Failure::unavailable("the HIP runtime shows no device", REMEDY)),
        Err(failure) => Err(Failure::unavailable(failure.to_string(), REMEDY)),
    }
}

/// Describes a device below [`count`].
pub(crate) fn describe(index: usize) -> Result<(DeviceInfo, ForDevice), Failure> {
    // SAFETY: every field is an integer or an array of them.
    let mut properties: Properties = unsafe { mem::zeroed() };
    call!(hipGetDevicePropertiesR0600(&mut properties, index as i32))?;

    let text = |bytes| CStr::from_bytes_until_nul(bytes).unwrap_or_default().to_string_lossy();
    let compiler = ForDevice {
        target_id: text(&properties.target_id).into_owned(),
        runtime_version: Some(output(|version| call!(hipRuntimeGetVersion(version)))?),
    };
    let mut info = DeviceInfo::of_gpu("hip", index, text(&properties.name).into_owned());
    info.architecture = compiler.processor().to_owned();
    info.memory = Some(properties.total_global_memory as u64);
    info.max_shared_memory = properties.shared_memory_per_block;
    info.warp_width = properties.warp_size as u32;
    Ok((info, compiler))
}
