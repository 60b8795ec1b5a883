//! What failed or skipped work leaves behind.

use crate::kernels::{add, copy, gather};
use isokern_test_support::{all_devices, failure, options};

#[test]
fn skipped_outputs_give_the_error_until_they_are_written() {
    for device in all_devices(&options()) {
        let mut queue = device.queue().unwrap();
        let (index, table) = (device.upload(&[0, 9]).unwrap(), device.upload(&[1]).unwrap());
        let [mut a, mut b, mut c, mut d] = [(); 4].map(|()| device.upload(&[77; 2]).unwrap());
        queue.launch::<gather>(2, (a.view_mut(), index.view(), table.view())).unwrap();
        queue.launch::<copy>(2, (b.view_mut(), a.view())).unwrap();
        queue.launch::<copy>(2, (c.view_mut(), b.view())).unwrap();
        let upload = queue.upload(device.pinned(2).unwrap(), c.view_mut()).unwrap();
        let cause = failure(queue.finish());
        assert!(cause.contains("index out of bounds"), "{cause}");
        assert_eq!(failure(upload.wait()), cause);
        for buffer in [&a, &b, &c] {
            assert_eq!(failure(buffer.to_vec()), cause);
        }
        assert_eq!(failure(device.launch::<copy>(2, (d.view_mut(), b.view()))), cause);
        let download = queue.download(b.view(), device.pinned(2).unwrap()).unwrap();
        assert_eq!(failure(download.wait()), cause);

        // The error has been returned, but work that it stops is news.
        queue.launch::<copy>(2, (d.view_mut(), c.view())).unwrap();
        assert_eq!(failure(queue.finish()), cause);
        assert_eq!(failure(d.to_vec()), cause);

        queue.launch::<add>(2, (d.view_mut(), 1)).unwrap();
        assert_eq!(d.to_vec().unwrap(), [78; 2]);

        b.write_from(1, &[5]).unwrap();
        assert_eq!(failure(b.to_vec()), cause);
        b.write_from(0, &[4]).unwrap();
        queue.launch::<copy>(2, (c.view_mut(), b.view())).unwrap();
        queue.launch::<add>(2, (a.view_mut(), 10)).unwrap();
        assert_eq!([a.to_vec().unwrap(), c.to_vec().unwrap()], [[10, 10], [4, 5]]);
    }
}

#[test]
fn what_a_failed_launch_wrote_cannot_be_seen() {
    for device in all_devices(&options()) {
        let (index, table) = (device.upload(&[0, 9]).unwrap(), device.upload(&[1]).unwrap());
        let mut values = device.upload(&[77; 3]).unwrap();
        let part = values.view_mut().get(0..2).unwrap();
        let cause = failure(device.launch::<gather>(2, (part, index.view(), table.view())));
        assert_eq!(failure(values.to_vec()), cause);
        device.launch::<add>(3, (values.view_mut(), 1)).unwrap();
        assert_eq!(values.to_vec().unwrap(), [1, 1, 78]);

        let mut lent = [77; 2];
        let ignored = device.lend_mut(&mut lent, |view| {
            Ok(device.launch::<gather>(2, (view, index.view(), table.view())).is_ok())
        });
        assert_eq!((failure(ignored), lent), (cause, [0; 2]));
        let abandoned = device.lend_mut(&mut lent, |mut view| {
            device.launch::<add>(2, (view.reborrow(), 5))?;
            device.launch::<add>(3, (view, 5))
        });
        assert_eq!((abandoned.is_err(), lent), (true, [5; 2]));
    }
}
