use isokern_runtime::Failure;
use ocl::core::Status;
use ocl::ffi::{self, cl_int};

/// A failed call, before it is known whether an allocation is to blame.
#[derive(Clone, Copy)]
pub(crate) struct CallError {
    call: &'static str,
    pub status: cl_int,
}

pub(crate) fn check(call: &'static str, status: cl_int) -> Result<(), CallError> {
    if status == ffi::CL_SUCCESS { Ok(()) } else { Err(CallError { call, status }) }
}

impl CallError {
    pub fn while_allocating(self, bytes: usize) -> Failure {
        match self.status {
            ffi::CL_INVALID_BUFFER_SIZE
            | ffi::CL_MEM_OBJECT_ALLOCATION_FAILURE
            | ffi::CL_OUT_OF_RESOURCES
            | ffi::CL_OUT_OF_HOST_MEMORY => Failure::out_of_memory(bytes),
            _ => self.into(),
        }
    }
}

impl From<CallError> for Failure {
    fn from(CallError { call, status }: CallError) -> Self {
        let known: Option<Status> = num_traits::FromPrimitive::from_i32(status);
        let name = known.map_or_else(|| format!("status {status}"), |name| format!("{name:?}"));
        Failure::vendor(call, name)
    }
}
