use crate::context::lock;
use crate::launch::{BoundArguments, Launch};
use crate::loaded::SHARED_MEMORY;
use crate::profile::Meter;
use crate::{Context, Dispatch, Failure, KernelHandle, Memory, Module, Program, compile};
use isokern_core::__private::{Transfer, UnitKind};
use std::sync::Mutex;
use std::thread;

/// The first unit of a run, the one after its last, and the count of the whole launch.
type Header = [usize; 3];

/// Every device can number this many threads in 32 bits.
const MAX_THREADS: u64 = 1 << 30;

/// For a serial item kernel: enough to even out items of unequal cost.
const BLOCKS_PER_CORE: usize = 64;

/// A kernel that a device compiled from printed source.
pub(crate) struct SourceModule {
    module: Box<dyn Module>,
    program: Program,
    block_size: u32,
    units_per_block: usize,
    units_per_run: usize,
    most_blocks: usize,
    /// Status words that hold 0. Each launch takes its own, since several may run at once.
    statuses: Mutex<Vec<Box<dyn Memory>>>,
}

impl SourceModule {
    pub fn build(
        context: &Context,
        kernel: &KernelHandle,
        program: Program,
        wanted_block_size: u32,
        fast_math: bool,
    ) -> Result<Self, Failure> {
        let (info, settings) = (context.info(), &context.settings);
        let pointers = size_of::<u64>() * (1 + program.buffer_slots.len());
        let arguments = parameter_size(&program) + pointers;
        Failure::limit("the size of the arguments, in bytes,", arguments, info.max_argument_size)?;
        Failure::limit(SHARED_MEMORY, program.shared_size, info.max_shared_memory)?;
        if program.uses_f64 && !info.has_f64 {
            return Err(Failure::NoF64);
        }

        let module = compile::load(context, kernel.name(), &program, fast_math)?;
        if let Some(exact) = program.block_size {
            let what = "the block size that the kernel was printed for";
            Failure::limit(what, exact as usize, module.max_block_size() as usize)?;
        }
        let block_size = wanted_block_size.min(module.max_block_size()).max(1);
        let units_per_block = if kernel.unit == UnitKind::Item { block_size as usize } else { 1 };
        let threads = settings.max_threads.map_or(MAX_THREADS, |most| most.min(MAX_THREADS));
        let units_per_run = (threads / u64::from(block_size)).max(1) as usize * units_per_block;
        let most_blocks = match program.is_serial && kernel.unit == UnitKind::Item {
            true => thread::available_parallelism().map_or(1, usize::from) * BLOCKS_PER_CORE,
            false => usize::MAX,
        };
        let statuses = Mutex::default();
        Ok(Self {
            module,
            program,
            block_size,
            units_per_block,
            units_per_run,
            most_blocks,
            statuses,
        })
    }

    pub fn module(&self) -> &dyn Module {
        &*self.module
    }

    /// Whether the kernel has checks. One without never touches its status word.
    pub fn can_fail(&self) -> bool {
        !self.program.checks.is_empty()
    }

    /// Runs a launch and waits for it.
    ///
    /// # Safety
    /// As for [`Launch::run`], and the launch is of this kernel.
    pub unsafe fn launch(
        &self,
        context: &Context,
        launch: &Launch,
        bound: &dyn BoundArguments,
        meter: &mut Meter,
    ) -> Result<(), Failure> {
        let spare = lock(&self.statuses).pop();
        let status = spare.map_or_else(|| context.backend.allocate(size_of::<u32>()), Ok)?;
        self.for_each_run(launch, bound, Some(&*status), |module, dispatch| {
            let mut word = [0; size_of::<u32>()];
            // SAFETY: the caller's promise. The status word has that size, and is this launch's alone.
            unsafe {
                meter.run(module, dispatch)?;
                if self.can_fail() {
                    status.read(0, &mut word)?;
                }
            }
            self.verdict(&word)
        })?;
        lock(&self.statuses).push(status);
        Ok(())
    }

    /// Cuts a launch of this kernel into runs that the device can take.
    pub fn for_each_run(
        &self,
        launch: &Launch,
        bound: &dyn BoundArguments,
        status: Option<&dyn Memory>,
        mut run: impl FnMut(&dyn Module, &Dispatch<'_>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let parameters = &mut *vec![0; parameter_size(&self.program)];
        let arguments = arguments_start(&self.program);
        bound.write_to(&mut parameters[arguments..]);
        let mut buffers = vec![status];
        // A slot holds 0 for an absent view, or the view's number. It gets the view's offset.
        buffers.extend(self.program.buffer_slots.iter().map(|slot| {
            let slot = &mut parameters[arguments + slot..][..size_of::<usize>()];
            let view = &launch.views[usize::load(slot).checked_sub(1)?];
            view.byte_offset().store(slot);
            view.allocation.memory()
        }));

        let offset = |slot| usize::load(&parameters[arguments + slot..][..size_of::<usize>()]);
        let slots = self.program.buffer_slots.iter();
        let offsets = &Vec::from_iter([0].into_iter().chain(slots.map(offset)));

        let (units, block_size, buffers) = (launch.units, self.block_size, &buffers);
        for first in (0..units).step_by(self.units_per_run) {
            let count = self.units_per_run.min(units - first);
            let header: Header = [first, first + count, units];
            header.store(&mut parameters[..Header::LAYOUT.size]);
            let blocks = count.div_ceil(self.units_per_block).min(self.most_blocks) as u64;
            run(&*self.module, &Dispatch { blocks, block_size, parameters, buffers, offsets })?;
        }
        Ok(())
    }

    /// What the status word at the start of `bytes` tells.
    pub fn verdict(&self, bytes: &[u8]) -> Result<(), Failure> {
        let Some(index) = u32::load(&bytes[..size_of::<u32>()]).checked_sub(1) else {
            return Ok(());
        };
        Err(match self.program.checks.get(index as usize) {
            Some(check) => Failure::check(&check.message, check.location.file, check.location.line),
            None => Failure::vendor("the kernel", "it overwrote its status word"),
        })
    }
}

/// Where the arguments start in the parameter block.
fn arguments_start(program: &Program) -> usize {
    Header::LAYOUT.size.next_multiple_of(program.argument_align)
}

fn parameter_size(program: &Program) -> usize {
    arguments_start(program) + program.argument_size.next_multiple_of(size_of::<u64>())
}
