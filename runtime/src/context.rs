use crate::event::QueueId;
use crate::host_stream::HostStream;
use crate::journal::Journal;
use crate::lazy::Lazy;
use crate::loaded::Loaded;
use crate::lock::lock;
use crate::pool::Pool;
use crate::profile::Recorder;
use crate::{Backend, DeviceInfo, Error, Event, Failure, KernelHandle, MemoryUse};
use crate::{Blocks, Process, Settings};
use std::any::{Any, TypeId};
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

/// An open backend, with the kernels that it has loaded and the memory that it holds.
pub struct Context {
    /// Fields drop in order, and it waits.
    pub(crate) host_stream: Option<Mutex<HostStream>>,
    pub(crate) spare_journals: Mutex<Vec<Journal>>,
    pub(crate) kernels: Arc<Kernels>,
    /// Those for which [`Self::list_once`] has been called.
    owners: Mutex<HashSet<TypeId>>,
    /// The latest work of each queue.
    pub(crate) queues: Mutex<HashMap<QueueId, Event>>,
    pub(crate) recorder: Option<Recorder>,
    pub(crate) pool: Pool,
    pub(crate) settings: Settings,
    pub(crate) backend: Arc<dyn Backend>,
    pub(crate) process: Process,
    /// The backend's, as the settings change it.
    info: DeviceInfo,
}

type Kernels = Mutex<HashMap<TypeId, Arc<KernelEntry>>>;

/// Each kernel has its own lock, so that one compilation holds up no other kernel.
pub(crate) struct KernelEntry {
    kernel: KernelHandle,
    /// For ordinary launches, and for *unusual* ones: too large for 32-bit indices, or with
    /// borrowed memory that is not aligned for vectors.
    loaded: [Lazy<Loaded>; 2],
}

/// Makes the entry points that a backend without a [`Target`](crate::Target) loads.
pub type NativeCode = fn() -> Box<dyn Any>;

impl Context {
    /// Takes over an open backend.
    pub fn new(backend: Box<dyn Backend>, settings: Settings) -> Arc<Self> {
        tracing::debug!(device = %backend.info(), "opened");
        Self::sharing(backend.into(), settings, Arc::default())
    }

    pub(crate) fn sharing(
        backend: Arc<dyn Backend>,
        settings: Settings,
        kernels: Arc<Kernels>,
    ) -> Arc<Self> {
        let pool = Pool::new(backend.info(), settings.memory_limit);
        let recorder = settings.profile.then(Recorder::new);
        let host_stream = backend.host_stream().map(|stream| Mutex::new(HostStream::new(stream)));
        let mut info = backend.info().clone();
        if backend.target().is_some() && settings.block_size.is_some_and(|threads| threads > 1) {
            info.blocks = Blocks::ManyThreads;
        }
        Arc::new(Self {
            info,
            host_stream,
            spare_journals: Mutex::default(),
            kernels,
            owners: Mutex::default(),
            queues: Mutex::default(),
            recorder,
            pool,
            settings,
            backend,
            process: Process::current(),
        })
    }

    /// The device's name and limits.
    pub fn info(&self) -> &DeviceInfo {
        &self.info
    }

    /// Whether kernels run as native code, on values that lie in memory as the host has them.
    pub fn is_native(&self) -> bool {
        self.backend.target().is_none()
    }

    /// Every kernel that has been launched here, in order of name.
    pub fn kernels(&self) -> Vec<KernelHandle> {
        if !self.process.is_current() {
            return Vec::new();
        }
        let mut kernels: Vec<_> = lock(&self.kernels).values().map(|slot| slot.kernel).collect();
        kernels.retain(|kernel| *kernel != crate::nans::kernel());
        kernels.sort_by_key(KernelHandle::name);
        kernels
    }

    /// Native code is loaded only by a launch, though a preload lists it.
    pub fn has_loaded(&self, kernel: &KernelHandle) -> bool {
        let slot = lock(&self.kernels).get(&kernel.id).cloned();
        slot.is_some_and(|slot| slot.loaded.iter().any(Lazy::is_made))
    }

