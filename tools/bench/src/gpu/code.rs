//! `--gpu-code`: what the vendors' compilers make of isokern's kernels and of the peers.

use super::library::{Library, beside_nvcc};
use super::listing::{self, Counts};
use super::peer;
use crate::session::is_wanted;
use crate::workload;
use anyhow::{Context, Result, ensure};
use isokern::{KernelHandle, Target};
use isokern_runtime::{Failure, Source};
use std::io::Write;
use std::process::Command;

/// The most that a figure should be, over the peer's.
const TOLERANCE: f64 = 1.15;

#[derive(Clone, Copy)]
pub enum Gpu {
    Nvidia,
    Amd,
}

/// A compiled kernel, with what each thread takes.
pub struct Binary {
    pub registers: u32,
    pub spilled_bytes: u32,
    pub stack_bytes: u32,
    image: Vec<u8>,
}

impl Gpu {
    pub const ALL: [Self; 2] = [Self::Nvidia, Self::Amd];

    pub fn architecture(self) -> &'static str {
        match self {
            Self::Nvidia => "sm_90",
            Self::Amd => "gfx90a",
        }
    }

    pub fn compiler(self) -> Result<String, Failure> {
        match self {
            Self::Nvidia => isokern_backend_cuda::compiler_version(),
            Self::Amd => isokern_backend_hip::compiler_version(),
        }
    }

    pub fn compile_ours(self, kernel: &KernelHandle) -> Result<Binary> {
        let target = match self {
            Self::Nvidia => Target::Cuda,
            Self::Amd => Target::Hip,
        };
        let program = kernel.program(target, self.architecture())?;
        let fast_math = kernel.options().fast_math();
        self.compile(Source { text: &program.text, entry: &program.entry, fast_math })
    }

    pub fn compile_peer(self, function: &str) -> Result<Binary> {
        self.compile(Source { text: &peer::source(function), entry: peer::ENTRY, fast_math: false })
    }

    fn compile(self, source: Source<'_>) -> Result<Binary> {
        let (figures, image) = match self {
            Self::Nvidia => isokern_backend_cuda::compile(source, self.architecture())
                .map(|it| ([it.registers, it.spilled_bytes, it.stack_bytes], it.binary))?,
            Self::Amd => isokern_backend_hip::compile(source, self.architecture())
                .map(|it| ([it.registers, it.spilled_bytes, it.stack_bytes], it.binary))?,
        };
        let [registers, spilled, stack] =
            figures.map(|figure| figure.context("the compiler did not report on registers"));
        Ok(Binary { registers: registers?, spilled_bytes: spilled?, stack_bytes: stack?, image })
    }

    fn disassemble(self, binary: &Binary) -> Result<Counts> {
        let (program, options, source): (_, &[_], _) = match self {
            Self::Nvidia => (beside_nvcc("nvdisasm"), &["--print-code"], "`cargo xtask install`"),
            Self::Amd => ("llvm-objdump".into(), &["-d", "--symbolize-operands"], "Debian's llvm"),
        };
        let mut file = tempfile::NamedTempFile::new()?;
        file.write_all(&binary.image)?;
        let output = Command::new(&program).args(options).arg(file.path()).output();
        let program = program.display();
        let output = output.with_context(|| format!("cannot start {program}; {source} has it"))?;
        let counts = listing::count(&String::from_utf8_lossy(&output.stdout));
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success() && counts.instructions > 0,
            "{program} failed: {complaint}"
        );
        Ok(counts)
    }
}

pub fn print(filters: &[String]) -> Result<()> {
    let mut rows = 0;
    for gpu in Gpu::ALL {
        println!("{}: {}", gpu.architecture(), gpu.compiler()?);
    }
    println!("\n| Work | For | Registers | Spilled | Stack | Instructions | For each product |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    for gpu in Gpu::ALL {
        for workload in workload::for_gpu(super::SIZES) {
            if is_wanted(filters, gpu.architecture(), &workload.name) {
                let sides =
                    [gpu.compile_ours(&workload.kernel)?, gpu.compile_peer(workload.function)?];
                println!(
                    "| {} | {} | {} |",
                    workload.name,
                    gpu.architecture(),
                    compare(gpu, &sides)?
                );
                rows += 1;
            }
        }
    }
    #[cfg(feature = "pipelines")]
    {
        rows += print_pipelines(filters)? + super::counters::print(filters)?;
    }
    if is_wanted(filters, Gpu::Nvidia.architecture(), "CUB") {
        Library::with_nvcc(Gpu::Nvidia.architecture())?.context(super::NO_NVCC)?;
        println!("\nThe peers that use CUB compile and link for {}.", Gpu::Nvidia.architecture());
        rows += 1;
    }
    ensure!(rows > 0, "no row matches {filters:?}");
    Ok(())
}

/// Each cell has our figure and the peer's, in bold if ours is too high.
fn compare(gpu: Gpu, sides: &[Binary; 2]) -> Result<String> {
    let counts = [gpu.disassemble(&sides[0])?, gpu.disassemble(&sides[1])?];
    let cell = |decimals: usize, [ours, theirs]: [f64; 2]| {
        let bold = if ours > theirs * TOLERANCE { "**" } else { "" };
        format!("{bold}{ours:.decimals$} / {theirs:.decimals$}{bold}")
    };
    let whole = |figure: fn(&Binary) -> u32| cell(0, sides.each_ref().map(|it| figure(it).into()));
    let in_loop = counts[0].per_multiplication.zip(counts[1].per_multiplication);
    let cells = [
        whole(|it| it.registers),
        whole(|it| it.spilled_bytes),
        whole(|it| it.stack_bytes),
        cell(0, counts.map(|it| it.instructions as f64)),
        in_loop.map_or("no loop".to_owned(), |both| cell(2, both.into())),
    ];
    Ok(cells.join(" | "))
}

#[cfg(feature = "pipelines")]
fn print_pipelines(filters: &[String]) -> Result<usize> {
    println!("\n| Pipeline | For | Kernels | Most registers | Spilled | Kernels with a stack |");
    println!("|---|---|--:|--:|--:|---|");
    let mut rows = 0;
    for gpu in Gpu::ALL {
        let is_chosen =
            |it: &&isokern_pipelines::Pipeline| is_wanted(filters, gpu.architecture(), it.name());
        for pipeline in isokern_pipelines::Pipeline::all().iter().filter(is_chosen) {
            let (mut registers, mut spilled, mut stacks) = (0, 0, Vec::new());
            let kernels = pipeline.kernels();
            for kernel in &kernels {
                let binary = gpu.compile_ours(kernel)?;
                registers = registers.max(binary.registers);
                spilled += binary.spilled_bytes;
                let name =
                    disqualified::ShortName(kernel.name().split('<').next().unwrap_or_default());
                stacks.extend(
                    (binary.stack_bytes > 0).then(|| format!("`{name}` {}", binary.stack_bytes)),
                );
            }
            let (name, architecture, count) = (pipeline.name(), gpu.architecture(), kernels.len());
            let stacks = if stacks.is_empty() { "none".to_owned() } else { stacks.join(", ") };
            println!("| {name} | {architecture} | {count} | {registers} | {spilled} | {stacks} |");
            rows += 1;
        }
    }
    Ok(rows)
}
