use crate::{Argument, Buffer, Device, Error, Failure, Kernel, Plain, Queue};

/// Where an algorithm runs. Pass a `&Device` to wait for it, or a `&mut Queue` to go on at once.
#[derive(Debug)]
pub struct Launcher<'a>(Destination<'a>);

#[derive(Debug)]
enum Destination<'a> {
    Device(&'a Device),
    Queue(&'a mut Queue),
}

impl<'a> From<&'a Device> for Launcher<'a> {
    fn from(device: &'a Device) -> Self {
        Self(Destination::Device(device))
    }
}

impl<'a> From<&'a mut Queue> for Launcher<'a> {
    fn from(queue: &'a mut Queue) -> Self {
        Self(Destination::Queue(queue))
    }
}

impl<'a> From<&'a mut Launcher<'_>> for Launcher<'a> {
    fn from(launcher: &'a mut Launcher<'_>) -> Self {
        match &mut launcher.0 {
            Destination::Device(device) => Self(Destination::Device(device)),
            Destination::Queue(queue) => Self(Destination::Queue(queue)),
        }
    }
}

impl Launcher<'_> {
    /// The device that does the work.
    pub fn device(&self) -> &Device {
        match &self.0 {
            Destination::Device(device) => device,
            Destination::Queue(queue) => queue.device(),
        }
    }

    /// [`Device::launch`] or [`Queue::launch`].
    pub fn launch<'v, K: Kernel>(
        &mut self,
        units: usize,
        arguments: <K::Args<'v> as Argument<'v>>::Host,
    ) -> Result<(), Error> {
        match &mut self.0 {
            Destination::Device(device) => device.launch::<K>(units, arguments),
            Destination::Queue(queue) => queue.launch::<K>(units, arguments).map(drop),
        }
    }

    pub(super) fn zeroed<T: Plain>(&self, len: usize) -> Result<Buffer<T>, Error> {
        self.device().zeroed(len)
    }

    pub(super) fn refusal(&self, reason: String) -> Error {
        Error::of_device(self.device().info(), Failure::input(reason))
    }

    /// Places and counts are `u32`, which halves their traffic.
    pub(super) fn require_u32(&self, what: &'static str, len: usize) -> Result<(), Error> {
        Failure::limit(what, len, u32::MAX as usize)
            .map_err(|failure| Error::of_device(self.device().info(), failure))
    }
}
