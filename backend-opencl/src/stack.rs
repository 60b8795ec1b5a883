//! PoCL runs a block on a thread with the system's usual stack.

/// What Windows gives a thread.
const LEAST: usize = 1 << 20;

/// In bytes. It follows `ulimit -s`, but is only 2 MiB where that is unlimited.
#[cfg(unix)]
pub(crate) fn of_new_thread() -> usize {
    let (mut attributes, mut size) = (std::mem::MaybeUninit::uninit(), LEAST);
    // SAFETY: the attributes are read and destroyed only once they have been initialised.
    unsafe {
        if libc::pthread_attr_init(attributes.as_mut_ptr()) == 0 {
            libc::pthread_attr_getstacksize(attributes.as_ptr(), &raw mut size);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
        }
    }
    size
}

#[cfg(not(unix))]
pub(crate) fn of_new_thread() -> usize {
    LEAST
}
