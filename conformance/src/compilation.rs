use crate::report::{Fault, Outcome};
use indicatif::ProgressBar;
use isokern::{Error, Failure, KernelHandle, Target};
use isokern_backend_cuda as cuda;
use isokern_backend_hip as hip;
use isokern_runtime::Source;

/// A vendor's compiler. It needs no device.
#[derive(Clone, Copy)]
pub(crate) enum Compiler {
    Nvrtc,
    Hiprtc,
}

impl Compiler {
    pub fn of(backend: &str) -> Option<Self> {
        [Self::Nvrtc, Self::Hiprtc].into_iter().find(|it| it.target().name() == backend)
    }

    pub fn target(self) -> Target {
        match self {
            Self::Nvrtc => Target::Cuda,
            Self::Hiprtc => Target::Hip,
        }
    }

    pub fn architectures(self) -> &'static [&'static str] {
        match self {
            Self::Nvrtc => &["sm_75", "sm_90"],
            Self::Hiprtc => &["gfx90a", "gfx942", "gfx1100"],
        }
    }

    pub fn description(self) -> Result<String, Failure> {
        match self {
            Self::Nvrtc => Ok(cuda::compiler_version()? + ", with its PTX audited"),
            Self::Hiprtc => hip::compiler_version(),
        }
    }

    pub fn compile_all(
        self,
        kernels: &[KernelHandle],
        fast_math: bool,
        progress: &ProgressBar,
    ) -> Outcome {
        let mut outcome = Outcome::default();
        for &architecture in self.architectures() {
            outcome.variants.push(architecture.to_owned());
            for kernel in kernels {
                outcome.checks += 1;
                outcome.reached.insert(kernel.name());
                if let Some(fault) = self.find_fault(kernel, architecture, fast_math) {
                    outcome.record(fault.of_kernel(kernel.name()), architecture);
                }
                progress.inc(1);
            }
        }
        outcome
    }

    fn find_fault(
        self,
        kernel: &KernelHandle,
        architecture: &str,
        fast_math: bool,
    ) -> Option<Fault> {
        let opted_out = kernel.options().fast_math();
        match self.compile(kernel, architecture, fast_math || opted_out) {
            Err(error) => Some(Fault::new("does not compile", error.failure())),
            Ok(findings) if findings.is_empty() || opted_out => None,
            Ok(findings) => {
                let lines: Vec<_> = findings.iter().map(ToString::to_string).collect();
                Some(Fault::new("has inexact instructions in its PTX", lines.join("\n")))
            }
        }
    }

    fn compile(
        self,
        kernel: &KernelHandle,
        architecture: &str,
        fast_math: bool,
    ) -> Result<Vec<cuda::Finding>, Error> {
        let program = kernel.program(self.target(), architecture)?;
        let source = Source { text: &program.text, entry: &program.entry, fast_math };
        Ok(match self {
            Self::Nvrtc => cuda::audit(source, &cuda::compile(source, architecture)?)?,
            Self::Hiprtc => hip::compile(source, architecture).map(|_| Vec::new())?,
        })
    }
}
