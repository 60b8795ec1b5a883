use crate::status::check;
use cudarc::driver::sys::{self, CUdevice, CUdevice_attribute as Attribute, CUresult};
use isokern_runtime::{DeviceClass, DeviceInfo, Failure};
use std::ffi::CStr;
use std::sync::OnceLock;

/// The first CUDA whose driver and NVRTC have every call made here. `cudarc` panics on a missing one.
pub(crate) const OLDEST_VERSION: (i32, i32) = (11, 2);

/// Larger blocks of arguments need CUDA 12.1 and a recent device.
const MAX_ARGUMENT_SIZE: usize = 4096;

/// A device that the driver reported.
#[derive(Clone)]
pub(crate) struct Found {
    pub id: CUdevice,
    pub info: DeviceInfo,
    /// The 90 of `sm_90`.
    pub capability: i32,
}

/// Starts the driver once, and tells the newest CUDA version that it supports.
pub(crate) fn driver_version() -> Result<(i32, i32), Failure> {
    static VERSION: OnceLock<Result<(i32, i32), Failure>> = OnceLock::new();
    VERSION.get_or_init(start_driver).clone()
}

fn start_driver() -> Result<(i32, i32), Failure> {
    // SAFETY: loading NVIDIA's driver library has no preconditions.
    if !unsafe { sys::is_culib_present() } {
        let reason = "the NVIDIA driver (libcuda) was not found";
        return Err(Failure::unavailable(reason, "install it on a machine with an NVIDIA GPU"));
    }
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
    let mut packed = 0;
    // SAFETY: the pointer is to a local.
    check("cuDriverGetVersion", unsafe { sys::cuDriverGetVersion(&mut packed) })?;
    let (major, minor) = (packed / 1000, packed % 1000 / 10);
    if (major, minor) < OLDEST_VERSION {
        return Err(Failure::unavailable(
            format!("the NVIDIA driver supports only CUDA {major}.{minor}"),
            format!("update it to one for {}.{} or later", OLDEST_VERSION.0, OLDEST_VERSION.1),
        ));
    }
    Ok((major, minor))
}

fn no_device() -> Failure {
    Failure::unavailable(
        "the NVIDIA driver shows no device",
        "check nvidia-smi and CUDA_VISIBLE_DEVICES",
    )
}

/// The number of devices, which is at least 1.
pub(crate) fn count() -> Result<usize, Failure> {
    driver_version()?;
    let mut count = 0;
    // SAFETY: the driver is started, and the pointer is to a local.
    check("cuDeviceGetCount", unsafe { sys::cuDeviceGetCount(&mut count) })?;
    if count > 0 { Ok(count as usize) } else { Err(no_device()) }
}

/// Describes a device below [`count`], without making a context on it.
pub(crate) fn describe(index: usize) -> Result<Found, Failure> {
    let (mut id, mut name, mut memory) = (0, [0_u8; 256], 0);
    // SAFETY: the driver is started, and each pointer is to a local of the stated size.
    unsafe {
        check("cuDeviceGet", sys::cuDeviceGet(&mut id, index as i32))?;
        let room = name.len() as i32 - 1;
        check("cuDeviceGetName", sys::cuDeviceGetName(name.as_mut_ptr().cast(), room, id))?;
        check("cuDeviceTotalMem", sys::cuDeviceTotalMem_v2(&mut memory, id))?;
    }
    let attribute = |attribute| {
        let mut value = 0;
        // SAFETY: the device exists, and the pointer is to a local.
        let status = unsafe { sys::cuDeviceGetAttribute(&mut value, attribute, id) };
        check("cuDeviceGetAttribute", status).map(|()| value)
    };
    let capability = 10 * attribute(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?
        + attribute(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;

    let name = CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy();
    let mut info = DeviceInfo::new("cuda", index, name.into_owned(), DeviceClass::Gpu);
    info.architecture = format!("sm_{capability}");
    info.memory = Some(memory as u64);
    // Not the larger opt-in limit, which only dynamic shared memory can use.
    info.max_shared_memory =
        attribute(Attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)? as usize;
    info.max_argument_size = MAX_ARGUMENT_SIZE;
    info.warp_width = attribute(Attribute::CU_DEVICE_ATTRIBUTE_WARP_SIZE)? as u32;
    Ok(Found { id, info, capability })
}
