use crate::allocation::Use;
use crate::audit::Audit;
use crate::bound::BoundArguments;
use crate::hazards::Access;
use crate::loaded::Ready;
use crate::lock::lock;
use crate::{Context, Dispatch, Error, Failure, KernelHandle, NativeCode, spoilt};
use isokern_codegen::PrintOptions;
use isokern_core::__private::{Binder, Bound, Host, Layout, Mismatch, Region, Step};
use isokern_core::{Argument, Kernel};
use std::ptr;

/// The most bytes of arguments on any device. A launch holds several copies on the caller's stack.
const MAX_ARGUMENT_SIZE: usize = 64 << 10;

/// A launch whose arguments have been checked.
pub(crate) struct Launch {
    pub kernel: &'static str,
    pub ready: Ready,
    pub units: usize,
    pub views: Vec<Use>,
    pub audit: Option<Box<Audit>>,
}

impl Context {
    /// Whether the arguments of `K` are too large even to be handed on.
    pub const fn outgrows_stack<K: Kernel>() -> bool {
        size_of::<Bound<'_, K>>() > MAX_ARGUMENT_SIZE
    }

    /// The error for such arguments.
    pub fn refuse_arguments<K: Kernel>(&self) -> Error {
        let (what, needed) = ("the size of the arguments, in bytes,", size_of::<Bound<'_, K>>());
        let limit = MAX_ARGUMENT_SIZE.min(self.info().max_argument_size);
        self.error(Failure::Limit { what, needed, limit }).in_kernel(KernelHandle::of::<K>().name())
    }

    /// Runs `units` items or blocks of `K`, and waits for them unless the stream is borrowed.
    ///
    /// # Safety
    /// `native` makes the entry points of `K`.
    pub unsafe fn launch<K: Kernel>(
        &self,
        native: NativeCode,
        units: usize,
        arguments: Host<'_, K>,
    ) -> Result<(), Error> {
        if units == 0 {
            return Ok(());
        }
        let (launch, bound) = self.prepare::<K>(native, units, arguments)?;
        launch.settle()?;
        // SAFETY: nothing queued conflicts, and the views are borrowed until this function returns.
        // On a borrowed stream, whatever uses or frees them later is behind the launch.
        unsafe {
            launch.run(self, &bound).inspect_err(|error| spoilt::spoil(&launch.views, error, true))
        }
    }

    pub(crate) fn prepare<'a, K: Kernel>(
        &self,
        native: NativeCode,
        units: usize,
        arguments: Host<'a, K>,
    ) -> Result<(Launch, Bound<'a, K>), Error> {
        self.require_process()?;
        let (views, unordered, blamed, failure, is_unusual) = Default::default();
        let mut binding = Binding {
            context: self,
            units,
            views,
            unordered,
            seen: 0,
            blamed,
            failure,
            is_unusual,
        };
        match K::Args::<'a>::bind(arguments, &mut binding) {
            Ok(bound) => Ok((binding.finish(KernelHandle::of::<K>(), native, &bound)?, bound)),
            Err(mismatch) => {
                Err(binding.refuse(KernelHandle::of::<K>(), K::ARGUMENT_NAMES, mismatch))
            }
        }
    }
}

impl Launch {
    fn settle(&self) -> Result<(), Error> {
        self.views.iter().try_for_each(|view| view.allocation.settle(view.access))?;
        spoilt::admit(&self.views)
    }

    /// # Safety
    /// `bound` was prepared with this launch, and nothing else uses its views in a conflicting way.
    pub unsafe fn run(&self, context: &Context, bound: &dyn BoundArguments) -> Result<(), Error> {
        // SAFETY: the same holds for either.
        unsafe {
            match &self.audit {
                Some(audit) => audit.run(context, self, bound),
                None => self.run_once(context, bound),
            }
        }
    }

    /// # Safety
    /// As for [`run`](Self::run).
    pub unsafe fn run_once(
        &self,
        context: &Context,
        bound: &dyn BoundArguments,
    ) -> Result<(), Error> {
        tracing::trace!(kernel = self.kernel, units = self.units, "launching");
        let bytes = || self.views.iter().map(Use::bytes).sum();
        let outcome = context.record_launch(self.kernel, bytes, |meter| match &self.ready {
            Ready::Native(module) => {
                let address = ptr::from_ref(bound).cast::<()>();
                let bytes = ptr::from_ref(&address).cast::<[u8; size_of::<*const ()>()]>();
                let blocks = self.units as u64;
                // SAFETY: the bytes are those of a local, which points to what the module expects.
                unsafe {
                    let parameters = &*bytes;
                    meter.run(
                        &**module,
                        &Dispatch { blocks, block_size: 1, parameters, buffers: &[], offsets: &[] },
                    )
                }
            }
            // SAFETY: `bound` was prepared with this launch, whose views nothing else uses.
            Ready::Source(module) => unsafe {
                if let Some(stream) = &context.host_stream {
                    meter.describe(module.module());
                    return lock(stream).launch(context, self, (module, bound));
                }
                let (mut journal, meter) =
                    (context.take_journal()?, meter.is_on().then_some(meter));
                let enqueued = journal.launch(context, self, (module, bound), meter);
                let failed = journal.collect();
                context.give_back_journal(journal);
                enqueued.and(failed)?.map_or(Ok(()), |it| Err(it.failure))
            },
        });
        outcome.map_err(|failure| context.error(failure).in_kernel(self.kernel))
    }
}

