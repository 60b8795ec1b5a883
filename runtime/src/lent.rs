use crate::{Buffer, Context, Error, elements};
use isokern_core::{Plain, View, ViewMut};
use std::marker::PhantomData;
use std::ptr::NonNull;
use std::sync::Arc;

/// A slice of the host's that kernels can read: in place on the CPU backend, as a copy elsewhere.
#[derive(Debug)]
pub struct Lent<'a, T> {
    buffer: Buffer<T>,
    borrow: PhantomData<&'a [T]>,
}

impl<T: Plain> Lent<'_, T> {
    /// Lends all elements to a launch, for reading.
    pub fn view(&self) -> View<'_, T> {
        self.buffer.view()
    }
}

impl Context {
    /// Makes `values` readable by kernels.
    pub fn lend<'a, T: Plain>(self: &Arc<Self>, values: &'a [T]) -> Result<Lent<'a, T>, Error> {
        let buffer = if self.is_native() {
            // SAFETY: a `Lent` only reads, and only during `'a`.
            unsafe { Buffer::in_place(self, NonNull::from(values)) }
        } else {
            self.upload(values)?
        };
        Ok(Lent { buffer, borrow: PhantomData })
    }

    /// Has the kernels that `work` launches fill a new vector, which starts as `len` zeros.
    pub fn collect<T: Plain, E: From<Error>>(
        self: &Arc<Self>,
        len: usize,
        work: impl FnOnce(ViewMut<'_, T>) -> Result<(), E>,
    ) -> Result<Vec<T>, E> {
        if !self.is_native() {
            let mut buffer = self.zeroed(len)?;
            work(buffer.view_mut())?;
            return Ok(buffer.to_vec()?);
        }
        let mut values = elements::zeros(len).map_err(|failure| self.error(failure))?;
        self.lend_mut(&mut values, work)?;
        Ok(values)
    }

    /// Lets the kernels that `work` launches read and write `values`.
    pub fn lend_mut<T: Plain, R, E: From<Error>>(
        self: &Arc<Self>,
        values: &mut [T],
        work: impl FnOnce(ViewMut<'_, T>) -> Result<R, E>,
    ) -> Result<R, E> {
        let mut buffer = match self.is_native() {
            // SAFETY: the buffer is gone before `values` is used again.
            true => unsafe { Buffer::in_place(self, NonNull::from(&mut *values)) },
            false => self.upload(values)?,
        };
        let outcome =
            work(buffer.view_mut()).and_then(|result| Ok(buffer.verdict().map(|()| result)?));
        // Even after an error, since native code has written in place.
        let returned = match self.is_native() {
            true => buffer.hand_back(None).map(|()| values.iter_mut().for_each(T::canonicalize)),
            false => buffer.hand_back(Some(values)),
        };
        outcome.and_then(|result| Ok(returned.map(|()| result)?))
    }
}
