use isokern::prelude::*;
// 3 MB of locals: fine from main, fatal from a std thread or a #[test].
#[kernel]
fn k(_: Item, x: &mut u32) {
    let mut h = [0u32; 750_000];
    h[*x as usize] = *x;
    *x = h[(*x * 2) as usize % h.len()] + h[*x as usize];
}
pub fn run() {
    let d = Device::open("cpu").unwrap();
    let mut b = d.upload(&[7u32]).unwrap();
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(move || {
        d.launch::<k>(1, (b.view_mut(),)).unwrap();
        b.to_vec().unwrap()
    });
    assert_eq!(thread.unwrap().join().unwrap(), [7]);
}
