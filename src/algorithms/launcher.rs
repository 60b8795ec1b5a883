use super::counted::Count;
use crate::{Argument, Buffer, Device, Error, Failure, Kernel, Plain, Queue, UpTo, View};

/// Where an algorithm runs. Pass a `&Device` to wait for it, or a `&mut Queue` to go on at once.
#[derive(Debug)]
pub struct Launcher<'a>(Destination<'a>);

#[derive(Debug)]
enum Destination<'a> {
    Device(&'a Device),
    Queue(&'a mut Queue),
    /// The job in which an algorithm runs that was given a device.
    Job(&'a mut Queue),
}

impl<'a> From<&'a Device> for Launcher<'a> {
    fn from(device: &'a Device) -> Self {
        Self(Destination::Device(device))
    }
}

impl<'a> From<&'a &Device> for Launcher<'a> {
    fn from(device: &'a &Device) -> Self {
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
            Destination::Job(queue) => Self(Destination::Job(queue)),
        }
    }
}

impl Launcher<'_> {
    /// The device that does the work.
    pub fn device(&self) -> &Device {
        match &self.0 {
            Destination::Device(device) => device,
            Destination::Queue(queue) | Destination::Job(queue) => queue.device(),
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
            Destination::Queue(queue) | Destination::Job(queue) => {
                queue.launch::<K>(units, arguments).map(drop)
            }
        }
    }

    /// [`Device::launch_counted`] or [`Queue::launch_counted`].
    pub fn launch_counted<'v, K: Kernel>(
        &mut self,
        count: View<'v, u32>,
        most: usize,
        arguments: <K::Args<'v> as Argument<'v>>::Host,
    ) -> Result<(), Error> {
        // A launch of nothing cannot check its count.
        if most == 0 {
            Count::checked(self, Some(count), most)?;
        }
        self.launch::<UpTo<K>>(most, (arguments, count, false))
    }

    /// Runs an algorithm's launches, with no wait between them.
    pub(super) fn job<R>(
        mut self,
        work: impl FnOnce(&mut Launcher<'_>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        match self.0 {
            Destination::Device(device) => {
                device.job(|queue| work(&mut Launcher(Destination::Job(queue))))
            }
            Destination::Queue(_) | Destination::Job(_) => work(&mut self),
        }
    }

    /// Launches a check of an algorithm's input. A caller that waits anyway learns of a failure now,
    /// so that its buffers do not count as the output of skipped work.
    pub(super) fn check<'v, K: Kernel>(
        &mut self,
        units: usize,
        arguments: <K::Args<'v> as Argument<'v>>::Host,
    ) -> Result<(), Error> {
        self.launch::<K>(units, arguments)?;
        match &mut self.0 {
            Destination::Job(queue) => queue.0.end_job(),
            Destination::Device(_) | Destination::Queue(_) => Ok(()),
        }
    }

    /// # Safety
    /// As for [`Device::uncleared`].
    pub(super) unsafe fn uncleared<T: Plain>(&self, len: usize) -> Result<Buffer<T>, Error> {
        // SAFETY: each element is written before it is read.
        unsafe { self.device().uncleared(len) }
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
