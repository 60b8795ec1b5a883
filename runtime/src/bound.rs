use isokern_core::__private::Transfer;

/// The arguments of a launch, whatever their type.
pub(crate) trait BoundArguments: Send {
    fn write_to(&self, bytes: &mut [u8]);

    /// Other arguments of the same type.
    fn read_from(&self, bytes: &[u8]) -> Box<dyn BoundArguments + '_>;
}

impl<T: Transfer> BoundArguments for T {
    fn write_to(&self, bytes: &mut [u8]) {
        self.store(&mut bytes[..T::LAYOUT.size]);
    }

    fn read_from(&self, bytes: &[u8]) -> Box<dyn BoundArguments + '_> {
        Box::new(T::load(bytes))
    }
}
