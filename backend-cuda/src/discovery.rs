use crate::ForDevice;
use crate::driver::{call, check};
use cudarc::driver::sys::{self, CUdevice, CUdevice_attribute as Attribute, CUresult};
use isokern_runtime::gpu::{self, output};
use isokern_runtime::{DeviceInfo, Failure};
use libloading::Library;
use std::ffi::CStr;
use std::sync::OnceLock;

/// The first CUDA whose driver and NVRTC have every call made here. `cudarc` panics on a missing one.
pub(crate) const OLDEST_VERSION: (i32, i32) = (11, 2);

/// The driver, once it has been started.
#[derive(Clone, Copy)]
pub(crate) struct Started {
    pub library: &'static Library,
    /// The newest CUDA that it supports.
    major_version: i32,
}

pub(crate) fn started() -> Result<Started, Failure> {
    static STARTED: OnceLock<Result<Started, Failure>> = OnceLock::new();
    STARTED.get_or_init(start).clone()
}

fn start() -> Result<Started, Failure> {
    // `cudarc` tries them in this order, and panics if there is none.
    let found = ["libcuda.so", "libcuda.so.1"].iter().find_map(|it| gpu::load(it.as_ref()).ok());
    let Some(library) = found else {
        let reason = "the NVIDIA driver (libcuda) was not found";
        return Err(Failure::unavailable(reason, "install it on a machine with an NVIDIA GPU"));
    };
    // SAFETY: the library is present, and the flags must be zero.
    match unsafe { sys::cuInit(0) } {
        CUresult::CUDA_ERROR_NO_DEVICE => return Err(no_device()),
        CUresult::CUDA_ERROR_STUB_LIBRARY => {
            let reason = "the libcuda that was found is the toolkit's stub";
            return Err(Failure::unavailable(reason, "take its folder off LD_LIBRARY_PATH"));
        }
        status => check("cuInit", status).map_err(|failure| {
            Failure::unavailable(failure.to_string(), "check the driver with nvidia-smi")
        })?,
    }
    let packed = output(|version| call!(cuDriverGetVersion(version)))?;
    let (major, minor) = (packed / 1000, packed % 1000 / 10);
    if (major, minor) < OLDEST_VERSION {
        return Err(Failure::unavailable(
            format!("the NVIDIA driver supports only CUDA {major}.{minor}"),
            format!("update it to one for {}.{} or later", OLDEST_VERSION.0, OLDEST_VERSION.1),
        ));
    }
    Ok(Started { library, major_version: major })
}

fn no_device() -> Failure {
    Failure::unavailable(
        "the NVIDIA driver shows no device",
        "check nvidia-smi and CUDA_VISIBLE_DEVICES",
    )
}

/// The number of devices, which is at least 1.
pub(crate) fn count() -> Result<usize, Failure> {
    started()?;
    let count = output(|count| call!(cuDeviceGetCount(count)))?;
    if count > 0 { Ok(count as usize) } else { Err(no_device()) }
}

/// The device at an index below [`count`].
pub(crate) fn device(index: usize) -> Result<CUdevice, Failure> {
    output(|device| call!(cuDeviceGet(device, index as i32)))
}

pub(crate) fn attribute(device: CUdevice, attribute: Attribute) -> Result<i32, Failure> {
    output(|value| call!(cuDeviceGetAttribute(value, attribute, device)))
}

/// Describes a device below [`count`], without making a context on it.
pub(crate) fn describe(index: usize) -> Result<(DeviceInfo, ForDevice), Failure> {
    let (device, mut name) = (device(index)?, [0_u8; 256]);
    call!(cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as i32 - 1, device))?;
    let attribute = |name| attribute(device, name);
    let capability = 10 * attribute(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?
        + attribute(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;

    let name = CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy();
    let mut info = DeviceInfo::of_gpu("cuda", index, name.into_owned());
    info.architecture = format!("sm_{capability}");
    info.memory = Some(output(|bytes| call!(cuDeviceTotalMem_v2(bytes, device)))? as u64);
    // Not the larger opt-in limit, which only dynamic shared memory can use.
    info.max_shared_memory =
        attribute(Attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)? as usize;
    info.warp_width = attribute(Attribute::CU_DEVICE_ATTRIBUTE_WARP_SIZE)? as u32;
    Ok((info, ForDevice { capability, driver: started()?.major_version, wants_ptx: false }))
}
