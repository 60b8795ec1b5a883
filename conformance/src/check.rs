use crate::Arguments;
use crate::evidence::Evidence;
use crate::execution::{self, Trial};
use crate::report::{KernelRow, Report, Testimony};
use crate::suite::Suite;
use crate::variant::Variant;
use crate::witness::{Method, Witness};
use indicatif::ProgressBar;
use isokern::KernelHandle;
use std::thread;

/// Has every witness on this machine check `suite`.
pub(crate) fn check(suite: &Suite, arguments: &Arguments) -> Report {
    let witnesses = Witness::all(arguments);
    let plan = Plan::new(suite);
    // It draws itself only on a terminal.
    let progress = ProgressBar::new(witnesses.iter().map(|it| plan.steps(it) as u64).sum());
    let (plan, progress, fast_math) = (&plan, &progress, arguments.fast_math);
    let testimonies: Vec<_> = thread::scope(|scope| {
        let hear = |witness| scope.spawn(move || plan.hear(witness, fast_math, progress));
        let running: Vec<_> = witnesses.into_iter().map(hear).collect();
        running.into_iter().map(|it| it.join().expect("a witness does not panic")).collect()
    });
    progress.finish_and_clear();

    let mut objections = plan.objections.clone();
    for &required in arguments.required() {
        objections.extend(unmet(required, &testimonies).filter(|it| !objections.contains(it)));
    }
    if !testimonies.iter().any(Testimony::has_substance) {
        objections.push("nothing was compared or compiled".to_owned());
    }
    Report {
        kernels: plan.rows.clone(),
        cases: suite.cases().map(|case| case.name.clone()).collect(),
        reference_cases: suite.cases().filter(|case| case.expected.is_some()).count(),
        unknown_folders: suite.unknown_folders.clone(),
        testimonies,
        objections,
    }
}

/// What every witness goes through.
#[derive(Default)]
struct Plan<'a> {
    trials: Vec<Trial<'a>>,
    kernels: Vec<KernelHandle>,
    rows: Vec<KernelRow>,
    objections: Vec<String>,
}

impl<'a> Plan<'a> {
    fn new(suite: &'a Suite) -> Self {
        let mut plan = Self::default();
        for group in &suite.groups {
            plan.add_kernels(group.name, &group.kernels);
            for case in &group.cases {
                match Trial::prepare(case) {
                    Ok((trial, launched)) => {
                        plan.trials.push(trial);
                        plan.add_kernels(group.name, &launched);
                    }
                    Err(error) => {
                        let (case, variant) = (&case.name, Variant::plainest().name);
                        plan.objections
                            .push(format!("{case} fails on the CPU ({variant}): {error:#}"));
                    }
                }
            }
        }
        plan
    }

    fn add_kernels(&mut self, group: &'static str, kernels: &[KernelHandle]) {
        for kernel in kernels {
            if !self.kernels.contains(kernel) {
                self.kernels.push(*kernel);
                self.rows.push(KernelRow { name: kernel.name(), group });
            }
        }
    }

    fn steps(&self, witness: &Witness) -> usize {
        match &witness.method {
            Method::Run(variants) => variants.len() * self.trials.len(),
            Method::Compile(compiler) => compiler.architectures().len() * self.kernels.len(),
            Method::Skip => 0,
        }
    }

    fn hear(&self, witness: Witness, fast_math: bool, progress: &ProgressBar) -> Testimony {
        let outcome = match witness.method {
            Method::Run(all) => Some(execution::run_all(&all, &self.trials, fast_math, progress)),
            Method::Compile(it) => Some(it.compile_all(&self.kernels, fast_math, progress)),
            Method::Skip => None,
        };
        Testimony { evidence: witness.evidence, description: witness.description, outcome }
    }
}

/// Why the report lacks evidence that was required, if it does.
fn unmet(required: Evidence, testimonies: &[Testimony]) -> Option<String> {
    let mut why = "there is no such device".to_owned();
    for testimony in testimonies.iter().filter(|it| it.evidence.overlaps(required)) {
        why = match &testimony.outcome {
            Some(outcome) if outcome.skipped_cases.is_empty() => return None,
            Some(_) => "it lacks f64, which some cases need".to_owned(),
            None => testimony.description.clone(),
        };
    }
    Some(format!("{required} is required, but {why}"))
}
