use crate::compiler_version;
use crate::library::functions;
use isokern_runtime::Failure;
use std::ffi::{CString, c_char, c_int};

functions! {
    struct CodeObjectManager in "libamd_comgr" [3, 2] {
        fn amd_comgr_get_isa_metadata(isa: *const c_char, metadata: *mut u64) -> c_int;
        fn amd_comgr_destroy_metadata(metadata: u64) -> c_int;
    }
}

/// Succeeds if there is a compiler, and it knows the target.
pub(crate) fn require(target_id: &str) -> Result<(), Failure> {
    let compiler = compiler_version()?;
    if is_known(target_id)? {
        return Ok(());
    }
    let reason = format!("{compiler} does not compile for {}", target_id.escape_debug());
    Err(Failure::unavailable(reason, "install a ROCm that supports this GPU"))
}

/// Whether the compiler knows a target such as `gfx90a` or `gfx90a:xnack-`.
///
/// hiprtc crashes on one that it does not know, so the library beneath it is asked first.
pub(crate) fn is_known(target_id: &str) -> Result<bool, Failure> {
    let manager = CodeObjectManager::get()?;
    let Ok(isa) = CString::new(format!("amdgcn-amd-amdhsa--{target_id}")) else {
        return Ok(false);
    };
    let mut metadata = 0;
    // SAFETY: the name ends in NUL, and metadata that was made is destroyed once.
    unsafe {
        let known = (manager.amd_comgr_get_isa_metadata)(isa.as_ptr(), &mut metadata) == 0;
        if known {
            (manager.amd_comgr_destroy_metadata)(metadata);
        }
        Ok(known)
    }
}
