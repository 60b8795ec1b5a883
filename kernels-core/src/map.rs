use crate::describe::{Describe, Forwarded, Mirrored, Probe, Slot, conjure};
use crate::{Item, Kernel, Plain, gpu_hd};
use core::marker::PhantomData;

/// The kernel behind `map!`: it applies the function `F`, which `D` describes, to each element.
pub struct Map<T, U, F, D>(PhantomData<Slot<(T, U, F, D)>>);

impl<T, U, F, D> Clone for Map<T, U, F, D> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, U, F, D> Copy for Map<T, U, F, D> {}

#[allow(non_snake_case, reason = "that is how a probe is named")]
impl<T, U, F: Fn(T) -> U + Copy, D: Describe> Map<T, U, F, D> {
    /// Takes a function item and its probe.
    pub fn new(_: F, _: impl Mirrored<(T,), Result = U, Description = D>) -> Self {
        Self(PhantomData)
    }

    #[inline(always)]
    fn apply(input: T) -> U {
        conjure::<F>()(input)
    }

    fn apply__marked_gpu_hd(_: T) -> Probe<U, Forwarded<F, D>> {
        Probe::NEW
    }
}

#[gpu_hd]
impl<T: Plain, U: Plain, F, D> Kernel for Map<T, U, F, D>
where
    F: Fn(T) -> U + Copy + 'static,
    D: Describe + 'static,
{
    type Unit = Item;
    type Shared = ();
    type Args<'a> = (&'a mut U, &'a T);

    fn run(_: Item, _: &mut (), (output, input): Self::Args<'_>) {
        *output = Self::apply(*input);
    }
}
