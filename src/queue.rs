use crate::algorithms::Launcher;
use crate::backends::native_code;
use crate::{Argument, Device, Error, Event, Kernel, Pending, Pinned, Plain, View, ViewMut};
use isokern_runtime::Context;
use std::fmt;

/// Launches and copies that are done in order, while the calling thread goes on. The work of
/// different queues overlaps.
///
/// Work also keeps its order wherever it shares a buffer, across queues and with the host: a read
/// waits for earlier writes, and a write waits for earlier reads too. A dropped buffer lives until
/// its work is over. So nothing needs to be waited for by hand, and nothing can race.
///
/// When work fails, so does all that uses its output, with the same error, until some call has
/// returned that error. After that, the outputs of failed and skipped work can be written again.
/// Until they are, reading them gives the error. Dropping a queue waits for its work.
///
/// ```
/// use isokern::prelude::*;
///
/// #[kernel]
/// fn double(_: Item, value: &mut u32) {
///     *value *= 2;
/// }
///
/// fn main() -> Result<(), isokern::Error> {
///     let device = Device::open("cpu")?;
///     let (mut copies, mut kernels) = (device.queue()?, device.queue()?);
///     let (mut staging, mut values) = (device.pinned(3)?, device.zeroed(3)?);
///     staging.copy_from_slice(&[1, 2, 3]);
///
///     let upload = copies.upload(staging, values.view_mut())?;
///     kernels.launch::<double>(3, (values.view_mut(),))?;
///     let download = copies.download(values.view(), upload.wait()?)?;
///     assert_eq!(*download.wait()?, [2, 4, 6]);
///     Ok(())
/// }
/// ```
pub struct Queue(pub(crate) isokern_runtime::Queue, pub(crate) Device);

impl Queue {
    /// The device that does the work.
    pub fn device(&self) -> &Device {
        &self.1
    }

    /// Like [`Device::launch`](crate::Device::launch), but returns once the arguments are checked
    /// and the kernel is loaded.
    ///
    /// The CPU backend waits in two cases: for the launch itself if it uses a lent slice, and for
    /// the work that writes its views if it has the offsets of segments to check.
    pub fn launch<'a, K: Kernel>(
        &mut self,
        units: usize,
        arguments: <K::Args<'a> as Argument<'a>>::Host,
    ) -> Result<Event, Error> {
        if const { Context::outgrows_stack::<K>() } {
            Err(self.1.context.refuse_arguments::<K>())
        } else {
            // SAFETY: the code is that of `K`.
            unsafe { self.0.launch::<K>(native_code::<K>, units, arguments) }
        }
    }

    /// Like [`Device::launch_counted`], but does not wait.
    pub fn launch_counted<'a, K: Kernel>(
        &mut self,
        count: View<'a, u32>,
        most: usize,
        arguments: <K::Args<'a> as Argument<'a>>::Host,
    ) -> Result<(), Error> {
        Launcher::from(self).launch_counted::<K>(count, most, arguments)
    }

    /// Fills a view from the start of a host array, which may be longer.
    pub fn upload<T: Plain>(
        &mut self,
        from: Pinned<T>,
        to: ViewMut<'_, T>,
    ) -> Result<Pending<T>, Error> {
        self.0.upload(from, to)
    }

    /// Copies a view to the start of a host array, which may be longer.
    pub fn download<T: Plain>(
        &mut self,
        from: View<'_, T>,
        to: Pinned<T>,
    ) -> Result<Pending<T>, Error> {
        self.0.download(from, to)
    }

    /// Holds this queue's later work back until an event, of any queue or device.
    pub fn after(&mut self, event: &Event) {
        self.0.after(event);
    }

    /// Waits for all work so far, and returns its first error that no call has returned yet.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.0.finish()
    }
}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Queue").finish_non_exhaustive()
    }
}
