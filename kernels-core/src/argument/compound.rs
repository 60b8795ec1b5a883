use super::{Argument, Binder, Mismatch, Stager, Step};
use crate::gpu_hd;
use crate::types::each_tuple;

// SAFETY: it is as sound as `A`.
#[gpu_hd]
unsafe impl<'a, A: Argument<'a>> Argument<'a> for Option<A> {
    type Host = Option<A::Host>;
    type Bound = Option<A::Bound>;

    const HAS_ATOMICS: bool = A::HAS_ATOMICS;

    #[host_only]
    fn bind(host: Self::Host, binder: &mut dyn Binder) -> Result<Self::Bound, Mismatch> {
        host.map(|host| A::bind(host, binder)).transpose()
    }

    unsafe fn part(bound: &Self::Bound, index: usize) -> Self {
        let Some(bound) = bound else { return None };
        // SAFETY: the index is below the launch's count, and is taken once.
        Some(unsafe { A::part(bound, index) })
    }
}

macro_rules! tuple {
    ($($T:ident $i:tt)*) => {
        // SAFETY: it is as sound as its fields.
        #[gpu_hd]
        unsafe impl<'a, $($T: Argument<'a>),*> Argument<'a> for ($($T,)*) {
            type Host = ($($T::Host,)*);
            type Bound = ($($T::Bound,)*);

            const HAS_ATOMICS: bool = $($T::HAS_ATOMICS)||*;

            #[host_only]
            fn bind(host: Self::Host, binder: &mut dyn Binder) -> Result<Self::Bound, Mismatch> {
                Ok(($(binder.part::<$T>(Step::Position($i), host.$i)?,)*))
            }

            unsafe fn part(bound: &Self::Bound, index: usize) -> Self {
                // SAFETY: the index is below the launch's count, and is taken once.
                unsafe { ($($T::part(&bound.$i, index),)*) }
            }

            const STAGED_BYTES: usize = 0 $(+ $T::STAGED_BYTES)*;

            #[host_only]
            #[inline(always)]
            unsafe fn stage(&mut self, stager: &mut impl Stager) {
                // SAFETY: each field has copies of its own.
                unsafe { $($T::stage(&mut self.$i, stager);)* }
            }
        }
    };
}

each_tuple!(tuple);
