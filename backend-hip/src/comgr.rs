//! The code object manager, which lies beneath hiprtc.

use crate::library::functions;
use isokern_runtime::Failure;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ops::Range;
use std::ptr;
use std::sync::{Mutex, PoisonError};

type Read = unsafe extern "C" fn(u64, *mut u8, u64, *mut c_void) -> u64;
type Print = unsafe extern "C" fn(*const c_char, *mut c_void);
type Annotate = unsafe extern "C" fn(u64, *mut c_void);

functions! {
    struct CodeObjectManager in "libamd_comgr" ["3", "2"] {
        fn amd_comgr_get_version(major: *mut usize, minor: *mut usize) -> ();
        fn amd_comgr_get_isa_metadata(isa: *const c_char, metadata: *mut u64) -> c_int;
        fn amd_comgr_destroy_metadata(metadata: u64) -> c_int;
        fn amd_comgr_create_disassembly_info(
            isa: *const c_char, read: Read, print: Print, annotate: Annotate, info: *mut u64
        ) -> c_int;
        fn amd_comgr_disassemble_instruction(
            info: u64, address: u64, state: *mut c_void, size: *mut u64
        ) -> c_int;
        fn amd_comgr_destroy_disassembly_info(info: u64) -> c_int;

        fn amd_comgr_create_data(kind: c_int, data: *mut u64) -> c_int;
        fn amd_comgr_set_data(data: u64, size: usize, bytes: *const u8) -> c_int;
        fn amd_comgr_set_data_name(data: u64, name: *const c_char) -> c_int;
        fn amd_comgr_get_data(data: u64, size: *mut usize, bytes: *mut u8) -> c_int;
        fn amd_comgr_release_data(data: u64) -> c_int;
        fn amd_comgr_create_data_set(set: *mut u64) -> c_int;
        fn amd_comgr_data_set_add(set: u64, data: u64) -> c_int;
        fn amd_comgr_action_data_get_data(
            set: u64, kind: c_int, index: usize, data: *mut u64
        ) -> c_int;
        fn amd_comgr_destroy_data_set(set: u64) -> c_int;
        fn amd_comgr_create_action_info(info: *mut u64) -> c_int;
        fn amd_comgr_action_info_set_isa_name(info: u64, isa: *const c_char) -> c_int;
        fn amd_comgr_action_info_set_option_list(
            info: u64, options: *const *const c_char, count: usize
        ) -> c_int;
        fn amd_comgr_action_info_set_logging(info: u64, is_on: bool) -> c_int;
        fn amd_comgr_do_action(action: c_int, info: u64, inputs: u64, outputs: u64) -> c_int;
        fn amd_comgr_destroy_action_info(info: u64) -> c_int;
    }
}

/// Unlike hiprtc's own version, it differs between releases of ROCm.
pub(crate) fn version() -> Result<(usize, usize), Failure> {
    let (mut major, mut minor) = (0, 0);
    // SAFETY: the pointers are to locals.
    unsafe { (CodeObjectManager::get()?.amd_comgr_get_version)(&mut major, &mut minor) };
    Ok((major, minor))
}

pub(crate) fn isa(target_id: &str) -> CString {
    CString::new(format!("amdgcn-amd-amdhsa--{target_id}")).unwrap_or_default()
}

/// Whether the compiler knows a target such as `gfx90a` or `gfx90a:xnack-`.
///
/// hiprtc crashes on one that it does not know, so this library is asked first.
pub(crate) fn is_known(target_id: &str) -> Result<bool, Failure> {
    let (manager, mut metadata) = (CodeObjectManager::get()?, 0);
    // SAFETY: the name ends in NUL, and metadata that was made is destroyed once.
    unsafe {
        let known =
            (manager.amd_comgr_get_isa_metadata)(isa(target_id).as_ptr(), &mut metadata) == 0;
        if known {
            (manager.amd_comgr_destroy_metadata)(metadata);
        }
        Ok(known)
    }
}

struct Listing<'a> {
    code: &'a [u8],
    text: String,
}

unsafe extern "C" fn read(from: u64, to: *mut u8, size: u64, listing: *mut c_void) -> u64 {
    // SAFETY: `disassemble` passes its listing.
    let code = unsafe { (*listing.cast::<Listing<'_>>()).code };
    let rest = code.get(from as usize..).unwrap_or_default();
    let len = rest.len().min(size as usize);
    // SAFETY: the library's buffer has room for `size` bytes.
    unsafe { ptr::copy_nonoverlapping(rest.as_ptr(), to, len) };
    len as u64
}

unsafe extern "C" fn print(text: *const c_char, listing: *mut c_void) {
    // SAFETY: the text ends in NUL, and `disassemble` passes its listing.
    unsafe {
        let text = CStr::from_ptr(text).to_string_lossy();
        text.trim().clone_into(&mut (*listing.cast::<Listing<'_>>()).text);
    }
}

unsafe extern "C" fn annotate(_: u64, _: *mut c_void) {}

/// The place and the text of each instruction. A word that is none has no text.
pub fn disassemble(code: &[u8], target_id: &str) -> Result<Vec<(Range<usize>, String)>, Failure> {
    // The library sets LLVM's targets up without a lock.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    let (manager, isa, mut info) = (CodeObjectManager::get()?, isa(target_id), 0);
    let create = manager.amd_comgr_create_disassembly_info;
    // SAFETY: the name ends in NUL, and the pointer is to a local.
    if unsafe { create(isa.as_ptr(), read, print, annotate, &mut info) } != 0 {
        return Err(Failure::compile(format!("ROCm has no disassembler for {target_id}")));
    }
    let (mut all, mut start) = (Vec::new(), 0);
    while start < code.len() {
        let (mut listing, mut size) = (Listing { code, text: String::new() }, 0);
        let state = ptr::from_mut(&mut listing).cast();
        // SAFETY: the callbacks take a listing, which outlives the call.
        unsafe {
            (manager.amd_comgr_disassemble_instruction)(info, start as u64, state, &mut size)
        };
        let end = start + (size as usize).max(4);
        all.push((start..end, listing.text));
        start = end;
    }
    // SAFETY: it was made above, and is not used again.
    unsafe { (manager.amd_comgr_destroy_disassembly_info)(info) };
    Ok(all)
}
