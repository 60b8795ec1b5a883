use super::functions::Functions;
use isokern_macros::model;

#[model(of = [T; N])]
pub trait ArrayModel<T, const N: usize>: Sized {
    fn map<F: FnMut(T) -> U, U>(self, mut f: F) -> [U; N] {
        Functions::from_fn(|index| f(self[index]))
    }

    fn as_slice(&self) -> &[T] {
        self
    }

    fn as_mut_slice(&mut self) -> &mut [T] {
        self
    }

    fn each_ref(&self) -> [&T; N] {
        Functions::from_fn(|index| &self[index])
    }

    fn each_mut(&mut self) -> [&mut T; N] {
        Functions::from_fn(|index| &mut self[index])
    }
}

impl<T, const N: usize> ArrayModel<T, N> for [T; N] {}
