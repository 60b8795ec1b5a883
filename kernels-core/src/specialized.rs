use crate::{DeviceType, gpu_hd};

/// An argument, or a field of one, that a device's compiler gets as a constant.
///
/// The kernel is compiled once for each value, so that loops can unroll and branches fold. Results
/// are the same as without it. It suits settings that seldom change: after 64 different values, a
/// device runs any further ones through a kernel that takes them as arguments. The CPU backend
/// always does that, since its code is compiled with the program.
///
/// ```
/// use isokern_core::{Specialized, prelude::*};
///
/// #[kernel]
/// fn raise(_: Item, value: &mut f32, exponent: Specialized<u32>) {
///     let base = *value;
///     for _ in 1..exponent.get() {
///         *value *= base;
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, DeviceType)]
#[__specialized]
pub struct Specialized<T> {
    specialized_value: T,
}

impl<T> Specialized<T> {
    /// Marks `value`.
    pub const fn new(value: T) -> Self {
        Self { specialized_value: value }
    }
}

#[gpu_hd]
impl<T: Copy> Specialized<T> {
    /// The value.
    pub fn get(self) -> T {
        self.specialized_value
    }
}
