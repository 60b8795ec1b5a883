use super::{Bundle, Entry, Section, key};
use crate::source_kernel::{Audience, General};
use crate::{Blocks, Target, compiler_log, nans};
use crate::{DeviceClass, Error, Failure, KernelHandle, Settings, Source, StandardFloatMode};

/// One architecture that a bundle is compiled for.
pub struct Destination {
    /// The language.
    pub target: Target,
    /// What [`Backend::rank_of`](crate::Backend::rank_of) will be asked about.
    pub architecture: String,
    /// The [`DeviceInfo::architecture`](crate::DeviceInfo::architecture) that it stands for.
    pub printed_for: String,
    /// The kind of hardware.
    pub class: DeviceClass,
    /// What runs a block there.
    pub blocks: Blocks,
    /// Whether kernels may compute with `f64`.
    pub has_f64: bool,
    /// The compiler's name and version.
    pub compiler: String,
    /// Makes what [`Backend::load_binary`](crate::Backend::load_binary) takes.
    pub compile: Box<Compile>,
}

type Compile = dyn Fn(Source<'_>) -> Result<Vec<u8>, Failure>;

impl Bundle {
    /// Compiles each kernel for each destination, and calls `step` after each such pair.
    pub fn compile(
        kernels: &[KernelHandle],
        destinations: &[Destination],
        step: &mut dyn FnMut(),
    ) -> Result<Self, Error> {
        // A compiler in this process folds constants in the thread's floating-point mode.
        let _mode = StandardFloatMode::enter();
        let sections = destinations.iter().map(|destination| {
            let (backend, mut entries) = (destination.target.name(), Vec::new());
            if destination.class == DeviceClass::Gpu {
                (destination.add(&nans::kernel(), &mut entries))
                    .map_err(|it| Error::of_backend(backend, it))?;
            }
            for kernel in kernels {
                (destination.add(kernel, &mut entries))
                    .map_err(|it| Error::of_backend(backend, it).in_kernel(kernel.name()))?;
                step();
            }
            let (version, compiler) = (env!("CARGO_PKG_VERSION"), &destination.compiler);
            Ok(Section {
                backend: backend.to_owned(),
                architecture: destination.architecture.clone(),
                printed_for: destination.printed_for.clone(),
                made_by: format!("isokern {version} and {compiler}"),
                entries,
            })
        });
        sections.collect::<Result<_, _>>().map(Self)
    }
}

impl Destination {
    /// Adds the code for ordinary launches, and that for the [unusual](crate::context::KernelEntry).
    fn add(&self, kernel: &KernelHandle, entries: &mut Vec<Entry>) -> Result<(), Failure> {
        let audience = Audience {
            target: self.target,
            architecture: &self.printed_for,
            class: self.class,
            blocks: self.blocks,
        };
        for is_unusual in [false, true] {
            let General { options, program, .. } =
                General::print(kernel, audience, &Settings::default(), is_unusual)?;
            let source =
                Source { text: &program.text, entry: &program.entry, fast_math: options.fast_math };
            // A device refuses a kernel that needs the `f64` it lacks before it looks for a binary.
            let (key, can_run) = (key(source), self.has_f64 || !program.uses_f64);
            if can_run && entries.iter().all(|entry| entry.key != key) {
                let binary =
                    (self.compile)(source).map_err(|it| compiler_log::explain(it, &program))?;
                entries.push(Entry { kernel: kernel.name().to_owned(), key, binary });
            }
        }
        Ok(())
    }
}
