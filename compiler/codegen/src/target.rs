use std::fmt;

/// A language that kernels are printed in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// CUDA C++, for NVRTC.
    Cuda,
    /// HIP C++, for hiprtc.
    Hip,
    /// OpenCL C 1.2.
    OpenCl,
}

impl Target {
    /// Every target.
    pub const ALL: &[Self] = &[Self::Cuda, Self::Hip, Self::OpenCl];

    /// The name of the backend that runs this language: `cuda`, `hip` or `opencl`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cuda => "cuda",
            Self::Hip => "hip",
            Self::OpenCl => "opencl",
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
