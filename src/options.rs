use crate::{Bundle, Failure};
use isokern_runtime::{InstructionSet, Schedule, Settings};
use std::env;
use std::num::NonZero;
use std::path::PathBuf;

/// How [`Device::open_with`](crate::Device::open_with) sets a device up. No result depends on it.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct DeviceOptions {
    pub(crate) settings: Settings,
    pub(crate) threads: usize,
    pub(crate) instruction_set: Option<InstructionSet>,
    pub(crate) schedule: Schedule,
    pub(crate) skip_self_test: bool,
    pub(crate) turn: usize,
    audit: Option<u64>,
}

impl DeviceOptions {
    /// What [`Device::open`](crate::Device::open) uses.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many threads the CPU backend runs a kernel on, the launching one included. The default,
    /// 0, means one for each processor that the process may use.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Which device a name without an index opens: this one, modulo their number. The processes of
    /// one machine share out its GPUs if each passes its own rank there.
    pub fn turn(mut self, turn: usize) -> Self {
        self.turn = turn;
        self
    }

    /// The most bytes that the device's buffers may take, freed ones that are kept included.
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.settings.memory_limit = Some(bytes);
        self
    }

    /// Whether to record launches, copies and compilations for
    /// [`Device::profile`](crate::Device::profile).
    pub fn profile(mut self, on: bool) -> Self {
        self.settings.profile = on;
        self
    }

    /// Runs the first launch of each kernel again on the CPU, and then one in `every`. A launch that
    /// gives other bits there fails with [`Failure::Audit`]. 0 audits none.
    ///
    /// The default is `$ISOKERN_AUDIT`, or else 0. The CPU backend ignores it.
    pub fn audit(mut self, every: u64) -> Self {
        self.audit = Some(every);
        self
    }

    pub(crate) fn audit_interval(&self) -> Result<Option<NonZero<u64>>, Failure> {
        let variable = || env::var_os("ISOKERN_AUDIT").filter(|it| !it.is_empty());
        let every = match self.audit.ok_or_else(variable) {
            Ok(every) => every,
            Err(None) => 0,
            Err(Some(text)) => {
                text.to_str().and_then(|it| it.trim().parse().ok()).ok_or_else(|| {
                    Failure::input(format!(
                        "ISOKERN_AUDIT is {text:?}, but must be a count of launches"
                    ))
                })?
            }
        };
        Ok(NonZero::new(every))
    }

    /// Where compiled kernels are kept, or `None` to keep none.
    ///
    /// The default is `$ISOKERN_CACHE_DIR`, where an empty value means `None`, or else
    /// `isokern/kernels` in the user's cache folder. Whoever can write there can run code in this
    /// process.
    pub fn cache_folder(mut self, folder: Option<PathBuf>) -> Self {
        self.settings.cache.folder = folder;
        self
    }

    /// The most bytes that the cache folder's kernels may take. The default is 256 MiB.
    pub fn cache_limit(mut self, bytes: u64) -> Self {
        self.settings.cache.limit = bytes;
        self
    }

    /// Takes every kernel from a bundle. No compiler is then needed or called, and the cache is
    /// not touched. The CPU backend ignores it.
    pub fn bundle(mut self, bundle: Bundle) -> Self {
        self.settings.bundle = Some(bundle.0);
        self
    }
}

/// What conformance varies. These may change in any release.
#[doc(hidden)]
impl DeviceOptions {
    /// For the CPU backend, in place of the newest that the processor has.
    pub fn instruction_set(mut self, instruction_set: InstructionSet) -> Self {
        self.instruction_set = Some(instruction_set);
        self
    }

    /// For the CPU backend and the simulators.
    pub fn schedule(mut self, schedule: Schedule) -> Self {
        self.schedule = schedule;
        self
    }

    /// For the other backends, in place of each kernel's own.
    pub fn block_size(mut self, threads: u32) -> Self {
        self.settings.block_size = Some(threads);
        self
    }

    /// Makes the other backends split a launch into runs of at most this many threads.
    pub fn max_threads(mut self, threads: u64) -> Self {
        self.settings.max_threads = Some(threads);
        self
    }

    /// For the other backends: 32-bit indices wherever a launch allows, or 64-bit ones always.
    pub fn narrow_indices(mut self, on: bool) -> Self {
        self.settings.narrow_indices = Some(on);
        self
    }

    /// Lets the other backends fuse and approximate in every kernel, so that results do change.
    /// This turns the self-test off, unless it is turned on again afterwards.
    pub fn fast_math(mut self, on: bool) -> Self {
        self.settings.fast_math = on;
        self.skip_self_test |= on;
        self
    }

    /// Leaves what a failed launch wrote readable, for tests of how a kernel stops.
    pub fn keep_failed_outputs(mut self) -> Self {
        self.settings.keep_failed_outputs = true;
        self
    }

    pub fn self_test(mut self, on: bool) -> Self {
        self.skip_self_test = !on;
        self
    }
}
