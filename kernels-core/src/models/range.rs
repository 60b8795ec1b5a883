use super::device::Device;
use crate::gpu_hd;
use core::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use isokern_macros::model;

#[model]
pub trait RangeModel<T> {
    #[builtin(RangeContains)]
    fn contains<U>(&self, item: &U) -> bool
    where
        T: PartialOrd<U>,
        U: PartialOrd<T> + ?Sized,
    {
    }
}

#[model(of = Range<T>)]
pub trait HalfOpenRangeModel<T> {
    fn is_empty(&self) -> bool
    where
        T: PartialOrd,
    {
        !(self.start < self.end)
    }
}

#[model(of = RangeInclusive<T>)]
pub trait InclusiveRangeModel<T> {
    #[builtin(RangeStart)]
    fn start(&self) -> &T {}

    #[builtin(RangeEnd)]
    fn end(&self) -> &T {}

    fn is_empty(&self) -> bool
    where
        T: PartialOrd,
    {
        Device::is_exhausted(self) || !(*self.start() <= *self.end())
    }
}

impl<T> RangeModel<T> for Range<T> {}
impl<T> RangeModel<T> for RangeInclusive<T> {}
impl<T> RangeModel<T> for RangeFrom<T> {}
impl<T> RangeModel<T> for RangeTo<T> {}
impl<T> RangeModel<T> for RangeToInclusive<T> {}
impl<T> HalfOpenRangeModel<T> for Range<T> {}
impl<T> InclusiveRangeModel<T> for RangeInclusive<T> {}

/// Where a range of indices starts.
#[gpu_hd]
pub trait FirstIndex {
    fn first_index(&self) -> usize {
        0
    }
}

#[gpu_hd]
impl FirstIndex for Range<usize> {
    fn first_index(&self) -> usize {
        self.start
    }
}

#[gpu_hd]
impl FirstIndex for RangeFrom<usize> {
    fn first_index(&self) -> usize {
        self.start
    }
}

#[gpu_hd]
impl FirstIndex for RangeInclusive<usize> {
    fn first_index(&self) -> usize {
        *self.start()
    }
}

#[gpu_hd]
impl FirstIndex for RangeTo<usize> {}

#[gpu_hd]
impl FirstIndex for RangeToInclusive<usize> {}

#[gpu_hd]
impl FirstIndex for RangeFull {}
