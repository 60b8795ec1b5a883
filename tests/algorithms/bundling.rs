//! A run on the CPU lists every kernel that the same work launches elsewhere, as bundles need.

use crate::support;
use isokern::algorithms::{self, ListOrder, Sum};
use isokern::prelude::*;
use isokern::soa::ListsParts;
use isokern::{Error, KernelHandle};

/// A GPU's sort has enough blocks that their counts take two levels of scan. The CPU's has not.
const MANY: usize = 250_000;

#[track_caller]
fn assert_listed_on_the_cpu(work: impl Fn(&Device) -> Result<(), Error>) {
    let options = support::options().threads(2);
    let opencl = Device::open_with("opencl", &options);
    let Some(opencl) = isokern_test_support::or_skip("OpenCL", opencl) else { return };
    let cpu = Device::open_with("cpu", &options).unwrap();
    work(&cpu).unwrap();
    work(&opencl).unwrap();

    let listed = cpu.kernels();
    let missing: Vec<KernelHandle> =
        opencl.kernels().into_iter().filter(|kernel| !listed.contains(kernel)).collect();
    assert_eq!(missing, []);
    listed.iter().for_each(|kernel| kernel.check().unwrap());
}

#[test]
fn a_scan_in_parts() {
    assert_listed_on_the_cpu(|device| {
        algorithms::exclusive_scan(device, &mut device.zeroed::<u64>(MANY)?, Sum)
    });
}

#[test]
fn a_sort_in_fewer_blocks() {
    assert_listed_on_the_cpu(|device| algorithms::sort(device, &mut device.zeroed::<u32>(MANY)?));
}

/// Eighteen bits take two passes on the CPU, and three elsewhere.
#[test]
fn a_sort_in_fewer_passes() {
    assert_listed_on_the_cpu(|device| {
        let (mut keys, mut values) = (device.zeroed::<u32>(10)?, device.zeroed::<u8>(10)?);
        algorithms::sort_pairs_by_low_bits(device, &mut keys, values.view_mut(), 18)
    });
}

#[test]
fn an_association_in_one_pass() {
    assert_listed_on_the_cpu(|device| {
        let (mut offsets, mut content) = (device.zeroed(60_000)?, device.zeroed(MANY)?);
        let lists = ListsParts { offsets: offsets.view_mut(), content: content.view_mut() };
        let zeros = device.zeroed::<u32>(MANY)?;
        algorithms::fill_from_pairs(device, lists, zeros.view(), zeros.view(), ListOrder::Given)
    });
}
