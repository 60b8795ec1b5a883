use crate::{Device, Error, Kernel, Plain};

/// Applies a `#[gpu_hd] fn(T) -> U` to each element of a slice, on a device. Gives
/// `Result<Vec<U>, Error>`.
///
/// ```
/// use isokern::prelude::*;
///
/// #[gpu_hd]
/// fn square(x: u32) -> u64 {
///     x as u64 * x as u64
/// }
///
/// fn main() -> Result<(), isokern::Error> {
///     let device = Device::open("cpu")?;
///     assert_eq!(map!(device, square, &[3, 70_000])?, [9, 4_900_000_000]);
///     Ok(())
/// }
/// ```
#[macro_export]
macro_rules! map {
    ($device:expr, $function:path, $input:expr $(,)?) => {
        $device.map_with($crate::__private::map_kernel!($function), $input)
    };
}

impl Device {
    #[doc(hidden)]
    pub fn map_with<K, T: Plain, U: Plain>(&self, _: K, input: &[T]) -> Result<Vec<U>, Error>
    where
        K: for<'a> Kernel<Args<'a> = (&'a mut U, &'a T)>,
    {
        let lent = self.lend(input)?;
        self.collect(input.len(), |output| self.launch::<K>(input.len(), (output, lent.view())))
    }
}
