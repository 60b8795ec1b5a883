use isokern::Device;

/// A buffer, a launch and a copy all work.
#[track_caller]
pub fn assert_works(device: &Device) {
    let mut values = device.upload(&[1, 2, 3]).unwrap();
    device.launch::<crate::kernels::add>(3, (values.view_mut(), 10)).unwrap();
    assert_eq!(values.to_vec().unwrap(), [11, 12, 13]);
}
