use crate::context::Context;
use crate::query;
use crate::status::{CallError, check};
use isokern_runtime::{DeviceClass, DeviceInfo, Failure};
use ocl::ffi::{self, cl_device_id, cl_int, cl_platform_id, cl_uint};
use std::ffi::c_void;
use std::ptr;
use std::sync::{Arc, Mutex, OnceLock};

const REMEDY: &str = "install your GPU's OpenCL driver, or PoCL (Debian: pocl-opencl-icd)";
/// Its number on the PCI bus.
const AMD: u32 = 0x1002;

/// A device that the loader reported.
pub(crate) struct Found {
    pub platform: cl_platform_id,
    pub platform_version: String,
    pub id: cl_device_id,
    pub info: DeviceInfo,
    pub max_block_size: usize,
    pub rounds_divide_and_sqrt: bool,
    is_amd_gpu: bool,
    /// Made at first use, and shared by everyone who opens the device.
    pub context: Mutex<Option<Arc<Context>>>,
}

// SAFETY: platform and device identifiers are valid on every thread for the life of the process.
unsafe impl Send for Found {}
// SAFETY: as above.
unsafe impl Sync for Found {}

impl Found {
    /// The faults of AMD's compiler are avoided by options and steps that OpenCL has no place for.
    pub fn require_sound_compiler(&self) -> Result<(), Failure> {
        if self.is_amd_gpu {
            let reason = "through OpenCL, the compiler for AMD's GPUs can give wrong values";
            return Err(Failure::unavailable(
                reason,
                "open `hip`, with the feature `hip` and ROCm",
            ));
        }
        Ok(())
    }
}

/// Asks once: some platforms report no devices to a thread that asks while another starts them up.
pub(crate) fn all() -> Result<&'static [Found], Failure> {
    static ALL: OnceLock<Result<Vec<Found>, Failure>> = OnceLock::new();
    ALL.get_or_init(discover).as_deref().map_err(Failure::clone)
}

fn discover() -> Result<Vec<Found>, Failure> {
    // SAFETY: `identifiers` passes a buffer of the stated length.
    let platforms = identifiers("clGetPlatformIDs", |length, buffer, count| unsafe {
        ffi::clGetPlatformIDs(length, buffer, count)
    })
    .map_err(|error| Failure::unavailable(Failure::from(error).to_string(), REMEDY))?;
    if platforms.is_empty() {
        return Err(Failure::unavailable("no OpenCL platform is installed", REMEDY));
    }

    let mut all = Vec::new();
    let mut reason = "no OpenCL platform has a device".to_owned();
    for platform in platforms {
        // One broken driver must not hide the devices of the others.
        if let Err(error) = add_devices(platform, &mut all) {
            reason = format!("no OpenCL platform has a usable device ({})", Failure::from(error));
        }
    }
    if all.is_empty() { Err(Failure::unavailable(reason, REMEDY)) } else { Ok(all) }
}

fn add_devices(platform: cl_platform_id, all: &mut Vec<Found>) -> Result<(), CallError> {
    // SAFETY: the platform came from the loader, and the buffer has the stated length.
    let ids = identifiers("clGetDeviceIDs", |length, buffer, count| unsafe {
        ffi::clGetDeviceIDs(platform, ffi::CL_DEVICE_TYPE_ALL, length, buffer, count)
    })?;
    for id in ids {
        all.push(describe(platform, id, all.len())?);
    }
    Ok(())
}

fn identifiers(
    call: &'static str,
    get: impl Fn(cl_uint, *mut *mut c_void, *mut cl_uint) -> cl_int,
) -> Result<Vec<*mut c_void>, CallError> {
    let mut count = 0;
    match get(0, ptr::null_mut(), &mut count) {
        ffi::CL_PLATFORM_NOT_FOUND_KHR | ffi::CL_DEVICE_NOT_FOUND => return Ok(Vec::new()),
        status => check(call, status)?,
    }
    let mut ids = vec![ptr::null_mut(); count as usize];
    if count > 0 {
        check(call, get(count, ids.as_mut_ptr(), ptr::null_mut()))?;
    }
    Ok(ids)
}

fn describe(platform: cl_platform_id, id: cl_device_id, index: usize) -> Result<Found, CallError> {
    const CALL: &str = "clGetDeviceInfo";
    let property = |name| {
        // SAFETY: the device came from the loader, and `query` passes a buffer of the stated size.
        move |size, buffer, needed| unsafe { ffi::clGetDeviceInfo(id, name, size, buffer, needed) }
    };
    let of_platform = |name| {
        // SAFETY: as above, for the platform.
        query::text("clGetPlatformInfo", |size, buffer, needed| unsafe {
            ffi::clGetPlatformInfo(platform, name, size, buffer, needed)
        })
    };
    let platform_name = of_platform(ffi::CL_PLATFORM_NAME)?;
    let wide = |name| query::number::<u64>(CALL, property(name));
    let size = |name| query::number::<usize>(CALL, property(name));

    let is_cpu = wide(ffi::CL_DEVICE_TYPE)? & ffi::CL_DEVICE_TYPE_CPU != 0;
    let class = if is_cpu { DeviceClass::Cpu } else { DeviceClass::Gpu };
    let name = query::text(CALL, property(ffi::CL_DEVICE_NAME))?;
    let driver = query::text(CALL, property(ffi::CL_DRIVER_VERSION))?;
    let mut info = DeviceInfo::new("opencl", index, name, class);
    info.architecture = if driver.starts_with(&platform_name) {
        driver
    } else {
        format!("{platform_name} {driver}")
    };
    info.memory = Some(wide(ffi::CL_DEVICE_GLOBAL_MEM_SIZE)?);
    info.max_shared_memory = wide(ffi::CL_DEVICE_LOCAL_MEM_SIZE)? as usize;
    info.max_argument_size = size(ffi::CL_DEVICE_MAX_PARAMETER_SIZE)?;
    if is_cpu {
        let cores: u32 = query::number(CALL, property(ffi::CL_DEVICE_MAX_COMPUTE_UNITS))?;
        info.blocks = isokern_runtime::Blocks::SingleThread { at_once: cores.max(1) as usize };
        info.block_stack = Some(crate::stack::of_new_thread());
    }
    info.has_f64 = wide(ffi::CL_DEVICE_DOUBLE_FP_CONFIG).is_ok_and(|abilities| abilities != 0);

    let float_abilities = wide(ffi::CL_DEVICE_SINGLE_FP_CONFIG)?;
    Ok(Found {
        platform,
        platform_version: of_platform(ffi::CL_PLATFORM_VERSION)?,
        id,
        info,
        max_block_size: size(ffi::CL_DEVICE_MAX_WORK_ITEM_SIZES)?,
        rounds_divide_and_sqrt: float_abilities & ffi::CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0,
        is_amd_gpu: !is_cpu
            && query::number::<u32>(CALL, property(ffi::CL_DEVICE_VENDOR_ID))? == AMD,
        context: Mutex::new(None),
    })
}
