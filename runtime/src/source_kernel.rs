use crate::context::lock;
use crate::launch::BoundArguments;
use crate::lazy::Lazy;
use crate::source_module::SourceModule;
use crate::{Context, DeviceClass, Failure, KernelHandle, Program, Target};
use isokern_codegen::PrintOptions;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// Beyond this many, a value that keeps changing would cost more to compile than it saves.
const MAX_SPECIALIZATIONS: usize = 64;

type LazyModule = Lazy<Arc<SourceModule>>;

/// A kernel on a device that compiles source, with a module for each of its `Specialized` values.
pub(crate) struct SourceKernel {
    kernel: KernelHandle,
    target: Target,
    options: PrintOptions,
    block_size: u32,
    /// It takes everything as an argument.
    general_program: Program,
    general: LazyModule,
    specialized: Mutex<HashMap<Vec<u8>, Arc<LazyModule>>>,
}

impl SourceKernel {
    pub fn new(
        context: &Context,
        kernel: KernelHandle,
        target: Target,
        is_large: bool,
    ) -> Result<Self, Failure> {
        let (info, settings) = (context.info(), &context.settings);
        // On a CPU, 32-bit indices gain nothing and hinder vectorisation.
        let is_for_gpu = target != Target::OpenCl || info.class == DeviceClass::Gpu;
        let narrow_indices = settings.narrow_indices.unwrap_or(is_for_gpu) && !is_large;
        let mut options = kernel.print_options(&info.architecture, narrow_indices);
        let block_size = settings.block_size.unwrap_or(options.max_block_size);
        // Smaller blocks then share one source, and so one entry of the kernel cache.
        options.max_block_size = options.max_block_size.max(block_size);
        options.fast_math |= settings.fast_math;

        let mut general_program = kernel.print(target, &options, None)?;
        if general_program.block_size.is_some_and(|printed_for| printed_for != block_size) {
            options.max_block_size = block_size;
            general_program = kernel.print(target, &options, None)?;
        }
        let size = general_program.argument_size;
        assert_eq!(size, kernel.argument_size, "host and device layouts differ");
        let (general, specialized) = Default::default();
        Ok(Self { kernel, target, options, block_size, general_program, general, specialized })
    }

    pub fn module_for(
        &self,
        context: &Context,
        bound: &dyn BoundArguments,
    ) -> Result<Arc<SourceModule>, Failure> {
        let Self { kernel, target, options, block_size, .. } = self;
        let build = |program| {
            SourceModule::build(context, kernel, program, *block_size, options.fast_math)
                .map(Arc::new)
        };
        if !self.general_program.specialized.is_empty() {
            let mut arguments = vec![0; kernel.argument_size];
            bound.write_to(&mut arguments);
            if let Some(module) = self.specialization(&arguments) {
                return module.get(|| build(kernel.print(*target, options, Some(&arguments))?));
            }
        }
        self.general.get(|| build(self.general_program.clone()))
    }

    fn specialization(&self, arguments: &[u8]) -> Option<Arc<LazyModule>> {
        let ranges = self.general_program.specialized.iter();
        let key: Vec<_> = ranges.flat_map(|range| &arguments[range.clone()]).copied().collect();
        let mut known = lock(&self.specialized);
        let has_room = known.len() < MAX_SPECIALIZATIONS || known.contains_key(&key);
        has_room.then(|| Arc::clone(known.entry(key).or_default()))
    }
}
