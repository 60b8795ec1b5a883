use crate::event::QueueId;
use crate::lazy::Lazy;
use crate::loaded::Loaded;
use crate::pool::Pool;
use crate::profile::Recorder;
use crate::{Backend, DeviceInfo, Error, Event, Failure, KernelHandle, MemoryUse, Settings};
use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// An open backend, with the kernels that it has loaded and the memory that it holds.
pub struct Context {
    kernels: Mutex<HashMap<TypeId, Arc<Slot>>>,
    /// The latest work of each queue.
    pub(crate) queues: Mutex<HashMap<QueueId, Event>>,
    pub(crate) recorder: Option<Recorder>,
    pub(crate) pool: Pool,
    pub(crate) settings: Settings,
    pub(crate) backend: Arc<dyn Backend>,
}

/// Each kernel has its own lock, so that one compilation holds up no other kernel.
struct Slot {
    kernel: KernelHandle,
    /// For ordinary launches, and for those too large for 32-bit indices.
    loaded: [Lazy<Loaded>; 2],
}

/// Makes the entry points that a backend without a [`Target`](crate::Target) loads.
pub type NativeCode = fn() -> Box<dyn Any>;

impl Context {
    /// Takes over an open backend.
    pub fn new(backend: Box<dyn Backend>, settings: Settings) -> Arc<Self> {
        tracing::debug!(device = %backend.info(), "opened");
        Self::sharing(backend.into(), settings)
    }

    fn sharing(backend: Arc<dyn Backend>, settings: Settings) -> Arc<Self> {
        let pool = Pool::new(backend.info(), settings.memory_limit);
        let recorder = settings.profile.then(Recorder::new);
        let (kernels, queues) = Default::default();
        Arc::new(Self { kernels, queues, recorder, pool, settings, backend })
    }

    /// The device's name and limits.
    pub fn info(&self) -> &DeviceInfo {
        self.backend.info()
    }

    /// Whether kernels run as native code, on values that lie in memory as the host has them.
    pub fn is_native(&self) -> bool {
        self.backend.target().is_none()
    }

    /// Every kernel that has been launched here, in order of name.
    pub fn kernels(&self) -> Vec<KernelHandle> {
        let mut kernels: Vec<_> = lock(&self.kernels).values().map(|slot| slot.kernel).collect();
        kernels.sort_by_key(KernelHandle::name);
        kernels
    }

    /// Frees the memory that is kept for reuse.
    pub fn trim(&self) {
        self.pool.trim();
    }

    /// What the buffers take.
    pub fn memory_use(&self) -> MemoryUse {
        self.pool.memory_use()
    }

    /// Runs `trial` on the same backend, but apart from this context's kernels, profile and memory.
    pub fn on_trial<R>(&self, trial: impl FnOnce(&Arc<Self>) -> R) -> R {
        let Settings { cache, fast_math, .. } = self.settings.clone();
        let settings = Settings { cache, fast_math, ..Settings::default() };
        trial(&Self::sharing(Arc::clone(&self.backend), settings))
    }

    /// Waits for all that has been queued so far, and leaves its failures unreported.
    pub(crate) fn drain_queues(&self) {
        let latest: Vec<_> = lock(&self.queues).values().cloned().collect();
        latest.iter().for_each(|event| drop(event.outcome()));
    }

    pub(crate) fn error(&self, failure: Failure) -> Error {
        Error::of_device(self.info(), failure)
    }

    /// Loads a kernel at its first use.
    pub(crate) fn load(
        &self,
        kernel: &KernelHandle,
        native: NativeCode,
        is_large: bool,
    ) -> Result<Loaded, Failure> {
        let new_slot = || Arc::new(Slot { kernel: *kernel, loaded: Default::default() });
        let slot = Arc::clone(lock(&self.kernels).entry(kernel.id).or_insert_with(new_slot));
        slot.loaded[usize::from(is_large)].get(|| Loaded::new(self, kernel, native, is_large))
    }
}

/// Nothing that is guarded here can be left half changed by a panic.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
