use core::ops::{Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};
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
        !self.contains(self.start())
    }
}

impl<T> RangeModel<T> for Range<T> {}
impl<T> RangeModel<T> for RangeInclusive<T> {}
impl<T> RangeModel<T> for RangeFrom<T> {}
impl<T> RangeModel<T> for RangeTo<T> {}
impl<T> RangeModel<T> for RangeToInclusive<T> {}
impl<T> HalfOpenRangeModel<T> for Range<T> {}
impl<T> InclusiveRangeModel<T> for RangeInclusive<T> {}
