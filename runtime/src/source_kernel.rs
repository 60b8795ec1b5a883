use crate::bound::BoundArguments;
use crate::lazy::Lazy;
use crate::lock::lock;
use crate::source_module::SourceModule;
use crate::{Blocks, Context, DeviceClass, Failure, KernelHandle, Program, Settings, Target};
use isokern_codegen::{PrintOptions, SharedRoom};
use isokern_core::__private::Transfer;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// Beyond this many, a value that keeps changing would cost more to compile than it saves.
const MAX_SPECIALIZATIONS: usize = 64;

/// A smaller block would waste lanes, unless it is printed as a group.
const WHOLE_WARP: u32 = 32;

type LazyModule = Lazy<Arc<SourceModule>>;

/// A kernel on a device that compiles source, with a module for each of its `Specialized` values.
pub(crate) struct SourceKernel {
    kernel: KernelHandle,
    target: Target,
    printed: General,
    general: LazyModule,
    specialized: Mutex<HashMap<Vec<u8>, Arc<LazyModule>>>,
}

/// A kernel that takes everything as an argument, as one kind of device is given it.
pub(crate) struct General {
    pub options: PrintOptions,
    pub program: Program,
    block_size: u32,
}

/// All about a device that its source depends on.
#[derive(Clone, Copy)]
pub(crate) struct Audience<'a> {
    pub target: Target,
    pub architecture: &'a str,
    pub class: DeviceClass,
    pub blocks: Blocks,
}

impl General {
    pub fn print(
        kernel: &KernelHandle,
        Audience { target, architecture, class, blocks }: Audience<'_>,
        settings: &Settings,
        is_unusual: bool,
    ) -> Result<Self, Failure> {
        // On a CPU, 32-bit indices gain nothing and hinder vectorisation.
        let is_for_gpu = target != Target::OpenCl || class == DeviceClass::Gpu;
        let narrow_indices = settings.narrow_indices.unwrap_or(is_for_gpu) && !is_unusual;
        let mut options = kernel.print_options(target, architecture, narrow_indices);
        options.serial = blocks != Blocks::ManyThreads;
        options.is_for_gpu = is_for_gpu;
        let usual_size = if options.serial { 1 } else { options.max_block_size };
        let block_size = settings.block_size.unwrap_or(usual_size);
        // Smaller blocks then share one source, and so one entry of the kernel cache.
        options.max_block_size = options.max_block_size.max(block_size);
        options.exact_block_size &= settings.block_size.is_none();
        if options.has_warps && PrintOptions::is_group(block_size) && block_size < WHOLE_WARP {
            (options.max_block_size, options.exact_block_size) = (block_size, true);
        }
        options.fast_math |= settings.fast_math;

        let mut program = kernel.print(target, &options, None)?;
        if program.block_size.is_some_and(|printed_for| printed_for != block_size) {
            options.max_block_size = block_size;
            program = kernel.print(target, &options, None)?;
        }
        assert_eq!(program.argument_size, kernel.argument_size, "host and device layouts differ");
        Ok(Self { options, program, block_size })
    }
}

impl SourceKernel {
    pub fn new(
        context: &Context,
        kernel: KernelHandle,
        target: Target,
        is_unusual: bool,
    ) -> Result<Self, Failure> {
        let info = context.info();
        let architecture = context.bundled()?.map_or(&info.architecture, |it| &it.printed_for);
        let audience = Audience { target, architecture, class: info.class, blocks: info.blocks };
        let printed = General::print(&kernel, audience, &context.settings, is_unusual)?;
        let (general, specialized) = Default::default();
        Ok(Self { kernel, target, printed, general, specialized })
    }

    pub fn module_for(
        &self,
        context: &Context,
        bound: &dyn BoundArguments,
    ) -> Result<Arc<SourceModule>, Failure> {
        let Self { kernel, target, printed, .. } = self;
        if printed.program.specialized.is_empty() {
            return self.general(context);
        }
        let mut arguments = vec![0; kernel.argument_size];
        bound.write_to(&mut arguments);
        // A bundle cannot know the values, and no result depends on specialising.
        if context.settings.bundle.is_none()
            && let Some(module) = self.specialization(&arguments)
        {
            let print = || kernel.print(*target, &printed.options, Some(&arguments));
            return module.get(|| self.build(context, print()?));
        }
        if let Some(SharedRoom { position, capacity }) = printed.program.shared_slice {
            let what = "in a kernel that is not compiled for it, the length of the shared slice";
            Failure::limit(
                what,
                usize::load(&arguments[position..][..size_of::<usize>()]),
                capacity,
            )?;
        }
        self.general(context)
    }

    pub fn general(&self, context: &Context) -> Result<Arc<SourceModule>, Failure> {
        self.general.get(|| self.build(context, self.printed.program.clone()))
    }

    fn build(&self, context: &Context, program: Program) -> Result<Arc<SourceModule>, Failure> {
        let General { options, block_size, .. } = &self.printed;
        SourceModule::build(context, &self.kernel, program, *block_size, options.fast_math)
            .map(Arc::new)
    }

    fn specialization(&self, arguments: &[u8]) -> Option<Arc<LazyModule>> {
        let ranges = self.printed.program.specialized.iter();
        let key: Vec<_> = ranges.flat_map(|range| &arguments[range.clone()]).copied().collect();
        let mut known = lock(&self.specialized);
        let has_room = known.len() < MAX_SPECIALIZATIONS || known.contains_key(&key);
        has_room.then(|| Arc::clone(known.entry(key).or_default()))
    }
}
