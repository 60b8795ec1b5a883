use crate::process;
use crate::tools::Tools;
use anyhow::{Context, Result};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

const DEBIAN_PACKAGES: &[&str] = &[
    "g++",
    "libmpfr-dev",
    "libtbb-dev",
    "ocl-icd-opencl-dev",
    "pocl-opencl-icd",
    "oclgrind",
    "valgrind",
    // The examples
    "cmake",
    "make",
    "pkg-config",
    "libopenmpi-dev",
    "openmpi-bin",
    // rusticl
    "mesa-opencl-icd",
    "libclc-15",
];
const NVRTC: &str = "nvidia-cuda-nvrtc==13.0.88";
/// What compiles the benchmark's peers that use CUB, and disassembles.
const NVCC: &str = "nvidia-cuda-cccl==13.0.85 \
    nvidia-cuda-crt==13.0.88 \
    nvidia-cuda-nvcc==13.0.88 \
    nvidia-cuda-nvdisasm==13.5.76 \
    nvidia-cuda-runtime==13.0.96 \
    nvidia-nvvm==13.0.88";
const HIPRTC: &str = "hip-runtime-amd=6.3.3";
/// The benchmark's strongest peers on a CPU. ISPC needs older libraries than the other two.
const VECTOR_LIBRARIES: &str = "libhwy=1.4.0 sleef=3.9.0";
const ISPC: &str = "ispc=1.17.0";
const INTEL_OPENCL: &str = "intel-opencl-rt=2026.2.0";

pub fn run() -> Result<()> {
    let tools = Tools::locate()?;
    from_debian().context("cannot install the Debian packages")?;
    once(NVRTC, &tools.nvrtc(), from_pypi)?;
    once(NVCC, &tools.nvcc(), from_pypi)?;
    once(HIPRTC, &tools.rocm(), from_conda_forge)?;
    once(VECTOR_LIBRARIES, &tools.vector_libraries(), from_conda_forge)?;
    once(ISPC, &tools.ispc(), from_conda_forge)?;
    once(INTEL_OPENCL, &tools.intel_opencl(), from_conda_forge)
}

fn from_debian() -> Result<()> {
    let is_installed = |package: &&str| {
        let mut query = Command::new("dpkg-query");
        let output = query.args(["--show", "--showformat=${db:Status-Status}", package]).output();
        output.is_ok_and(|output| output.stdout == b"installed")
    };
    if DEBIAN_PACKAGES.iter().all(is_installed) {
        return Ok(());
    }
    let is_root = fs::metadata("/proc/self")?.uid() == 0;
    let apt = |action| {
        let mut command = Command::new(if is_root { "env" } else { "sudo" });
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", action]);
        command
    };
    process::run(&mut apt("update"))?;
    process::run(apt("install").arg("--no-install-recommends").args(DEBIAN_PACKAGES))
}

/// Installs `package` unless a finished install of that version is there.
fn once(package: &str, folder: &Path, installer: fn(&str, &Path) -> Command) -> Result<()> {
    let receipt = folder.join("isokern-installed");
    if fs::read_to_string(&receipt).is_ok_and(|installed| installed == package) {
        return Ok(());
    }
    eprintln!("Installing {package} in {}", folder.display());
    process::run(&mut installer(package, folder))
        .with_context(|| format!("cannot install {package}"))?;
    Ok(fs::write(receipt, package)?)
}

fn from_pypi(package: &str, folder: &Path) -> Command {
    let mut pip = Command::new("python3");
    pip.args(["-m", "pip", "install", "--quiet", "--no-deps", "--upgrade", "--target"]);
    pip.arg(folder).args(package.split_whitespace());
    pip
}

fn from_conda_forge(package: &str, folder: &Path) -> Command {
    let mut micromamba = Command::new("micromamba");
    micromamba.args(["create", "--yes", "--quiet", "--override-channels"]);
    micromamba
        .args(["--channel", "conda-forge", "--prefix"])
        .arg(folder)
        .args(package.split_whitespace());
    micromamba
}
