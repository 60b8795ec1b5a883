//! One step of compilation, by the [code object manager](crate::comgr).

use crate::comgr::{self, CodeObjectManager};
use isokern_runtime::Failure;
use std::ffi::{CString, c_int};
use std::ptr;

const LOG: c_int = 5;
const BITCODE: c_int = 6;
const RELOCATABLE: c_int = 7;
const EXECUTABLE: c_int = 8;

#[derive(Clone, Copy)]
pub(crate) enum Action {
    /// From LLVM's bitcode, or its text, to an object.
    Generate,
    /// From an object to a code object.
    Link,
}

/// Something of the library's, with the function that frees it.
struct Owned(u64, unsafe extern "C" fn(u64) -> c_int);

impl Owned {
    fn new(
        free: unsafe extern "C" fn(u64) -> c_int,
        create: impl FnOnce(*mut u64) -> c_int,
    ) -> Result<Self, Failure> {
        let mut handle = 0;
        check(create(&mut handle)).map(|()| Self(handle, free))
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: the handle was made, and nothing else frees it.
        unsafe { self.1(self.0) };
    }
}

fn check(status: c_int) -> Result<(), Failure> {
    if status == 0 { Ok(()) } else { Err(Failure::vendor("comgr", format!("status {status}"))) }
}

pub(crate) fn perform(
    action: Action,
    input: &[u8],
    target_id: &str,
    options: &[&str],
) -> Result<Vec<u8>, Failure> {
    // Version 3 dropped two actions, and numbered the later ones anew.
    let dropped = if comgr::version()?.0 >= 3 { 2 } else { 0 };
    let (action, from, name, to) = match action {
        Action::Generate => (6 - dropped, BITCODE, c"kernel.bc", RELOCATABLE),
        Action::Link => (9 - dropped, RELOCATABLE, c"kernel.o", EXECUTABLE),
    };
    let (it, isa) = (CodeObjectManager::get()?, comgr::isa(target_id));
    let options = Vec::from_iter(options.iter().map(|&it| CString::new(it).unwrap_or_default()));
    let list = Vec::from_iter(options.iter().map(|option| option.as_ptr()));
    // SAFETY: each handle is alive and is freed by the function for its kind. Strings end in NUL,
    // lengths are those of their lists, and the library copies all that it is given.
    unsafe {
        let set =
            || Owned::new(it.amd_comgr_destroy_data_set, |h| (it.amd_comgr_create_data_set)(h));
        let (inputs, outputs) = (set()?, set()?);
        let data = Owned::new(it.amd_comgr_release_data, |h| (it.amd_comgr_create_data)(from, h))?;
        check((it.amd_comgr_set_data)(data.0, input.len(), input.as_ptr()))?;
        check((it.amd_comgr_set_data_name)(data.0, name.as_ptr()))?;
        check((it.amd_comgr_data_set_add)(inputs.0, data.0))?;

        let create = it.amd_comgr_create_action_info;
        let info = Owned::new(it.amd_comgr_destroy_action_info, |h| create(h))?;
        check((it.amd_comgr_action_info_set_isa_name)(info.0, isa.as_ptr()))?;
        check((it.amd_comgr_action_info_set_option_list)(info.0, list.as_ptr(), list.len()))?;
        check((it.amd_comgr_action_info_set_logging)(info.0, true))?;
        match (it.amd_comgr_do_action)(action, info.0, inputs.0, outputs.0) {
            0 => first(it, &outputs, to),
            _ => Err(Failure::compile(String::from_utf8_lossy(&first(it, &outputs, LOG)?))),
        }
    }
}

/// The bytes of the first of a kind in a set.
fn first(it: &CodeObjectManager, set: &Owned, kind: c_int) -> Result<Vec<u8>, Failure> {
    // SAFETY: the set is alive, and the buffer has the size just reported.
    unsafe {
        let find = |handle| (it.amd_comgr_action_data_get_data)(set.0, kind, 0, handle);
        let (data, mut size) = (Owned::new(it.amd_comgr_release_data, find)?, 0);
        check((it.amd_comgr_get_data)(data.0, &mut size, ptr::null_mut()))?;
        let mut bytes = vec![0; size];
        check((it.amd_comgr_get_data)(data.0, &mut size, bytes.as_mut_ptr()))?;
        Ok(bytes)
    }
}
