//! What an algorithm does on a kind of device. No result depends on it.

use super::Launcher;
use super::geometry::TILE;
use crate::{Blocks, DeviceInfo, Error, KernelHandle};

/// All about a device that an algorithm's choices depend on.
#[derive(Clone, Copy)]
pub(super) struct Hardware {
    pub blocks: Blocks,
    /// Whether a block may wait for one that has started.
    pub keeps_progress: bool,
}

/// Between them, these launch every kernel that any device does.
const EVERY_KIND: [Hardware; 3] = [
    Hardware { blocks: Blocks::SingleThread { at_once: 1 }, keeps_progress: false },
    Hardware { blocks: Blocks::ManyThreads, keeps_progress: false },
    Hardware { blocks: Blocks::ManyThreads, keeps_progress: true },
];

/// An algorithm's choices, as a pure function of the device's properties.
pub(super) trait Plan: Sized + 'static {
    fn new(hardware: Hardware) -> Self;

    /// All that it launches for input of any length.
    fn kernels(&self) -> Vec<KernelHandle>;

    /// What a bundle must hold.
    fn kernels_everywhere() -> Vec<KernelHandle> {
        let mut all = EVERY_KIND.map(|hardware| Self::new(hardware).kernels()).concat();
        all.sort_by_key(KernelHandle::name);
        all.dedup();
        all
    }

    /// The plan for a device. The CPU also lists the kernels of the others, since users take those
    /// of a bundle from a run on it.
    fn of(on: &Launcher<'_>) -> Result<Self, Error> {
        let device = on.device();
        if device.context.is_native() {
            device.context.list_once::<Self>(Self::kernels_everywhere)?;
        }
        let DeviceInfo { blocks, keeps_progress, .. } = *device.info();
        Ok(Self::new(Hardware { blocks, keeps_progress }))
    }
}

/// The span of a block, for work whose result cannot depend on it: short enough to fill the device,
/// and long enough to pay for what each block does once.
#[derive(Clone, Copy)]
pub(super) struct Spans {
    most: usize,
    least_tiles: usize,
}

impl Spans {
    pub fn new(blocks: Blocks) -> Self {
        match blocks {
            Blocks::SingleThread { .. } => Self { most: 128, least_tiles: 8 },
            Blocks::ManyThreads => Self { most: 2048, least_tiles: 2 },
        }
    }

    pub fn length(self, len: usize) -> usize {
        len.div_ceil(self.most * TILE).max(self.least_tiles) * TILE
    }
}
