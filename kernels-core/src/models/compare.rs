//! Comparisons, and the methods of their results.

use super::device::Device;
use crate::describe::Way;
use core::cmp::Ordering;
use isokern_macros::model;

#[model]
pub trait PartialEqModel<Rhs: ?Sized = Self>: PartialEq<Rhs> {
    fn eq(&self, other: &Rhs) -> bool {
        *self == *other
    }

    fn ne(&self, other: &Rhs) -> bool {
        *self != *other
    }
}

#[model]
pub trait PartialOrdModel<Rhs: ?Sized = Self>: PartialOrd<Rhs> {
    #[builtin(PartialCmp)]
    fn partial_cmp(&self, other: &Rhs) -> Option<Ordering> {}

    fn lt(&self, other: &Rhs) -> bool {
        *self < *other
    }

    fn le(&self, other: &Rhs) -> bool {
        *self <= *other
    }

    fn gt(&self, other: &Rhs) -> bool {
        *self > *other
    }

    fn ge(&self, other: &Rhs) -> bool {
        *self >= *other
    }
}

#[model]
pub trait OrdModel: Ord {
    #[builtin(Cmp)]
    fn cmp(&self, other: &Self) -> Ordering {}

    #[builtin(Provided(Way::Next))]
    fn min(self, other: Self) -> Self
    where
        Self: Sized,
    {
        if other < self { other } else { self }
    }

    #[builtin(Provided(Way::Next))]
    fn max(self, other: Self) -> Self
    where
        Self: Sized,
    {
        if other < self { self } else { other }
    }

    #[builtin(Provided(Way::Next))]
    fn clamp(self, min: Self, max: Self) -> Self
    where
        Self: Sized,
    {
        if Device::is_integer(&self) {
            assert!(min <= max, "min > max");
        } else {
            assert!(min <= max);
        }
        if self < min {
            min
        } else if self > max {
            max
        } else {
            self
        }
    }
}

#[model(of = Ordering)]
pub trait OrderingModel: Sized {
    fn is_eq(self) -> bool {
        matches!(self, Ordering::Equal)
    }

    fn is_ne(self) -> bool {
        !matches!(self, Ordering::Equal)
    }

    fn is_lt(self) -> bool {
        matches!(self, Ordering::Less)
    }

    fn is_ge(self) -> bool {
        !matches!(self, Ordering::Less)
    }

    fn is_gt(self) -> bool {
        matches!(self, Ordering::Greater)
    }

    fn is_le(self) -> bool {
        !matches!(self, Ordering::Greater)
    }

    fn reverse(self) -> Ordering {
        match self {
            Ordering::Less => Ordering::Greater,
            Ordering::Equal => Ordering::Equal,
            Ordering::Greater => Ordering::Less,
        }
    }

    fn then(self, other: Ordering) -> Ordering {
        if self.is_eq() { other } else { self }
    }

    fn then_with<F: FnOnce() -> Ordering>(self, f: F) -> Ordering {
        if self.is_eq() { f() } else { self }
    }
}

#[model(of = bool)]
pub trait BoolModel: Sized {
    fn then_some<T>(self, value: T) -> Option<T> {
        if self { Some(value) } else { None }
    }

    fn then<T, F: FnOnce() -> T>(self, f: F) -> Option<T> {
        if self { Some(f()) } else { None }
    }
}

impl<T: PartialEq<Rhs> + ?Sized, Rhs: ?Sized> PartialEqModel<Rhs> for T {}
impl<T: PartialOrd<Rhs> + ?Sized, Rhs: ?Sized> PartialOrdModel<Rhs> for T {}
impl<T: Ord + ?Sized> OrdModel for T {}
impl OrderingModel for Ordering {}
impl BoolModel for bool {}
