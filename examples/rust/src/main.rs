use drift_kernels::{Gas, restore_charges};
use isokern::Device;

fn main() -> Result<(), isokern::Error> {
    // It opens one of the backends that the features have built in.
    let device = Device::open("auto")?;
    let gas = Gas { attachment_length: 1400.0 };
    let lengths: Vec<f32> = (0..250_u8).map(f32::from).collect();

    let (mut charges, drifts) = (device.upload(&[40.0; 250])?, device.upload(&lengths)?);
    device.launch::<restore_charges>(250, (charges.view_mut(), drifts.view(), gas))?;

    let on_host: Vec<f32> = lengths.iter().map(|&length| gas.restore(40.0, length)).collect();
    assert_eq!(charges.to_vec()?, on_host);
    println!("{} gave the host's bits", device.info());
    Ok(())
}
