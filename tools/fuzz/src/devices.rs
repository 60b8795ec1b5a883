//! The devices under test, and a way to plant a bug in what the printer gives them.

use anyhow::{Result, anyhow, bail};
use clap::ValueEnum;
use isokern::{Device, DeviceInfo, DeviceOptions, Failure, Schedule, Target};
use isokern_emulator::{Machine, Order, WarpWidth};
use isokern_runtime::{Backend, Code, Memory, Module, Source};
use isokern_simulator::{CUDA, HIP};
use isokern_test_support::with_header;
use std::fmt;

/// What a batch is run on. The tester passes these options on to it.
#[derive(Clone, Debug, clap::Parser)]
pub struct Bench {
    /// Chooses the programs and their inputs
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// What to compare with rustc
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "opencl,opencl-serial,emulated-cuda,emulated-hip"
    )]
    pub devices: Vec<Subject>,
    /// How a function gets to the devices. Programs of blocks are always kernels
    #[arg(long, value_enum, default_value_t)]
    pub form: Form,
    /// Builds the programs as Cargo's `release` profile does, which tests rustc's optimiser too
    #[arg(long)]
    pub optimise: bool,
    /// Tests the tester, by replacing text in the source that the emulated devices compile
    #[arg(long, num_args = 2, value_names = ["RIGHT", "WRONG"], allow_hyphen_values = true)]
    pub plant: Vec<String>,
}

/// What a function is made part of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Form {
    /// A kernel with one input for each item
    #[default]
    Kernel,
    /// A kernel whose argument is the input, which a GPU then computes on its scalar unit
    Uniform,
    /// An exported header, on simulated devices or, built by the host's compiler, emulated ones
    Header,
}

/// A device to compare with rustc.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Subject {
    /// The first OpenCL device
    Opencl,
    /// The same with blocks of one thread, as a program gets it on a processor
    OpenclSerial,
    /// The first NVIDIA GPU
    Cuda,
    /// The first AMD GPU
    Hip,
    /// What NVRTC makes of it, for compute_90 and compute_75
    CudaSimulated,
    /// What hiprtc makes of it, for gfx90a and gfx942
    HipSimulated,
    /// CUDA source, built by the host's C++ compiler
    EmulatedCuda,
    /// HIP source, built by the host's C++ compiler
    EmulatedHip,
}

impl Subject {
    /// Below, at and above a warp and a tile, and a group of lanes. Only GPUs get many, since the
    /// rest compile slowly.
    pub fn block_sizes(self) -> &'static [u32] {
        match self {
            Self::OpenclSerial => &[1],
            Self::EmulatedCuda => &[7, 8],
            Self::Opencl => &[32],
            Self::EmulatedHip => &[96],
            Self::Cuda | Self::Hip | Self::CudaSimulated | Self::HipSimulated => &[7, 8, 96],
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&name_of(self))
    }
}

fn name_of(value: &impl ValueEnum) -> String {
    value.to_possible_value().expect("no variant is skipped").get_name().to_owned()
}

impl Bench {
    pub(crate) fn arguments(&self) -> Vec<String> {
        let devices = self.devices.iter().map(|subject| format!("--devices={subject}"));
        let plant = self.plant.first().map(|_| "--plant".to_owned());
        devices
            .chain([format!("--seed={}", self.seed), format!("--form={}", name_of(&self.form))])
            .chain(plant)
            .chain(self.plant.clone())
            .collect()
    }

    /// Opens one device, or says why it cannot be had.
    pub fn open(&self, subject: Subject, block_size: u32) -> Result<Device> {
        self.open_for(subject, block_size, None)
    }

    /// The same, to compile a user's source in place of the printed one, if there is any.
    pub(crate) fn open_for(
        &self,
        subject: Subject,
        block_size: u32,
        users_source: Option<String>,
    ) -> Result<Device> {
        let options = DeviceOptions::new().cache_folder(None).self_test(false);
        let options = options.block_size(block_size);
        let (target, warp_width, order) = match subject {
            Subject::EmulatedCuda => (Target::Cuda, WarpWidth::Narrow, Order::Ascending),
            Subject::EmulatedHip => (Target::Hip, WarpWidth::Wide, Order::Descending),
            // Each block size gets one of the vendor's two architectures.
            Subject::CudaSimulated | Subject::HipSimulated => {
                let index = usize::from(block_size != subject.block_sizes()[0]);
                let simulator = if subject == Subject::CudaSimulated { &CUDA } else { &HIP };
                let options = options.schedule(Schedule::Shuffled(self.seed));
                return Ok(match users_source {
                    Some(text) => with_header((simulator, index), &options, text)?,
                    None => Device::open_with(&format!("{subject}:{index}"), &options)?,
                });
            }
            _ if self.form == Form::Header => {
                bail!("{subject} cannot run a header: choose simulated or emulated --devices")
            }
            Subject::OpenclSerial => return Ok(Device::open_with("opencl", &options)?),
            real => return Ok(Device::open_with(&real.to_string(), &options)?),
        };
        let machine = Machine { target, warp_width, order };
        let emulator =
            isokern_emulator::open(machine).map_err(|why| anyhow!("{subject}: {why}"))?;
        let planted = Planted { emulator, users_source, plant: self.plant.clone() };
        Ok(Device::from_backend(Box::new(planted), &options)?)
    }
}

struct Planted {
    emulator: Box<dyn Backend>,
    users_source: Option<String>,
    plant: Vec<String>,
}

impl Backend for Planted {
    fn info(&self) -> &DeviceInfo {
        self.emulator.info()
    }

    fn target(&self) -> Option<Target> {
        self.emulator.target()
    }

    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>, Failure> {
        self.emulator.allocate(bytes)
    }

    fn load(&self, code: Code<'_>) -> Result<Box<dyn Module>, Failure> {
        let Code::Source(source) = code else { return self.emulator.load(code) };
        let edits = self.plant.chunks_exact(2);
        let text = self.users_source.as_deref().unwrap_or(source.text);
        let text = edits.fold(text.to_owned(), |text, edit| text.replace(&edit[0], &edit[1]));
        self.emulator.load(Code::Source(Source { text: &text, ..source }))
    }
}
