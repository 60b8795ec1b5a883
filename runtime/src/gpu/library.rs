//! Vendors' libraries, which stay loaded for the rest of the process.

use libloading::Library;
use libloading::os::unix;
use std::path::Path;

/// The variable with the folders that the loader searches first.
pub const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";

/// Loads a library, by its path or through the loader's search.
pub fn load(path: &Path) -> Result<&'static Library, libloading::Error> {
    // SAFETY: loading a library of NVIDIA's or AMD's has no preconditions.
    unsafe { Library::new(path) }.map(|library| &*Box::leak(Box::new(library)))
}

/// The library of that name, if the process has already loaded it.
pub fn find_loaded(name: &str) -> Option<&'static Library> {
    // SAFETY: this runs no initialiser, since it loads nothing.
    let library = unsafe { unix::Library::open(Some(name), libc::RTLD_NOLOAD | libc::RTLD_LAZY) };
    library.ok().map(|library| &*Box::leak(Box::new(library.into())))
}

/// Looks a function up.
///
/// # Safety
/// `F` is its type.
pub unsafe fn function<F: Copy>(
    library: &'static Library,
    name: &str,
) -> Result<F, libloading::Error> {
    // SAFETY: that is the type, and the library is never unloaded.
    unsafe { library.get::<F>(name.as_bytes()) }.map(|symbol| *symbol)
}
