use super::scratch;
use crate::span::Span;
use crate::{Block, Parts, Plain, gpu_d};

#[gpu_d]
impl Block {
    /// Has one thread work out a value for the whole block.
    pub fn once<T: Plain>(self, work: impl Fn() -> T + Sync) -> T {
        self.value_of_step(1, 0, |_| work())
    }

    /// Gives the whole block a value that one step takes from its own of `parts`. Fails the launch
    /// if there is no step `source`.
    #[track_caller]
    pub fn broadcast<P: Parts, T: Plain>(
        self,
        parts: P,
        source: usize,
        take: impl Fn(P::Part) -> T + Sync,
    ) -> T {
        let (whole, count) = parts.split();
        assert!(
            source < count,
            "the source of a broadcast is out of bounds: {} of {}",
            { source },
            { count }
        );
        // SAFETY: one index below the count is taken once, while `parts` is still borrowed.
        self.value_of_step(count, source, |i| take(unsafe { P::part(whole, i) }))
    }

    /// A phase in which only the step `source` does anything.
    fn value_of_step<T: Plain>(
        self,
        count: usize,
        source: usize,
        work: impl Fn(usize) -> T + Sync,
    ) -> T {
        let mut local = [None];
        let mailbox = scratch(&mut local);
        let slot = Span::of(&mut *mailbox);
        self.for_each(count, |i| {
            if i == source {
                // SAFETY: no other step uses the slot.
                unsafe { *slot.element_mut(0) = Some(work(i)) };
            }
        });
        mailbox[0].expect("the source step has run")
    }
}
