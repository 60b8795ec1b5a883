//! A launch whose size is a count on the device.

use crate::argument::{Binder, Mismatch};
use crate::span::Span;
use crate::{Argument, DeviceType, Kernel, KernelOptions, LaunchBounds, Unit, View, gpu_d, gpu_hd};
use core::marker::PhantomData;

/// The kernel that `launch_counted::<K>` runs, or a round of `algorithms::repeat`. A bundle needs it in place of `K`.
pub struct UpTo<K>(PhantomData<K>);

#[gpu_d]
impl<K: Kernel> Kernel for UpTo<K> {
    type Unit = K::Unit;
    type Shared = K::Shared;
    type Args<'a> = IfCounted<K::Args<'a>>;

    const OPTIONS: KernelOptions = K::OPTIONS;
    const ARGUMENT_NAMES: &'static [&'static str] = K::ARGUMENT_NAMES;

    #[host_only]
    fn bounds(architecture: &str) -> LaunchBounds {
        K::bounds(architecture)
    }

    fn run(_: K::Unit, shared: &mut K::Shared, counted: Self::Args<'_>) {
        if let Some(args) = counted.args {
            // SAFETY: this is a launch of that kind of unit, and only its count differs.
            K::run(unsafe { <K::Unit as Unit>::at(counted.index, counted.count) }, shared, args);
        }
    }
}

/// The arguments of a unit below the count. One above has none, so its offsets are not even checked.
#[derive(DeviceType)]
pub struct IfCounted<A> {
    args: Option<A>,
    index: usize,
    count: usize,
}

// SAFETY: it is as sound as `A`.
#[gpu_hd]
unsafe impl<'a, A: Argument<'a>> Argument<'a> for IfCounted<A> {
    /// The last tells that the count is only a switch, for all units or none.
    type Host = (A::Host, View<'a, u32>, bool);
    /// Then the most that the count may be, and what it is to be multiplied by.
    type Bound = (A::Bound, Span<u32>, usize, usize);

    const HAS_ATOMICS: bool = A::HAS_ATOMICS;

    #[host_only]
    fn bind(
        (args, count, is_switch): Self::Host,
        binder: &mut dyn Binder,
    ) -> Result<Self::Bound, Mismatch> {
        let (args, count) = (A::bind(args, binder)?, binder.span(count)?);
        let most = binder.units();
        Ok((args, binder.require(count, 1)?, most, if is_switch { most } else { 1 }))
    }

    unsafe fn part(bound: &Self::Bound, index: usize) -> Self {
        // SAFETY: the count has one element.
        let (count, most) = (unsafe { *bound.1.element(0) } as usize * bound.3, bound.2);
        assert!(
            count <= most,
            "the count on the device is {count}, but the launch has room for {most}"
        );
        // SAFETY: the index is below the launch's count, and is taken once.
        let args = if index < count { Some(unsafe { A::part(&bound.0, index) }) } else { None };
        Self { args, index, count }
    }
}