/// Collects the views of a launch.
struct Binding<'a> {
    context: &'a Context,
    units: usize,
    views: Vec<Use>,
    /// Those whose elements depend on the schedule.
    unordered: Vec<usize>,
    seen: usize,
    /// Where a mismatch lies, from the inside out.
    blamed: Vec<Step>,
    /// Why a view that fits could not be readied.
    failure: Option<Failure>,
    is_unusual: bool,
}

impl Binding<'_> {
    fn finish(
        self,
        kernel: KernelHandle,
        native: NativeCode,
        bound: &dyn BoundArguments,
    ) -> Result<Launch, Error> {
        let Self { context, units, views, unordered, failure, .. } = self;
        let largest = views.iter().map(Use::bytes).fold(units, usize::max);
        let is_unusual = self.is_unusual || largest as u64 > PrintOptions::MAX_NARROW;
        let loaded = failure.map_or_else(|| context.load(&kernel, native, is_unusual), Err);
        let launch = loaded.and_then(|loaded| {
            let ready = loaded.ready_for(context, bound)?;
            let audit = match (&context.settings.auditor, &ready) {
                (Some(auditor), Ready::Source(module)) => {
                    auditor.choose(&kernel, native, module.program(), (units, bound), unordered)?
                }
                _ => None,
            };
            Ok(Launch { kernel: kernel.name(), ready, units, views, audit })
        });
        launch.map_err(|failure| context.error(failure).in_kernel(kernel.name()))
    }

    fn refuse(self, kernel: KernelHandle, names: &[&str], mismatch: Mismatch) -> Error {
        // Failed work may be why a length is wrong, and is then the better explanation.
        let mut inputs = self.views.iter().map(|view| view.allocation.settle(Access::Read));
        inputs.find_map(Result::err).unwrap_or_else(|| {
            let name = name_of(&self.blamed, names);
            let failure = Failure::Argument { view: self.seen, name, reason: mismatch.to_string() };
            self.context.error(failure).in_kernel(kernel.name())
        })
    }
}

/// As the kernel would write it. Without its own names, they are fields of `arguments`.
fn name_of(blamed: &[Step], names: &[&str]) -> String {
    let (root, inner) = match blamed {
        [inner @ .., Step::Position(at)] if *at < names.len() => (names[*at], inner),
        _ => ("arguments", blamed),
    };
    inner.iter().rev().fold(root.to_owned(), |path, step| match step {
        Step::Position(at) => format!("{path}.{at}"),
        Step::Field(field) => format!("{path}.{field}"),
    })
}

impl Binder for Binding<'_> {
    fn units(&self) -> usize {
        self.units
    }

    /// Whoever asks is about to read a view, so queued writes must be over.
    fn is_native(&self) -> bool {
        let native = self.context.is_native();
        for view in self.views.iter().filter(|_| native) {
            drop(view.allocation.conflicts(Access::Read).wait());
        }
        native
    }

    fn address(
        &mut self,
        region: Region<'_>,
        Layout { size, align, .. }: Layout,
    ) -> Result<*mut u8, Mismatch> {
        self.seen += 1;
        let mut view = Use::of(region, self.context).ok_or(Mismatch::OtherDevice)?;
        if let Err(failure) = view.hide_nans() {
            self.failure = Some(failure);
        }
        let address = match view.allocation.host_address() {
            Some(start) => {
                // The CPU backend's stage reaches a batch of items from the address of one.
                start.expose_provenance();
                start.as_ptr().wrapping_add(view.byte_offset())
            }
            None if view.is_aligned_on_device(align) => {
                self.is_unusual |= !view.is_aligned_on_device(PrintOptions::vector_alignment(size));
                ptr::without_provenance_mut(self.views.len() + 1)
            }
            None => return Err(Mismatch::Misaligned { needed: align }),
        };
        self.views.push(view);
        Ok(address)
    }

    fn note_unordered(&mut self) {
        self.unordered.push(self.views.len() - 1);
    }

    fn blame(&mut self, step: Step) {
        self.blamed.push(step);
    }
}
