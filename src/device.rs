use crate::View;
use crate::algorithms::Launcher;
use crate::backends::{self, Driver, native_code};
use crate::{Argument, Buffer, DeviceClass, DeviceInfo, DeviceOptions, Error, Failure, Kernel};
use crate::{KernelHandle, Lent, MemoryUse, Pinned, Plain, Profile, Queue, ViewMut, self_test};
use isokern_runtime::{Auditor, Backend, Context};
use std::fmt;
use std::sync::Arc;

/// An open device. Any number of threads may use it at once, and a clone is the same device.
///
/// Buffers belong to the device that made them, even where another was opened by the same name.
#[derive(Clone)]
pub struct Device {
    pub(crate) context: Arc<Context>,
}

impl Device {
    /// Opens `cpu`, `opencl`, `cuda`, `hip`, `cuda-simulated` or `hip-simulated`, with an optional
    /// index as in `cuda:1`; or `auto`, which is the first real GPU that works, or else the CPU.
    ///
    /// A device whose arithmetic would give other bits is refused, with the reason.
    pub fn open(name: &str) -> Result<Self, Error> {
        Self::open_with(name, &DeviceOptions::new())
    }

    /// Like [`open`](Self::open), with options.
    pub fn open_with(name: &str, options: &DeviceOptions) -> Result<Self, Error> {
        if name == "auto" {
            return Self::open_best(options);
        }
        let (driver, mut index) = backends::parse_name(name)?;
        if options.turn > 0 && !name.contains(':') {
            index = options.turn % driver.devices()?.len();
        }
        Self::open_at(driver, index, options)
    }

    fn open_at(driver: &Driver, index: usize, options: &DeviceOptions) -> Result<Self, Error> {
        Self::from_backend(driver.open(index, options)?, options)
    }

    fn open_best(options: &DeviceOptions) -> Result<Self, Error> {
        use backends::{CPU, CUDA, HIP, OPENCL};
        let preferred = [
            (CUDA, DeviceClass::Gpu),
            (HIP, DeviceClass::Gpu),
            (OPENCL, DeviceClass::Gpu),
            (CPU, DeviceClass::Cpu),
            (OPENCL, DeviceClass::Cpu),
        ];
        // A wrong setting is no reason to pass over a device.
        options.audit_interval()?;
        let mut refusal = Failure::unavailable(
            "this program was built without any backend",
            "build it with the feature `cpu`",
        )
        .into();
        for (driver, class) in preferred.iter().filter(|(driver, _)| driver.is_compiled_in()) {
            if driver.name == OPENCL.name && *class == DeviceClass::Gpu && !may_have_a_gpu() {
                continue;
            }
            let mut devices = driver.devices().unwrap_or_else(|error| {
                tracing::debug!(%error, "passing over a backend");
                refusal = error;
                Vec::new()
            });
            devices.retain(|info| info.class == *class);
            let first = options.turn.checked_rem(devices.len()).unwrap_or(0);
            devices.rotate_left(first);
            for info in &devices {
                match Self::open_at(driver, info.index, options) {
                    Ok(device) => return Ok(device),
                    Err(error) => refusal = error,
                }
                tracing::warn!(error = %refusal, "passing over a device");
            }
        }
        Err(refusal)
    }

    /// A device that any backend drives, such as an emulator.
    #[doc(hidden)]
    pub fn from_backend(backend: Box<dyn Backend>, options: &DeviceOptions) -> Result<Self, Error> {
        let mut settings = options.settings.clone();
        if backend.target().is_some()
            && let Some(every) = options.audit_interval()?
        {
            let cpu = Self::open_at(&backends::CPU, 0, &DeviceOptions::new().threads(1))?;
            // SAFETY: that is the CPU backend, on one thread.
            settings.auditor = Some(Arc::new(unsafe { Auditor::new(every, cpu.context) }));
        }
        let context = Context::new(backend, settings);
        context.require_code()?;
        if !context.is_native() && !options.skip_self_test {
            context.on_trial(|context| self_test::run(&Self { context: Arc::clone(context) }))?;
        }
        Ok(Self { context })
    }

    /// What the device is, and its limits.
    pub fn info(&self) -> &DeviceInfo {
        self.context.info()
    }

    /// A buffer that holds a copy of `values`.
    pub fn upload<T: Plain>(&self, values: &[T]) -> Result<Buffer<T>, Error> {
        self.context.upload(values)
    }

    /// A buffer of `len` zeros. An enum with no variant 0 starts as its first variant.
    pub fn zeroed<T: Plain>(&self, len: usize) -> Result<Buffer<T>, Error> {
        self.context.zeroed(len)
    }

    /// A buffer for a kernel to fill. It spares the pass that clears reused memory.
    ///
    /// # Safety
    /// Each element is written before a kernel or the host reads it.
    pub unsafe fn uncleared<T: Plain>(&self, len: usize) -> Result<Buffer<T>, Error> {
        // SAFETY: the caller writes each element before it is read.
        unsafe { self.context.uncleared(len) }
    }

