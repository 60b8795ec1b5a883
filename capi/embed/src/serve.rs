use crate::abi::*;
use crate::buffer::Buffer;
use crate::device::OpenDevice;
use crate::element::Type;
use crate::handle::{Handle, Header};
use crate::library::{Export, Library};
use crate::pointer;
use crate::queue::Queue;
use crate::refusal::{Refusal, guard};
use crate::request::{Envelope, Report, Request};

/// The one way into this copy of isokern. Only the copy that raised a panic can catch it.
///
/// # Safety
/// The handle and the request's pointers are as `isokern.h` asks.
pub(crate) unsafe extern "C" fn serve(
    handle: *mut Header,
    envelope: &Envelope,
    report: Report,
) -> isokern_status {
    let too_new = || {
        let reason = "the kernels' library was built with an isokern that lacks this function";
        Refusal::new(ISOKERN_ERROR_VERSION, reason)
    };
    // SAFETY: the request's handle and pointers are alive, and `report` is given a string's bytes.
    unsafe {
        guard(
            || carry_out(handle, envelope.open().ok_or_else(too_new)?),
            |message| report(message.as_ptr(), message.len()),
        )
    }
}

unsafe fn carry_out(handle: *mut Header, request: Request) -> Result<(), Refusal> {
    // SAFETY: the promise of the caller of `serve`, which is all that these functions ask for.
    unsafe {
        let library = || Handle::<Library>::get(handle.cast(), "library");
        let device = || Handle::<OpenDevice>::get(handle.cast(), "device");
        let buffer = || Handle::<Buffer>::get(handle.cast(), "buffer");
        let queue = || Handle::<Queue>::get(handle.cast(), "queue");
        match request {
            Request::BundleWrite { architectures, count, path } => {
                let names = pointer::list(architectures, count, "architectures")?.iter();
                let names = names.map(|&name| pointer::text(name, "architectures"));
                let path =
                    pointer::path(path).ok_or_else(|| Refusal::argument("`path` is null"))?;
                library()?.write_bundle(&names.collect::<Result<Vec<_>, _>>()?, path)
            }
            Request::DeviceCount { backend, result } => pointer::deliver(result, "result", || {
                OpenDevice::count(pointer::text(backend, "backend")?)
            }),
            Request::DeviceOpen { name, options, result } => Handle::deliver(result, || {
                OpenDevice::open(library()?, pointer::text(name, "name")?, options)
            }),
            Request::DeviceOnThreadPool { pool, options, result } => {
                Handle::deliver(result, || {
                    OpenDevice::on_thread_pool(library()?, pointer::read(pool, "pool")?, options)
                })
            }
            Request::DeviceOnStream { backend, stream, options, result } => {
                let backend = pointer::text(backend, "backend")?;
                Handle::deliver(result, || {
                    OpenDevice::on_stream(library()?, backend, stream, options)
                })
            }
            Request::DeviceWithStream { stream, result } => {
                Handle::deliver(result, || device()?.with_stream(stream))
            }
            Request::DeviceName { result } => {
                pointer::deliver(result, "result", || Ok(device()?.name.as_ptr()))
            }
            Request::DevicePreload => device()?.preload(),
            Request::DeviceLaunch(launch) => device()?.launch(launch),
            Request::DeviceFinish => Ok(device()?.device.finish()?),
            Request::DeviceDestroy => Handle::<OpenDevice>::destroy(handle.cast(), "device"),
            Request::BufferCreate { element, count, result } => Handle::deliver(result, || {
                Buffer::zeroed(&device()?.device, Type::new(element)?, count)
            }),
            Request::BufferBorrow { element, count, memory, result } => {
                Handle::deliver(result, || {
                    Buffer::borrow(&device()?.device, Type::new(element)?, count, memory)
                })
            }
            Request::BufferWrite { first, count, data } => buffer()?.write(first, count, data),
            Request::BufferRead { first, count, data } => buffer()?.read(first, count, data),
            Request::BufferDestroy => Handle::<Buffer>::destroy(handle.cast(), "buffer"),
            Request::QueueCreate { result } => Handle::deliver(result, || device()?.queue()),
            Request::QueueLaunch(launch) => queue()?.launch(launch),
            Request::QueueFinish => queue()?.finish(),
            Request::LibraryExports { visit, context } => {
                for Export { name, takes, .. } in library()?.exports {
                    let arguments = takes();
                    visit(context, name.as_ptr(), name.len(), arguments.as_ptr(), arguments.len());
                }
                Ok(())
            }
            Request::QueueDestroy => Handle::<Queue>::destroy(handle.cast(), "queue"),
        }
    }
}
