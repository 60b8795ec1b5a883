//! A run on the CPU lists every kernel that the same work launches elsewhere, as bundles need.

use isokern::Error;
use isokern::algorithms::{self, ListOrder, Sum};
use isokern::prelude::*;
use isokern::soa::ListsParts;
use isokern_test_support::{TestDevice, cpu, options};

/// Enough for a scan in parts, and for a GPU's sort to scan its counts in two levels.
const MANY: usize = 250_000;

/// `work` is given a length. OpenCL follows one plan with each block size.
#[track_caller]
fn assert_listed_on_the_cpu(work: impl Fn(&Device, usize) -> Result<(), Error>) {
    let cpu = cpu(&options());
    work(&cpu, 1).unwrap();
    let listed = cpu.kernels();
    listed.iter().for_each(|kernel| kernel.check().unwrap());
    for device in
        [1, 64].iter().filter_map(|&it| TestDevice::OpenCl.open(&options().block_size(it)))
    {
        work(&device, MANY).unwrap();
        assert_eq!(
            Vec::from_iter(device.kernels().into_iter().filter(|it| !listed.contains(it))),
            []
        );
    }
}

#[test]
fn a_scan() {
    assert_listed_on_the_cpu(|device, len| {
        algorithms::exclusive_scan(device, &mut device.zeroed::<u64>(len)?, Sum)
    });
}

/// Eighteen bits take two passes on a processor, and three elsewhere.
#[test]
fn a_sort() {
    assert_listed_on_the_cpu(|device, len| {
        let (mut keys, mut values) = (device.zeroed::<u32>(len)?, device.zeroed::<u8>(len)?);
        algorithms::sort_pairs_by_low_bits(device, &mut keys, values.view_mut(), 18)
    });
}

#[test]
fn an_association() {
    assert_listed_on_the_cpu(|device, len| {
        let (mut offsets, mut content) = (device.zeroed(60_000)?, device.zeroed(len)?);
        let lists = ListsParts { offsets: offsets.view_mut(), content: content.view_mut() };
        let zeros = device.zeroed::<u32>(len)?;
        algorithms::fill_from_pairs(device, lists, zeros.view(), zeros.view(), ListOrder::Given)
    });
}
