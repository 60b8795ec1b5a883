//! What to compile for a device or a bundle, and which devices run the result.

use crate::image;
use crate::nvrtc::Nvrtc;
use isokern_runtime::gpu::Compiler;
use isokern_runtime::{Blocks, Destination, DeviceClass, Failure, Resources, Source, Target};

/// Compiles for one device.
pub struct ForDevice {
    /// The 90 of `sm_90`.
    pub capability: i32,
    /// The major version of the newest CUDA that its driver supports.
    pub driver: i32,
    /// Whether it takes PTX even where NVRTC could make machine code.
    pub wants_ptx: bool,
}

impl ForDevice {
    /// An NVRTC that suits the device, and what to ask it for.
    fn choose(&self) -> Result<(&'static Nvrtc, String), Failure> {
        let &Self { capability, driver, wants_ptx } = self;
        Nvrtc::find(|nvrtc| {
            // A driver loads the machine code of any NVRTC up to its own major version.
            if nvrtc.version.0 > driver {
                return Err(Failure::unavailable(
                    format!("{nvrtc} is too new for this driver, which supports CUDA {driver}"),
                    format!("put NVRTC {driver} on LD_LIBRARY_PATH, or update the driver"),
                ));
            }
            match nvrtc.capabilities.iter().filter(|&&known| known <= capability).max() {
                Some(&known) if known == capability && !wants_ptx => {
                    Ok((nvrtc, format!("sm_{known}")))
                }
                // The driver translates PTX for any newer device.
                Some(known) => Ok((nvrtc, format!("compute_{known}"))),
                None => Err(Failure::unavailable(
                    format!("{nvrtc} no longer compiles for sm_{capability}"),
                    "put an older NVRTC on LD_LIBRARY_PATH",
                )),
            }
        })
    }
}

impl Compiler for ForDevice {
    fn target(&self) -> Target {
        Target::Cuda
    }

    fn require(&self) -> Result<(), Failure> {
        self.choose().map(drop)
    }

    fn fingerprint(&self, fast_math: bool) -> Option<String> {
        let (nvrtc, architecture) = self.choose().ok()?;
        let options = nvrtc.options(&architecture, fast_math).join(" ");
        Some(format!("{nvrtc} {options}, image {}", image::VERSION))
    }

    /// A cubin runs on later devices of its major version. PTX runs on all later ones, once the
    /// driver has translated it.
    fn rank_of(&self, architecture: &str) -> Option<u32> {
        let (is_machine_code, made_for) =
            parse(architecture).filter(|it| it.1 <= self.capability)?;
        let runs = !is_machine_code || (made_for / 10 == self.capability / 10 && !self.wants_ptx);
        runs.then_some((made_for + if is_machine_code { self.capability } else { 0 }) as u32)
    }

    fn compile(&self, source: Source<'_>) -> Result<Vec<u8>, Failure> {
        let (nvrtc, architecture) = self.choose()?;
        nvrtc.compile(source, &architecture).map(image::pack)
    }

    fn unpack<'a>(&self, binary: &'a [u8]) -> (&'a [u8], Resources) {
        image::unpack(binary).unwrap_or_default()
    }
}

/// Whether it names machine code, and the 90 of `sm_90` or `compute_90`.
fn parse(architecture: &str) -> Option<(bool, i32)> {
    let (kind, number) = architecture.split_once('_')?;
    let number = number.parse::<u16>().ok()?;
    (kind == "sm" || kind == "compute").then_some((kind == "sm", number.into()))
}

/// How to compile a bundle for `sm_90` or `compute_90`. It needs neither a device nor a driver.
pub fn destination(architecture: &str) -> Result<Destination, Failure> {
    let (nvrtc, capability) = Nvrtc::find(|nvrtc| match parse(architecture) {
        Some((_, capability)) if nvrtc.capabilities.contains(&capability) => {
            Ok((nvrtc, capability))
        }
        _ => {
            let known = Vec::from_iter(nvrtc.capabilities.iter().map(|it| format!("sm_{it}")));
            let reason = format!("{nvrtc} does not compile for {architecture:?}");
            Err(Failure::unavailable(reason, format!("choose from {}", known.join(", "))))
        }
    })?;
    let wanted = architecture.to_owned();
    Ok(Destination {
        target: Target::Cuda,
        architecture: wanted.clone(),
        printed_for: format!("sm_{capability}"),
        class: DeviceClass::Gpu,
        blocks: Blocks::ManyThreads,
        has_f64: true,
        compiler: nvrtc.to_string(),
        compile: Box::new(move |source| nvrtc.compile(source, &wanted).map(image::pack)),
    })
}

#[cfg(test)]
mod tests {
    use super::{Compiler, ForDevice};

    #[test]
    fn the_newest_cubin_that_runs_comes_first_and_ptx_last() {
        let rank = |name| ForDevice { capability: 86, driver: 13, wants_ptx: false }.rank_of(name);
        let ranks = ["sm_86", "sm_80", "compute_86", "compute_75"].map(|it| rank(it).unwrap());
        assert!(ranks.is_sorted_by(|better, worse| better > worse), "{ranks:?}");
        assert_eq!(["sm_75", "sm_89", "compute_90", "gfx90a"].map(rank), [None; 4]);
    }
}
