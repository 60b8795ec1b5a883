use isokern::prelude::*;
#[kernel]
fn gather(_: Item, out: &mut u32, i: &u32, t: &[u32]) {
    *out = t[*i as usize];
}
#[kernel]
fn plus(_: Item, out: &mut u32, x: &u32) {
    *out = *x + 1;
}
pub fn run() {
    let d = Device::open("cpu").unwrap();
    let mut q = d.queue().unwrap();
    let (i, t) = (d.upload(&[9u32]).unwrap(), d.upload(&[1u32]).unwrap());
    let (mut a, mut b) = (d.zeroed(1).unwrap(), d.upload(&[77u32]).unwrap());
    q.launch::<gather>(1, (a.view_mut(), i.view(), t.view())).unwrap();
    q.launch::<plus>(1, (b.view_mut(), a.view())).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert!(a.to_vec().is_err());
    assert!(b.to_vec().is_err(), "the output of the skipped launch can be read");
}