    /// Makes `values` readable by kernels. The CPU backend makes no copy.
    pub fn lend<'a, T: Plain>(&self, values: &'a [T]) -> Result<Lent<'a, T>, Error> {
        self.context.lend(values)
    }

    /// Lets the kernels that `work` launches read and write `values`. The CPU backend makes no
    /// copy. What a failed launch was to write is left as zeros.
    pub fn lend_mut<T: Plain, R, E: From<Error>>(
        &self,
        values: &mut [T],
        work: impl FnOnce(ViewMut<'_, T>) -> Result<R, E>,
    ) -> Result<R, E> {
        self.context.lend_mut(values, work)
    }

    /// Has the kernels that `work` launches fill a new vector, which starts as `len` zeros. The CPU
    /// backend makes no copy, and the others make one.
    pub fn collect<T: Plain, E: From<Error>>(
        &self,
        len: usize,
        work: impl FnOnce(ViewMut<'_, T>) -> Result<(), E>,
    ) -> Result<Vec<T>, E> {
        self.context.collect(len, work)
    }

    /// Runs `units` items or blocks of the kernel `K`, and waits for them. With 0 it does nothing.
    /// A device that is [on a stream](Self::on_stream) does not wait.
    ///
    /// [`Argument`] lists what to pass for each type of parameter. A `#[kernel]` function takes a
    /// tuple of them. The first launch of a kernel compiles it, or finds it in the cache.
    pub fn launch<'a, K: Kernel>(
        &self,
        units: usize,
        arguments: <K::Args<'a> as Argument<'a>>::Host,
    ) -> Result<(), Error> {
        if const { Context::outgrows_stack::<K>() } {
            Err(self.context.refuse_arguments::<K>())
        } else {
            // SAFETY: the code is that of `K`.
            unsafe { self.context.launch::<K>(native_code::<K>, units, arguments) }
        }
    }

    /// Runs as many items or blocks as the one element of `count` says, which the host never reads.
    /// The views must suit a launch of `most`, and their other parts are left alone. A count above
    /// `most` fails the launch.
    pub fn launch_counted<'a, K: Kernel>(
        &self,
        count: View<'a, u32>,
        most: usize,
        arguments: <K::Args<'a> as Argument<'a>>::Host,
    ) -> Result<(), Error> {
        Launcher::from(self).launch_counted::<K>(count, most, arguments)
    }

    /// Compiles or loads kernels now, so that their first launch need not. With a
    /// [`Bundle`](crate::Bundle), this shows at the start whether it matches the program.
    ///
    /// A launch still compiles for new [`Specialized`](crate::Specialized) values, and for its first
    /// view that is too large for 32-bit indices, or of borrowed memory that is oddly aligned.
    pub fn preload(&self, kernels: &[KernelHandle]) -> Result<(), Error> {
        kernels.iter().try_for_each(|kernel| self.context.preload(kernel))
    }

    /// A new queue, for work that the calling thread does not wait for.
    pub fn queue(&self) -> Result<Queue, Error> {
        Ok(Queue(isokern_runtime::Queue::new(&self.context)?, self.clone()))
    }

    /// Has `work` fill a queue, and waits once, when it returns. The queue has no thread: on a GPU the
    /// caller puts each launch on a stream and goes on, and on the CPU it runs each at once.
    ///
    /// Reading a buffer within the job waits for the work so far. An error of `work` comes before
    /// one that only the wait finds. A device that is [on a stream](Self::on_stream) does not wait.
    pub fn job<R, E: From<Error>>(
        &self,
        work: impl FnOnce(&mut Queue) -> Result<R, E>,
    ) -> Result<R, E> {
        let mut queue = Queue(isokern_runtime::Queue::without_thread(&self.context)?, self.clone());
        let (outcome, ended) = (work(&mut queue), queue.0.end_job());
        outcome.and_then(|result| Ok(ended.map(|()| result)?))
    }

    /// A host array of `len` zeros, for the copies of a [`Queue`].
    pub fn pinned<T: Plain>(&self, len: usize) -> Result<Pinned<T>, Error> {
        self.context.pinned(len)
    }

    /// What the device's buffers take.
    pub fn memory_use(&self) -> MemoryUse {
        self.context.memory_use()
    }

    /// Gives back the freed memory that is kept for reuse.
    pub fn trim(&self) {
        self.context.trim();
    }

    /// Every kernel that has been launched or preloaded here, in order of name. On the CPU, an
    /// algorithm preloads what other devices need for the same work, so the list suits a bundle.
    pub fn kernels(&self) -> Vec<KernelHandle> {
        self.context.kernels()
    }

    /// Whether the kernel's code is loaded, which on the CPU takes a launch.
    #[doc(hidden)]
    pub fn has_loaded(&self, kernel: &KernelHandle) -> bool {
        self.context.has_loaded(kernel)
    }

    /// What the device has done so far. It is empty without [`DeviceOptions::profile`].
    pub fn profile(&self) -> Profile {
        self.context.profile()
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.info(), f)
    }
}

/// Asking OpenCL loads every installed driver, which takes longer than many a job.
fn may_have_a_gpu() -> bool {
    let nodes = ["/dev/dri", "/dev/dxg", "/dev/kfd", "/dev/mali0", "/dev/nvidiactl"];
    !cfg!(target_os = "linux") || nodes.iter().any(|node| std::path::Path::new(node).exists())
}
