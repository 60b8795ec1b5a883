//! Which devices run the binaries that are made for an architecture, and how to make them.

use crate::image::Image;
use crate::{compile, compiler_version, nvrtc};
use isokern_runtime::{Destination, DeviceClass, Failure, Target};

/// Whether it names machine code, and the 90 of `sm_90` or `compute_90`.
fn parse(architecture: &str) -> Option<(bool, u32)> {
    let (kind, number) = architecture.split_once('_')?;
    let is_machine_code = kind == "sm";
    (is_machine_code || kind == "compute").then_some((is_machine_code, number.parse().ok()?))
}

/// A cubin runs on later devices of its major version. PTX runs on all later ones, once the driver
/// has translated it.
pub(crate) fn rank(architecture: &str, device: u32) -> Option<u32> {
    match parse(architecture).filter(|&(_, made_for)| made_for <= device)? {
        (true, made_for) => (made_for / 10 == device / 10).then_some(device + made_for),
        (false, made_for) => Some(made_for),
    }
}

/// How to compile a bundle for `sm_90` or `compute_90`. It needs neither a device nor a driver.
pub fn destination(architecture: &str) -> Result<Destination, Failure> {
    let (compiler, known) = (compiler_version()?, nvrtc::capabilities()?);
    let Some((_, capability)) = parse(architecture).filter(|it| known.contains(&(it.1 as i32)))
    else {
        let known: Vec<_> = known.iter().map(|capability| format!("sm_{capability}")).collect();
        let reason = format!("{compiler} does not compile for {architecture:?}");
        return Err(Failure::unavailable(reason, format!("choose from {}", known.join(", "))));
    };
    let wanted = architecture.to_owned();
    Ok(Destination {
        target: Target::Cuda,
        architecture: wanted.clone(),
        printed_for: format!("sm_{capability}"),
        class: DeviceClass::Gpu,
        has_f64: true,
        compiler,
        compile: Box::new(move |source| Ok(Image::of(compile(source, &wanted)?).to_bytes())),
    })
}

#[cfg(test)]
mod tests {
    use super::rank;

    #[test]
    fn the_newest_cubin_that_runs_comes_first_and_ptx_last() {
        let ranks = ["sm_86", "sm_80", "compute_86", "compute_75"].map(|it| rank(it, 86).unwrap());
        assert!(ranks.is_sorted_by(|better, worse| better > worse), "{ranks:?}");
        assert_eq!(["sm_75", "sm_89", "compute_90", "gfx90a"].map(|it| rank(it, 86)), [None; 4]);
    }
}
