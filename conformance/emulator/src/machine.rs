use isokern_runtime::Target;

/// What an emulated device is like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Machine {
    /// [`Target::Cuda`] or [`Target::Hip`].
    pub target: Target,
    /// What `warpSize` and the warp functions go by.
    pub warp_width: WarpWidth,
    /// The order of the blocks, and of the threads between two barriers.
    pub order: Order,
}

impl Machine {
    /// Like an NVIDIA GPU.
    pub const CUDA: Self =
        Self { target: Target::Cuda, warp_width: WarpWidth::Narrow, order: Order::Ascending };
    /// Like an AMD GPU, and unlike [`Self::CUDA`] in every way.
    pub const HIP: Self =
        Self { target: Target::Hip, warp_width: WarpWidth::Wide, order: Order::Descending };
}

/// The threads in a warp.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarpWidth {
    /// As on NVIDIA's GPUs and AMD's RDNA.
    Narrow = 32,
    /// As on AMD's CDNA.
    Wide = 64,
}

/// A missing barrier gives another result in one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// From index 0 up.
    Ascending,
    /// From the last index down.
    Descending,
}

impl Order {
    pub(crate) fn indices(self, count: u32) -> impl Iterator<Item = u32> {
        (0..count).map(move |step| if self == Self::Ascending { step } else { count - 1 - step })
    }
}
