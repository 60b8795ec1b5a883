use crate::bound::BoundArguments;
use crate::launch::Launch;
use crate::{
    Blocks, Context, DeviceInfo, Dispatch, Failure, KernelHandle, Memory, Module, Program, compile,
};
use isokern_codegen::{Check, Status};
use isokern_core::__private::{Transfer, UnitKind};

pub(crate) const SHARED_MEMORY: &str = "the shared memory of a block, in bytes,";

/// The first unit of a run, the one after its last, the count of the whole launch, and the ticket.
type Header = [usize; 4];

/// Every device can number this many threads in 32 bits.
const MAX_THREADS: u64 = 1 << 30;

/// The bytes of private memory that CUDA gives a thread, and more than other GPUs do.
const MAX_PRIVATE: usize = 512 << 10;

/// For a serial item kernel: enough to even out items of unequal cost.
const BLOCKS_PER_CORE: usize = 64;

/// A kernel that a device compiled from printed source.
pub(crate) struct SourceModule {
    module: Box<dyn Module>,
    program: Program,
    unit: UnitKind,
    block_size: u32,
    units_per_block: usize,
    units_per_run: usize,
    most_blocks: usize,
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

        let room = threads_that_fit(&program, info)?;

        let module = compile::load(context, kernel.name(), &program, fast_math)?;
        if let Some(exact) = program.block_size {
            let what = "the block size that the kernel was printed for";
            Failure::limit(
                what,
                (exact * program.groups) as usize,
                module.max_block_size() as usize,
            )?;
        }
        let block_size =
            wanted_block_size.min(module.max_block_size()).min(room).max(1) * program.groups;
        let units_per_block = match kernel.unit {
            UnitKind::Item => block_size * program.items_per_thread,
            UnitKind::Block | UnitKind::Thread => program.groups,
        } as usize;
        let threads = settings.max_threads.map_or(MAX_THREADS, |most| most.min(MAX_THREADS));
        let units_per_run = (threads / u64::from(block_size)).max(1) as usize * units_per_block;
        let most_blocks = match (info.blocks, kernel.unit) {
            (Blocks::SingleThread { at_once }, UnitKind::Item) => at_once * BLOCKS_PER_CORE,
            _ => usize::MAX,
        };
        Ok(Self {
            module,
            program,
            unit: kernel.unit,
            block_size,
            units_per_block,
            units_per_run,
            most_blocks,
        })
    }

    pub fn module(&self) -> &dyn Module {
        &*self.module
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Whether the kernel has checks.
    pub fn can_fail(&self) -> bool {
        !self.program.checks.is_empty()
    }

    /// Cuts a launch of this kernel into runs that the device can take.
    pub fn for_each_run(
        &self,
        launch: &Launch,
        bound: &dyn BoundArguments,
        status: Option<&dyn Memory>,
        tickets: impl Iterator<Item = usize>,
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
        for (first, ticket) in (0..units).step_by(self.units_per_run).zip(tickets) {
            let count = self.units_per_run.min(units - first);
            let header: Header = [first, first + count, units, ticket];
            header.store(&mut parameters[..Header::LAYOUT.size]);
            let blocks = count.div_ceil(self.units_per_block).min(self.most_blocks) as u64;
            run(&*self.module, &Dispatch { blocks, block_size, parameters, buffers, offsets })?;
        }
        Ok(())
    }

    /// `None` if the status names no check of this kernel's.
    pub fn failure(&self, status: &Status) -> Option<Failure> {
        let Check { message, location, .. } = self.program.checks.get(status.check)?;
        let message = message.with(&status.values);
        Some(Failure::check(self.unit, status.unit as usize, message, location.file, location.line))
    }
}

/// How many threads of a block have room for their locals.
fn threads_that_fit(program: &Program, info: &DeviceInfo) -> Result<u32, Failure> {
    const WHAT: &str = "the local variables of a thread, in bytes,";
    let Some(stack) = info.block_stack else {
        return Failure::limit(WHAT, program.footprint.shared_out, MAX_PRIVATE).map(|()| u32::MAX);
    };
    // Such a device ends the process if the stack is too small. The other half is for its
    // compiler's own copies.
    let (needed, room) = (program.footprint.spread_out, stack / 2);
    Failure::limit(WHAT, needed, room / program.block_size.unwrap_or(1).max(1) as usize)?;
    Ok(u32::try_from(room / needed.max(1)).unwrap_or(u32::MAX))
}

/// Where the arguments start in the parameter block.
fn arguments_start(program: &Program) -> usize {
    Header::LAYOUT.size.next_multiple_of(program.argument_align)
}

fn parameter_size(program: &Program) -> usize {
    arguments_start(program) + program.argument_size.next_multiple_of(size_of::<u64>())
}
