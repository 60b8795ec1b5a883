use crate::runtime::{NO_DEVICE, Properties, Runtime};
use isokern_runtime::{DeviceClass, DeviceInfo, Failure};
use std::ffi::CStr;
use std::mem;

/// HIP reports no limit, and documents CUDA's.
const MAX_ARGUMENT_SIZE: usize = 4096;

/// A device that the runtime reported.
#[derive(Clone)]
pub(crate) struct Found {
    pub info: DeviceInfo,
    /// The architecture with the features that code must agree with: `gfx90a:sramecc+:xnack-`.
    pub target_id: String,
}

/// The number of devices, which is at least 1.
pub(crate) fn count() -> Result<usize, Failure> {
    const REMEDY: &str = "on a machine with an AMD GPU, check rocminfo, HIP_VISIBLE_DEVICES \
                          and your access to /dev/kfd";
    let hip = Runtime::get()?;
    let mut count = 0;
    // SAFETY: the pointer is to a local.
    let status = unsafe { (hip.hipGetDeviceCount)(&mut count) };
    match hip.check("hipGetDeviceCount", status) {
        Ok(()) if count > 0 => Ok(count as usize),
        Err(failure) if status != NO_DEVICE => {
            Err(Failure::unavailable(failure.to_string(), REMEDY))
        }
        _ => Err(Failure::unavailable("the HIP runtime shows no device", REMEDY)),
    }
}

/// Describes a device below [`count`].
pub(crate) fn describe(index: usize) -> Result<Found, Failure> {
    let hip = Runtime::get()?;
    // SAFETY: every field is an integer or an array of them.
    let mut properties: Properties = unsafe { mem::zeroed() };
    // SAFETY: the pointer is to a local with the layout that this function's name fixes.
    let status = unsafe { (hip.hipGetDevicePropertiesR0600)(&mut properties, index as i32) };
    hip.check("hipGetDeviceProperties", status)?;

    let text = |bytes| CStr::from_bytes_until_nul(bytes).unwrap_or_default().to_string_lossy();
    let (name, target_id) = (text(&properties.name), text(&properties.target_id));
    let mut info = DeviceInfo::new("hip", index, name.into_owned(), DeviceClass::Gpu);
    info.architecture = target_id.split(':').next().unwrap_or_default().to_owned();
    info.memory = Some(properties.total_global_memory as u64);
    info.max_shared_memory = properties.shared_memory_per_block;
    info.max_argument_size = MAX_ARGUMENT_SIZE;
    info.warp_width = properties.warp_size as u32;
    Ok(Found { info, target_id: target_id.into_owned() })
}
