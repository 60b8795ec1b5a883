use core::cmp::Ordering;
use isokern::prelude::*;
#[derive(Clone, Copy, Debug, DeviceType)]
struct Hit {
    key: u8,
    id: u8,
}
#[gpu_hd]
impl PartialEq for Hit {
    fn eq(&self, o: &Self) -> bool {
        self.key == o.key
    }
}
impl Eq for Hit {}
#[gpu_hd]
impl PartialOrd for Hit {
    fn partial_cmp(&self, o: &Self) -> Option<Ordering> {
        Some(self.cmp(o))
    }
}
#[gpu_hd]
impl Ord for Hit {
    fn cmp(&self, o: &Self) -> Ordering {
        self.key.cmp(&o.key)
    }
}
#[gpu_hd]
fn f(m: u8) -> [u8; 40] {
    let mut v: [Hit; 40] = core::array::from_fn(|i| Hit { key: (i as u8 * 5) % m, id: i as u8 });
    v.sort_unstable();
    v.map(|h| h.id)
}
pub fn run() {
    same!(f, [3u8]);
}
