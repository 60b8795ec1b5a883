//! What is checked.

mod algorithms;
mod monte_carlo;
mod probes;
mod reference;

use crate::Arguments;
use anyhow::{Context, Result};
use isokern::{Device, KernelHandle};
use isokern_pipelines::arrays::Arrays;
use isokern_pipelines::{Options, Pipeline};

pub(crate) struct Suite {
    pub groups: Vec<Group>,
    /// Folders of reference cases that are named after no pipeline.
    pub unknown_folders: Vec<String>,
}

/// A pipeline, or some other kernels that belong together.
pub(crate) struct Group {
    pub name: &'static str,
    /// Those that the cases launch are added to these, so none goes uncompiled.
    pub kernels: Vec<KernelHandle>,
    pub cases: Vec<Case>,
}

/// Some launches on a fixed input.
pub(crate) struct Case {
    pub name: String,
    pub run: Box<Work>,
    /// The output, if a reference file holds it.
    pub expected: Option<Arrays>,
}

type Work = dyn Fn(&Device) -> Result<Arrays> + Sync;

impl Suite {
    pub fn new(groups: Vec<Group>) -> Self {
        Self { groups, unknown_folders: Vec::new() }
    }

    pub fn chosen(arguments: &Arguments) -> Result<Self> {
        let mut suite = Self::new(Vec::new());
        if arguments.pipeline.is_empty() {
            suite.groups.extend([probes::group(), algorithms::group(), monte_carlo::group()]);
        }
        for pipeline in Pipeline::all().iter().filter(|it| arguments.wants_pipeline(it.name())) {
            suite.groups.push(Group::of_pipeline(pipeline, arguments.seed)?);
        }
        if let Some(folder) = &arguments.reference {
            reference::add_cases(&mut suite, folder, arguments.mapping.as_deref())?;
        }
        Ok(suite)
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.groups.iter().flat_map(|group| &group.cases)
    }
}

impl Group {
    fn of_pipeline(pipeline: &'static Pipeline, seed: Option<u64>) -> Result<Self> {
        let name = pipeline.name();
        let case = |label: &str, input| {
            Case::of_pipeline(format!("{name} {label}"), pipeline, input, Options::default())
        };
        let samples = pipeline.samples().into_iter();
        let mut cases: Vec<_> =
            samples.map(|(it, input)| case(&format!("sample {it}"), input)).collect();
        if let Some(seed) = seed {
            let input = pipeline.generate(pipeline.usual_size(), seed);
            let input = input.with_context(|| format!("cannot generate an input for {name}"))?;
            cases.push(case(&format!("seed {seed}"), input));
        }
        Ok(Self { name, kernels: pipeline.kernels(), cases })
    }
}

impl Case {
    pub fn new(name: String, run: impl Fn(&Device) -> Result<Arrays> + Sync + 'static) -> Self {
        Self { name, run: Box::new(run), expected: None }
    }

    pub fn of_pipeline(
        name: String,
        pipeline: &'static Pipeline,
        input: Arrays,
        options: Options,
    ) -> Self {
        Self::new(name, move |device| Ok(pipeline.run(device, &input, &options)?.arrays))
    }
}
