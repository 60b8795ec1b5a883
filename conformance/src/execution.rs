use crate::report::{Fault, Outcome};
use crate::suite::Case;
use crate::variant::Variant;
use indicatif::ProgressBar;
use isokern::{Device, Failure, KernelHandle};
use isokern_pipelines::arrays::Arrays;
use std::borrow::Cow;

/// A case, with the output that every variant must give.
pub(crate) struct Trial<'a> {
    case: &'a Case,
    expected: Cow<'a, Arrays>,
}

impl<'a> Trial<'a> {
    /// Where no file holds the output, the plainest variant gives it. Also tells what that launches.
    pub fn prepare(case: &'a Case) -> anyhow::Result<(Self, Vec<KernelHandle>)> {
        let device = Variant::plainest().open(false)?;
        let output = (case.run)(&device)?;
        let expected = case.expected.as_ref().map_or(Cow::Owned(output), Cow::Borrowed);
        Ok((
            Self { case, expected },
            Vec::from_iter(device.kernels().into_iter().filter(|it| device.has_loaded(it))),
        ))
    }

    fn source_of_truth(&self) -> String {
        match self.case.expected {
            Some(_) => "its reference file".to_owned(),
            None => format!("the CPU ({})", Variant::plainest().name),
        }
    }

    fn find_fault(&self, device: &Device, outcome: &mut Outcome) -> Option<Fault> {
        let output = match (self.case.run)(device) {
            Ok(output) => output,
            Err(error) if needs_f64(&error) => {
                outcome.skipped_cases.insert(self.case.name.clone());
                return None;
            }
            Err(error) => return Some(Fault::new("fails", format_args!("{error:#}"))),
        };
        outcome.checks += 1;
        outcome.values += self.expected.element_count();
        let differences = output.differences(&self.expected);
        (!differences.is_empty()).then(|| Fault::differs(&self.source_of_truth(), differences))
    }

    /// A device remembers all that it has ever launched, so a new one runs this case alone.
    fn kernels_on(&self, variant: &Variant, fast_math: bool) -> Vec<&'static str> {
        let Ok(device) = variant.open(fast_math) else { return Vec::new() };
        drop((self.case.run)(&device));
        launched_on(&device)
    }
}

/// The CPU also lists kernels that only other devices launch.
pub(crate) fn launched_on(device: &Device) -> Vec<&'static str> {
    device.kernels().iter().filter(|it| device.has_loaded(it)).map(KernelHandle::name).collect()
}

fn needs_f64(error: &anyhow::Error) -> bool {
    let of_device = match error.downcast_ref() {
        Some(isokern_pipelines::Error::Device(error)) => Some(error),
        _ => error.downcast_ref::<isokern::Error>(),
    };
    of_device.is_some_and(|error| matches!(error.failure(), Failure::NoF64))
}

pub(crate) fn run_all(
    variants: &[Variant],
    trials: &[Trial<'_>],
    fast_math: bool,
    progress: &ProgressBar,
) -> Outcome {
    let mut outcome = Outcome::default();
    for variant in variants {
        outcome.variants.push(variant.name.clone());
        let device = match variant.open(fast_math) {
            Ok(device) => device,
            // A device that the self-test refuses did compute other bits, so this is no skip.
            Err(error) => {
                let advice = "To check the others without it, name them in --only.";
                let fault = Fault::new("cannot be used", format!("{}\n{advice}", error.failure()));
                outcome.record(fault, &variant.name);
                break;
            }
        };
        for trial in trials {
            if let Some(fault) = trial.find_fault(&device, &mut outcome) {
                let fault = outcome.record(fault.of_case(&trial.case.name), &variant.name);
                if fault.kernels.is_empty() {
                    fault.kernels = trial.kernels_on(variant, fast_math);
                }
            }
            progress.inc(1);
        }
        outcome.reached.extend(launched_on(&device));
    }
    outcome
}
