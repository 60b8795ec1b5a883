//! Work with no wait between its pieces, on a stream where kernels skip themselves.

use crate::kernels::{add, copy, gather};
use isokern::prelude::*;
use isokern::{Error, Failure};
use isokern_test_support::{TestDevice, all_devices, options};

#[test]
fn a_job_gives_its_result_or_its_first_failure() {
    for device in all_devices(&options()) {
        let index = device.upload(&[5]).unwrap();
        let [mut sound, mut failed, mut derived] = [(); 3].map(|()| device.zeroed(1).unwrap());
        let seen = device.job(|queue| {
            queue.launch::<add>(1, (sound.view_mut(), 2))?;
            let seen = sound.to_vec()?;
            let last = queue.launch::<add>(1, (sound.view_mut(), 3))?;
            while !last.is_done() {}
            Ok::<_, Error>(seen)
        });
        assert_eq!((seen.unwrap(), sound.to_vec().unwrap()), (vec![2], vec![5]));

        let error = device.job(|queue| {
            queue.launch::<gather>(1, (failed.view_mut(), index.view(), index.view()))?;
            queue.launch::<copy>(1, (derived.view_mut(), failed.view()))?;
            queue.launch::<add>(1, (sound.view_mut(), 10))
        });
        let error = error.unwrap_err();
        assert!(matches!(error.failure(), Failure::Check { .. }), "{error}");
        assert_eq!((derived.to_vec(), sound.to_vec()), (Err(error), Ok(vec![15])));
        device.launch::<add>(1, (derived.view_mut(), 1)).unwrap();
        assert_eq!(derived.to_vec().unwrap(), [1]);
    }
}

/// On the device, the launch has skipped itself by the time that the upload's turn comes.
#[test]
fn work_behind_a_failure_sees_the_values_of_its_own_turn() {
    for device in all_devices(&options()) {
        let (index, mut input) = (device.upload(&[5]).unwrap(), device.upload(&[7]).unwrap());
        let [mut failed, mut output] = [(); 2].map(|()| device.zeroed(1).unwrap());
        let mut seen = None;
        let outcome = device.job(|queue| {
            queue.launch::<gather>(1, (failed.view_mut(), index.view(), index.view()))?;
            queue.launch::<copy>(1, (output.view_mut(), input.view()))?;
            seen = Some(queue.download(output.view(), device.pinned(1)?)?);
            queue.upload(device.pinned(1)?, input.view_mut())
        });
        assert!(outcome.is_err());
        assert_eq!(*seen.unwrap().wait().unwrap(), [7]);
        assert_eq!([output.to_vec().unwrap(), input.to_vec().unwrap()], [[7], [0]]);
    }
}

/// On an even number, this kernel never ends.
#[test]
fn no_kind_of_kernel_runs_on_a_failed_output() {
    #[kernel(block_size = 8)]
    fn count_down(block: Block, #[shared] seen: &mut [u32; 8], left: &mut u32) {
        while *left != 1 {
            block.for_each_mut(&mut *seen, |_, seen| *seen = left.wrapping_sub(2));
            *left = seen[7];
        }
    }

    let mut devices = all_devices(&options().max_threads(8));
    devices.extend(TestDevice::OpenCl.open(&options().block_size(8)));
    for device in devices {
        let (index, mut left) = (device.upload(&[5; 3]).unwrap(), device.zeroed(3).unwrap());
        let outcome = device.job(|queue| {
            queue.launch::<gather>(3, (left.view_mut(), index.view(), index.view()))?;
            queue.launch::<count_down>(3, (left.view_mut(),))?;
            queue.launch::<count_down>(3, (left.view_mut(),))
        });
        assert_eq!(outcome.unwrap_err().kernel(), Some("runtime::kernels::gather"));
    }
}

#[test]
fn zeros_are_there_for_whoever_comes_first() {
    for device in all_devices(&options()) {
        let fresh = || {
            drop(device.upload(&[9u32; 4]).unwrap());
            device.zeroed::<u32>(4).unwrap()
        };
        let (mut written, mut launched, read, mut copied) = (fresh(), fresh(), fresh(), fresh());
        written.write_from(0, &[1, 2]).unwrap();
        device.launch::<add>(1, (launched.view_mut().get(1..2).unwrap(), 3)).unwrap();
        device.launch::<copy>(4, (copied.view_mut(), read.view())).unwrap();
        let found = [fresh(), written, launched, copied].map(|it| it.to_vec().unwrap());
        assert_eq!(found, [[0; 4], [1, 2, 0, 0], [0, 3, 0, 0], [0; 4]]);
    }
}