    /// Succeeds if kernels can be had: from the bundle if there is one, or else from a compiler.
    pub fn require_code(&self) -> Result<(), Error> {
        match self.bundled() {
            Ok(Some(_)) => Ok(()),
            Ok(None) => (self.backend.require_compiler())
                .map_err(|failure| Error::of_backend(self.info().backend, failure)),
            Err(failure) => Err(self.error(failure)),
        }
    }

    /// Does now what the first launch of a kernel would.
    pub fn preload(&self, kernel: &KernelHandle) -> Result<(), Error> {
        self.require_process()?;
        if self.is_native() {
            self.slot(kernel);
            return Ok(());
        }
        let loaded = self.load(kernel, || Box::new(()), false).and_then(|loaded| match loaded {
            Loaded::Source(kernel) => kernel.general(self).map(drop),
            Loaded::Native(_) => Ok(()),
        });
        loaded.map_err(|failure| self.error(failure).in_kernel(kernel.name()))
    }

    /// Has [`kernels`](Self::kernels) list some more, unless that has been done for this `Owner`.
    pub fn list_once<Owner: 'static>(
        &self,
        kernels: fn() -> Vec<KernelHandle>,
    ) -> Result<(), Error> {
        self.require_process()?;
        let mut owners = lock(&self.owners);
        if owners.insert(TypeId::of::<Owner>()) {
            kernels().iter().for_each(|kernel| drop(self.slot(kernel)));
        }
        Ok(())
    }

    /// Frees the memory that is kept for reuse.
    pub fn trim(&self) {
        if self.process.is_current() {
            self.pool.trim();
        }
    }

    /// What the buffers take.
    pub fn memory_use(&self) -> MemoryUse {
        let none = MemoryUse { used: 0, spare: 0, peak: 0 };
        if self.process.is_current() { self.pool.memory_use() } else { none }
    }

    /// Runs `trial` on the same backend, but apart from this context's kernels, profile and memory.
    pub fn on_trial<R>(&self, trial: impl FnOnce(&Arc<Self>) -> R) -> R {
        let Settings { cache, fast_math, bundle, .. } = self.settings.clone();
        let settings = Settings { cache, fast_math, bundle, ..Settings::default() };
        trial(&Self::sharing(Arc::clone(&self.backend), settings, Arc::default()))
    }

    /// Waits for all that has been queued so far, and leaves its failures unreported.
    pub(crate) fn drain_queues(&self) {
        let latest: Vec<_> = lock(&self.queues).values().cloned().collect();
        latest.iter().for_each(|event| drop(event.outcome()));
    }

    /// Comes before anything that locks, waits or calls the backend.
    #[inline]
    pub(crate) fn require_process(&self) -> Result<(), Error> {
        if self.process.is_current() {
            return Ok(());
        }
        self.process.require().map_err(|failure| self.error(failure))
    }

    pub(crate) fn error(&self, failure: Failure) -> Error {
        Error::of_device(self.info(), failure)
    }

    /// Loads a kernel at its first use.
    pub(crate) fn load(
        &self,
        kernel: &KernelHandle,
        native: NativeCode,
        is_unusual: bool,
    ) -> Result<Loaded, Failure> {
        let slot = self.slot(kernel);
        slot.loaded[usize::from(is_unusual)].get(|| Loaded::new(self, kernel, native, is_unusual))
    }

    /// From now on, [`Self::kernels`] lists the kernel.
    fn slot(&self, kernel: &KernelHandle) -> Arc<KernelEntry> {
        let new_slot = || Arc::new(KernelEntry { kernel: *kernel, loaded: Default::default() });
        Arc::clone(lock(&self.kernels).entry(kernel.id).or_insert_with(new_slot))
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        if !self.process.is_current() {
            let pool = Pool::new(self.info(), None);
            let pool = std::mem::replace(&mut self.pool, pool);
            let shared = (Arc::clone(&self.kernels), Arc::clone(&self.backend));
            let journals = (self.host_stream.take(), std::mem::take(&mut self.spare_journals));
            std::mem::forget((journals, pool, shared));
        }
    }
}
