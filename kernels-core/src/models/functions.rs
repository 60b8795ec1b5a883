use super::device::Device;
use core::iter::{FromFn, Once, Repeat, Successors, Zip};
use isokern_macros::model;

/// The free functions of `core`, other than those that make iterators.
pub enum Functions {}

#[model]
impl Functions {
    pub fn swap<T>(x: &mut T, y: &mut T) {
        let held = *x;
        *x = *y;
        *y = held;
    }

    pub fn replace<T>(dest: &mut T, src: T) -> T {
        let held = *dest;
        *dest = src;
        held
    }

    pub fn take<T: Default>(dest: &mut T) -> T {
        Functions::replace(dest, T::default())
    }

    pub fn drop<T>(_: T) {}

    pub fn min<T: Ord>(a: T, b: T) -> T {
        a.min(b)
    }

    pub fn max<T: Ord>(a: T, b: T) -> T {
        a.max(b)
    }

    pub fn from_fn<T, const N: usize, F: FnMut(usize) -> T>(mut f: F) -> [T; N] {
        let mut array: [T; N] = Device::zeroed();
        for index in 0..N {
            // This tells the generator what `T` is, if only a closure's value can.
            let element: T = f(index);
            array[index] = element;
        }
        array
    }
}

/// The free functions of `core::iter`.
pub enum IteratorFunctions {}

#[model]
impl IteratorFunctions {
    pub fn zip<A: IntoIterator, B: IntoIterator>(a: A, b: B) -> Zip<A::IntoIter, B::IntoIter> {
        a.into_iter().zip(b)
    }

    pub fn once<T>(value: T) -> Once<T> {
        Device::reinterpret(Some(value).into_iter())
    }

    #[builtin(Adapt(Adaptor::Repeat))]
    pub fn repeat<T: Clone>(value: T) -> Repeat<T> {}

    #[builtin(Adapt(Adaptor::FromFn))]
    pub fn from_fn<T, F: FnMut() -> Option<T>>(f: F) -> FromFn<F> {}

    #[builtin(Adapt(Adaptor::Successors))]
    pub fn successors<T, F: FnMut(&T) -> Option<T>>(first: Option<T>, f: F) -> Successors<T, F> {}
}
