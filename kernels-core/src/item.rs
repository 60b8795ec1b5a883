use crate::kernel::{UnitKind, sealed::Sealed};
use crate::{DeviceType, Unit, gpu_hd};

/// One item of a launch. A kernel whose first parameter is an `Item` runs once for each, in any
/// order.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Item {
    index: usize,
    count: usize,
}

#[gpu_hd]
impl Item {
    /// Which item this is, from 0.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.index
    }

    /// How many items the launch has.
    pub fn count(self) -> usize {
        self.count
    }
}

impl Sealed for Item {}

#[gpu_hd]
impl Unit for Item {
    const KIND: UnitKind = UnitKind::Item;

    #[inline(always)]
    unsafe fn at(index: usize, count: usize) -> Self {
        Self { index, count }
    }
}
