use crate::kernels::{add, copy};
use crate::spy::Spy;
use isokern_test_support::{all_devices, failure, options};
use std::sync::atomic::Ordering::SeqCst;

#[test]
fn parts_of_a_buffer_can_be_read_and_written() {
    for device in all_devices(&options()) {
        let mut buffer = device.zeroed::<u16>(5).unwrap();
        buffer.write_from(2, &[7, 8]).unwrap();
        let mut part = [1; 3];
        buffer.read_into(1, &mut part).unwrap();
        assert_eq!((part, buffer.to_vec().unwrap()), ([0, 7, 8], vec![0, 0, 7, 8, 0]));
        assert_eq!(
            failure(buffer.write_from(4, &[1, 2])),
            "2 elements from index 4 do not lie inside a buffer of 5"
        );
        assert_eq!(
            failure(buffer.read_into(usize::MAX, &mut part)),
            format!("3 elements from index {} do not lie inside a buffer of 5", usize::MAX)
        );
    }
}

#[test]
fn values_that_need_converting_cross_in_any_number() {
    let values: Vec<_> =
        (0..50_000).map(|i| (i % 3 == 0, Some(i).filter(|i| i % 7 != 0), i as u8)).collect();
    for device in all_devices(&options()) {
        assert!(
            device.upload::<(bool, Option<u64>, u8)>(&values).unwrap().to_vec().unwrap() == values
        );
        assert_eq!(device.zeroed::<Option<bool>>(2).unwrap().to_vec().unwrap(), [None; 2]);
        assert_eq!(device.zeroed::<()>(2).unwrap().to_vec().unwrap(), [(); 2]);
    }
}

#[test]
fn host_slices_can_be_lent() {
    for device in all_devices(&options()) {
        let (from, mut to) = ([1, 2, 3], [0; 3]);
        let lent = device.lend(&from).unwrap();
        let result = device.lend_mut(&mut to, |mut view| {
            device.launch::<copy>(3, (view.reborrow(), lent.view()))?;
            device.launch::<add>(2, (view.get(1..3).unwrap(), 10))
        });
        assert_eq!((result, to), (Ok(()), [1, 12, 13]));
        assert_eq!(device.collect(2, |view| device.launch::<add>(2, (view, 4))).unwrap(), [4, 4]);
    }
}

#[test]
fn reused_memory_is_zeroed() {
    for device in all_devices(&options()) {
        // The CPU's threads share the clearing of the second.
        for len in [1000, 1_234_567] {
            drop(device.upload(&vec![u8::MAX; len]).unwrap());
            assert_eq!(device.memory_use().spare, len);
            let buffer = device.zeroed::<u8>(len - 50).unwrap();
            assert_eq!(device.memory_use().spare, 0);
            assert!(buffer.to_vec().unwrap() == vec![0; len - 50]);
            drop(buffer);
            device.trim();
        }
    }
}

#[test]
fn a_steady_job_stops_allocating() {
    let Some((device, spy)) = Spy::default().open(&options()) else { return };
    for event in 0..100 {
        drop([4096 - event, 100_000].map(|len| device.zeroed::<u8>(len).unwrap()));
    }
    assert_eq!(spy.allocations.load(SeqCst), 2);
    device.trim();
    let memory = device.memory_use();
    assert_eq!((memory.used, memory.spare, memory.peak), (0, 0, 104_096));
}

#[test]
fn the_memory_limit_counts_live_and_spare_buffers() {
    for device in all_devices(&options().memory_limit(1000)) {
        let first = device.zeroed::<u8>(600).unwrap();
        assert_eq!(
            failure(device.zeroed::<u8>(401)),
            "the memory in use, in bytes, would be 1001, and the limit is 1000"
        );
        drop(first);
        let _all = device.zeroed::<u8>(1000).unwrap();
        let memory = device.memory_use();
        assert_eq!((memory.used, memory.spare), (1000, 0));
    }
}
