use crate::evidence::Evidence;
use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
use isokern_pipelines::{Pipeline, is_same_file};
use std::path::{self, Path, PathBuf};

/// The command line of `isokern conformance`.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Arguments {
    /// Also check the cases DIR/PIPELINE/NAME.in.npz against NAME.out.npz
    #[arg(long, value_name = "DIR")]
    pub(crate) reference: Option<PathBuf>,
    /// The TPC mapping tables of those cases [default: DIR/tpc-mapping]
    #[arg(long, value_name = "DIR", requires = "reference")]
    pub(crate) mapping: Option<PathBuf>,
    /// Fail if any of these is skipped: cpu, opencl, cuda, hip (a real device, or one such as
    /// cuda:1), cuda-simulated, hip-simulated, cuda-emulated, hip-emulated, cuda-compiled,
    /// hip-compiled
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub(crate) require: Vec<Evidence>,
    /// Check only these, and require them; the names are those of --require
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub(crate) only: Vec<Evidence>,
    /// Check only these pipelines
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = pipeline_names())]
    pub(crate) pipeline: Vec<String>,
    /// Also check each pipeline on a full-size input generated from this seed
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// Run each simulated device in one geometry even if it is required, and each emulator in two of four
    #[arg(long)]
    pub(crate) quick: bool,
    /// Let the device compilers fuse and approximate, to see the check fail
    #[arg(long)]
    pub(crate) fast_math: bool,
    /// Also write the report as JSON
    #[arg(long, value_name = "FILE")]
    pub(crate) json: Option<PathBuf>,
}

fn pipeline_names() -> PossibleValuesParser {
    PossibleValuesParser::new(Pipeline::all().iter().map(Pipeline::name))
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

impl Arguments {
    /// Refuses now what would otherwise fail after minutes of work.
    pub(crate) fn validate(&self) -> Result<()> {
        if let Some(file) = &self.json {
            let name = file.display();
            ensure!(!file.is_dir(), "cannot write {name}: it is a folder");
            let has_folder = path::absolute(file)?.parent().is_some_and(|folder| folder.is_dir());
            ensure!(has_folder, "cannot write {name}: its folder does not exist");
            // Cases lie one folder down, as do the tables unless they are named.
            let folders =
                self.reference.iter().flat_map(|root| entries(root)).chain(self.mapping.clone());
            for read in folders.flat_map(|folder| entries(&folder)) {
                let is_input = read.extension().is_some_and(|it| it == "npz" || it == "txt");
                let replaces = is_input && is_same_file(file, &read);
                ensure!(!replaces, "writing {name} would replace the input {}", read.display());
            }
        }
        Ok(())
    }

    pub(crate) fn required(&self) -> impl Iterator<Item = &Evidence> {
        self.require.iter().chain(&self.only)
    }

    pub(crate) fn wants(&self, evidence: Evidence) -> bool {
        self.only.is_empty() || self.required().any(|wanted| wanted.overlaps(evidence))
    }

    pub(crate) fn wants_pipeline(&self, name: &str) -> bool {
        self.pipeline.is_empty() || self.pipeline.iter().any(|wanted| wanted == name)
    }
}
