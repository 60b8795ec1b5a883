//! Which devices run the binaries that are made for a target, and how to make them.

use crate::{architecture, compile, compiler_version};
use isokern_runtime::{Destination, DeviceClass, Failure, Target};

/// Code runs on its own processor, if the device agrees with each feature that the code names.
pub(crate) fn rank(made_for: &str, device: &str) -> Option<u32> {
    let (mut needed, mut present) = (made_for.split(':'), device.split(':'));
    let fits = needed.next() == present.next()
        && needed.clone().all(|feature| present.clone().any(|it| it == feature));
    fits.then(|| needed.count() as u32)
}

/// How to compile a bundle for `gfx90a` or `gfx90a:xnack-`. It needs no device.
pub fn destination(target_id: &str) -> Result<Destination, Failure> {
    architecture::require(target_id)?;
    let wanted = target_id.to_owned();
    Ok(Destination {
        target: Target::Hip,
        architecture: wanted.clone(),
        printed_for: target_id.split(':').next().unwrap_or_default().to_owned(),
        class: DeviceClass::Gpu,
        has_f64: true,
        compiler: compiler_version()?,
        compile: Box::new(move |source| Ok(compile(source, &wanted)?.binary)),
    })
}

#[cfg(test)]
mod tests {
    use super::rank;

    #[test]
    fn a_feature_that_code_names_must_agree() {
        let ranks = ["gfx90a", "gfx90a:xnack-", "gfx90a:xnack+", "gfx942"]
            .map(|made_for| rank(made_for, "gfx90a:sramecc+:xnack-"));
        assert_eq!(ranks, [Some(0), Some(1), None, None]);
    }
}
