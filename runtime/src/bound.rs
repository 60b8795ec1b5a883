use isokern_core::__private::Transfer;

/// The arguments of a launch, whatever their type.
pub(crate) trait BoundArguments: Send {
    fn write_to(&self, bytes: &mut [u8]);
}

impl<T: Transfer> BoundArguments for T {
    fn write_to(&self, bytes: &mut [u8]) {
        self.store(&mut bytes[..T::LAYOUT.size]);
    }
}
