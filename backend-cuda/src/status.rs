use cudarc::driver::DriverError;
use cudarc::driver::sys::CUresult;
use isokern_runtime::Failure;

/// Faults in a kernel, after which every call in the process returns the same status.
const STICKY: [CUresult; 9] = [
    CUresult::CUDA_ERROR_ILLEGAL_ADDRESS,
    CUresult::CUDA_ERROR_LAUNCH_TIMEOUT,
    CUresult::CUDA_ERROR_ASSERT,
    CUresult::CUDA_ERROR_HARDWARE_STACK_ERROR,
    CUresult::CUDA_ERROR_ILLEGAL_INSTRUCTION,
    CUresult::CUDA_ERROR_MISALIGNED_ADDRESS,
    CUresult::CUDA_ERROR_INVALID_ADDRESS_SPACE,
    CUresult::CUDA_ERROR_INVALID_PC,
    CUresult::CUDA_ERROR_LAUNCH_FAILED,
];

pub(crate) fn check(call: &'static str, status: CUresult) -> Result<(), Failure> {
    if status == CUresult::CUDA_SUCCESS {
        return Ok(());
    }
    let mut name = DriverError(status).error_name().map_or_else(
        |_| format!("status {}", status as u32),
        |name| name.to_string_lossy().into_owned(),
    );
    if STICKY.contains(&status) {
        name += " (a kernel faulted, and the device is lost until the process restarts)";
    }
    Err(Failure::vendor(call, name))
}
