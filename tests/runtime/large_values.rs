//! Values that are larger than the stack of the thread that handles them.

use isokern::Failure;
use isokern::prelude::*;
use isokern_test_support::{all_devices, options};
use std::thread;

type Image = [[f32; 512]; 512];

#[derive(Clone, Copy, DeviceType)]
struct Event {
    is_good: bool,
    image: Option<Image>,
    hits: [[(u8, u32); 256]; 256],
}

#[kernel]
fn mark(_: Item, image: &mut Image, event: &mut Event) {
    image[511][511] = 1.5;
    (event.is_good, event.hits[255][255].1) = (true, 7);
}

#[kernel]
fn by_value(_: Item, out: &mut f32, image: Image) {
    *out = image[0][0];
}

#[kernel]
fn too_much_shared(_: Block, #[shared] event: &mut Event, out: &mut bool) {
    *out = event.is_good;
}

fn on_stack(bytes: usize, test: impl FnOnce() + Send) {
    let builder = thread::Builder::new().stack_size(bytes);
    thread::scope(|scope| builder.spawn_scoped(scope, test).unwrap().join().unwrap());
}

#[test]
fn large_elements_cross_on_a_small_stack() {
    for device in all_devices(&options()) {
        on_stack(512 << 10, || {
            let (mut images, mut events) = (device.zeroed(2).unwrap(), device.zeroed(2).unwrap());
            device.launch::<mark>(2, (images.view_mut(), events.view_mut())).unwrap();
            let images = device.upload(&images.to_vec().unwrap()).unwrap();
            let events = device.upload(&events.to_vec().unwrap()).unwrap();
            assert_eq!(images.to_vec().unwrap()[1][511][511], 1.5);
            let mut queue = device.queue().unwrap();
            let copy = queue.download(events.view(), device.pinned(2).unwrap()).unwrap();
            let last = &copy.wait().unwrap()[1];
            assert!(last.is_good && last.image.is_none() && last.hits[255][255] == (0, 7));
            let fresh = device.collect::<Event, isokern::Error>(2, |_| Ok(())).unwrap();
            assert!(!fresh[1].is_good);

            let refusal = device.collect(1, |out| device.launch::<too_much_shared>(1, (out,)));
            let is_limit = |error: isokern::Error| matches!(error.failure(), Failure::Limit { .. });
            assert!(refusal.map_or_else(is_limit, |out| out == [false]));
        });
    }
}

#[test]
fn large_arguments_are_refused_with_no_further_copy() {
    static IMAGE: Image = [[0.0; 512]; 512];
    for device in all_devices(&options()) {
        // The caller holds the image twice.
        on_stack(2 * size_of::<Image>() + (512 << 10), || {
            let mut out = device.zeroed(1).unwrap();
            let refusal = device.launch::<by_value>(1, (out.view_mut(), IMAGE)).unwrap_err();
            assert!(matches!(refusal.failure(), Failure::Limit { .. }), "{refusal}");
        });
    }
}
