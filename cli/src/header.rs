use anyhow::Result;
use isokern::{Header, device_fn};
use isokern_hep::tpc::dedx::{Accumulator, Calibration, truncated_mean};

#[derive(clap::Args)]
pub struct Arguments {
    /// What to print
    contents: Contents,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Contents {
    /// The dE/dx accumulator and calibration, in the namespace isokern::dedx
    Dedx,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let header = match arguments.contents {
        Contents::Dedx => Header::new("isokern::dedx")
            .function("start", device_fn!(Accumulator::new))
            .function("add_cluster", device_fn!(Accumulator::add_cluster))
            .function("add_subthreshold", device_fn!(Accumulator::add_subthreshold))
            .function("finish", device_fn!(Accumulator::finish))
            .function("truncated_mean", device_fn!(truncated_mean))
            .function("calibrate", device_fn!(Calibration::apply)),
    };
    crate::print(&header.print()?)
}
