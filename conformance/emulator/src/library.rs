use crate::compiler::{self, cannot_write};
use crate::protocol::Exports;
use isokern_runtime::{Failure, Source, Target};
use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

/// A compiled kernel, in this process.
pub(crate) struct Library {
    /// Shared memory and the thread's indices are static variables, so one launch runs at a time.
    exports: Mutex<Exports>,
    pub shared_size: usize,
    _library: libloading::Library,
}

// SAFETY: the pointers among the exports are to the library's own statics, behind the lock.
unsafe impl Send for Library {}
// SAFETY: as above.
unsafe impl Sync for Library {}

impl Library {
    /// Compiles each source once in a process: warp width and order are not compiled in.
    pub fn get(source: Source<'_>, target: Target) -> Result<Arc<Self>, Failure> {
        type Key = (Target, bool, String, String);
        type Compiled = Arc<Mutex<Option<Arc<Library>>>>;
        static ALL: LazyLock<Mutex<HashMap<Key, Compiled>>> = LazyLock::new(Mutex::default);

        let key = (target, source.fast_math, source.entry.to_owned(), source.text.to_owned());
        let slot = Arc::clone(lock(&ALL).entry(key).or_default());
        Ok(Arc::clone(match &mut *lock(&slot) {
            Some(library) => library,
            empty => empty.insert(Arc::new(Self::build(source, target)?)),
        }))
    }

    fn build(source: Source<'_>, target: Target) -> Result<Self, Failure> {
        let folder = tempfile::tempdir().map_err(cannot_write)?;
        let path = folder.path().join("kernel.so");
        compiler::compile(source, target, &path)?;
        let unloadable = |error: libloading::Error| Failure::vendor("dlopen", error.to_string());
        // SAFETY: loading the shim runs nothing, and this is the type that it gives the function.
        let (exports, library) = unsafe {
            let library = libloading::Library::new(&path).map_err(unloadable)?;
            let exports = library.get::<unsafe extern "C" fn() -> Exports>(b"emulator_exports");
            (exports.map_err(unloadable)?(), library)
        };
        let shared_size = exports.shared_end.addr() - exports.shared_start.addr();
        Ok(Self { exports: Mutex::new(exports), shared_size, _library: library })
    }

    pub fn enter(&self) -> MutexGuard<'_, Exports> {
        lock(&self.exports)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
