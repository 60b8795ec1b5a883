//! What to compile for a device or a bundle, and which devices run the result.

use crate::comgr::{self, is_known};
use crate::{compile, compiler, compiler_version};
use isokern_runtime::gpu::Compiler;
use isokern_runtime::{Blocks, Destination, DeviceClass, Failure, Resources, Source, Target};
use std::ffi::c_int;

/// Compiles for one device.
pub struct ForDevice {
    /// The architecture with the features that code must agree with: `gfx90a:sramecc+:xnack-`.
    pub target_id: String,
    /// Where there is a runtime, it tells apart even those releases that share a compiler's version.
    pub runtime_version: Option<c_int>,
}

impl ForDevice {
    pub(crate) fn processor(&self) -> &str {
        self.target_id.split(':').next().unwrap_or_default()
    }
}

impl Compiler for ForDevice {
    fn target(&self) -> Target {
        Target::Hip
    }

    fn require(&self) -> Result<(), Failure> {
        let compiler = compiler_version()?;
        if is_known(&self.target_id)? {
            return Ok(());
        }
        let reason = format!("{compiler} does not compile for {}", self.target_id.escape_debug());
        Err(Failure::unavailable(reason, "install a ROCm that supports this GPU"))
    }

    fn fingerprint(&self, fast_math: bool) -> Option<String> {
        let options = compiler::options(fast_math, &compiler::steering().ok()?).join(" ");
        let (runtime, target) = (self.runtime_version, &self.target_id);
        let (comgr, steps) = (comgr::version().ok()?, crate::code_generation::REVISION);
        Some(format!("HIP {runtime:?} {comgr:?} {target} {options}, steps {steps}"))
    }

    /// Code runs on its own processor, if the device agrees with each feature that the code names.
    fn rank_of(&self, architecture: &str) -> Option<u32> {
        let (mut needed, mut present) = (architecture.split(':'), self.target_id.split(':'));
        let fits = needed.next() == present.next()
            && needed.clone().all(|feature| present.clone().any(|it| it == feature));
        fits.then(|| needed.count() as u32)
    }

    fn compile(&self, source: Source<'_>) -> Result<Vec<u8>, Failure> {
        Ok(compile(source, &self.target_id)?.binary)
    }

    fn unpack<'a>(&self, binary: &'a [u8]) -> (&'a [u8], Resources) {
        (binary, compiler::resources(binary))
    }
}

/// How to compile a bundle for `gfx90a` or `gfx90a:xnack-`. It needs no device.
pub fn destination(target_id: &str) -> Result<Destination, Failure> {
    let compiler = ForDevice { target_id: target_id.to_owned(), runtime_version: None };
    compiler.require()?;
    Ok(Destination {
        target: Target::Hip,
        architecture: target_id.to_owned(),
        printed_for: compiler.processor().to_owned(),
        class: DeviceClass::Gpu,
        blocks: Blocks::ManyThreads,
        has_f64: true,
        compiler: compiler_version()?,
        compile: Box::new(move |source| compiler.compile(source)),
    })
}

#[cfg(test)]
mod tests {
    use super::{Compiler, ForDevice};

    #[test]
    fn a_feature_that_code_names_must_agree() {
        let device =
            ForDevice { target_id: "gfx90a:sramecc+:xnack-".to_owned(), runtime_version: None };
        let ranks = ["gfx90a", "gfx90a:xnack-", "gfx90a:xnack+", "gfx942"];
        assert_eq!(ranks.map(|it| device.rank_of(it)), [Some(0), Some(1), None, None]);
    }
}
