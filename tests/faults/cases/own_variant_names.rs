use isokern::prelude::*;
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
enum Cut {
    All,
    Some(u32),
    None,
}
use Cut::*;
pub fn run() {
    assert_eq!(Some(1), Cut::Some(1));
}
