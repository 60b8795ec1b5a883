use crate::Arguments;
use crate::compilation::Compiler;
use crate::evidence::{BACKENDS, Evidence, Grade};
use crate::variant::Variant;
use isokern::{Device, DeviceInfo, DeviceOptions, Failure, Target};

/// A device, real or simulated, an emulator or a compiler.
pub(crate) struct Witness {
    pub evidence: Evidence,
    /// What it is, or why it is skipped.
    pub description: String,
    pub method: Method,
}

pub(crate) enum Method {
    Run(Vec<Variant>),
    Compile(Compiler),
    Skip,
}

impl Witness {
    /// Every grade of evidence for every backend, whether or not this machine can give it.
    pub fn all(arguments: &Arguments) -> Vec<Self> {
        let mut all = Vec::new();
        for backend in isokern::backends().into_iter().chain(isokern::simulators()) {
            let any = Evidence::parse(backend.name).expect("each backend gives evidence");
            match backend.devices {
                Ok(devices) => {
                    all.extend(devices.iter().map(|it| Self::device(it, any, arguments)))
                }
                Err(error) => all.push(Self::skipped(any, error.failure().to_string())),
            }
            if let Some(compiler) = Compiler::of(backend.name) {
                all.extend([
                    Self::emulator(compiler.target(), arguments),
                    Self::compiler(compiler),
                ]);
            }
        }
        let place = |backend| BACKENDS.iter().position(|it| *it == backend);
        all.sort_by_key(|it| (place(it.evidence.backend), it.evidence.grade));
        for witness in all.iter_mut().filter(|witness| !arguments.wants(witness.evidence)) {
            *witness = Self::skipped(witness.evidence, "left out by --only".to_owned());
        }
        all
    }

    fn device(info: &DeviceInfo, any: Evidence, arguments: &Arguments) -> Self {
        let evidence = Evidence { device: Some(info.index), ..any };
        if any.grade == Grade::Simulated {
            // Every geometry takes a simulator many minutes, so it must be asked for.
            let is_named = arguments.required().any(|it| it.overlaps(evidence));
            let method = Method::Run(Variant::of_simulator(info, is_named && !arguments.quick));
            return Self { evidence, description: info.name.clone(), method };
        }
        let description = format!("{} ({})", info.name, info.architecture);
        if let Some(refusal) = arguments.wants(evidence).then(|| refusal_of(info)).flatten() {
            return Self::skipped(evidence, format!("{description}: {refusal}"));
        }
        Self { evidence, description, method: Method::Run(Variant::of_device(info)) }
    }

    fn emulator(target: Target, arguments: &Arguments) -> Self {
        let evidence = Evidence::new(target.name(), Grade::Emulated);
        let method = Method::Run(Variant::of_emulator(target, !arguments.quick));
        Self::if_present(evidence, isokern_emulator::compiler_version(), method)
    }

    fn compiler(compiler: Compiler) -> Self {
        let evidence = Evidence::new(compiler.target().name(), Grade::Compiled);
        Self::if_present(evidence, compiler.description(), Method::Compile(compiler))
    }

    fn if_present(evidence: Evidence, tool: Result<String, Failure>, method: Method) -> Self {
        match tool {
            Ok(description) => Self { evidence, description, method },
            Err(failure) => Self::skipped(evidence, failure.to_string()),
        }
    }

    fn skipped(evidence: Evidence, description: String) -> Self {
        Self { evidence, description, method: Method::Skip }
    }
}

/// Why OpenCL will not drive a device that it lists. Another backend is then the one to check.
fn refusal_of(info: &DeviceInfo) -> Option<Failure> {
    let name = (info.backend == "opencl").then(|| format!("opencl:{}", info.index))?;
    let error = Device::open_with(&name, &DeviceOptions::new().self_test(false)).err()?;
    Some(error.failure().clone()).filter(|it| matches!(it, Failure::Unavailable { .. }))
}
