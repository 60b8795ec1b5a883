//! CMSSW's track container, byte for byte.

use super::tracks::{FittedTracks, StoredTracks};
use crate::Error;
use crate::job::Results;
use isokern::soa::{DeviceTable, Layout, Strided};
use isokern::{Event, KernelHandle, Plain, Queue, View, ViewMut};
use isokern_hep::pixel::container::{
    Container, store_count, store_offsets, store_values, store_vectors,
};
use isokern_hep::pixel::{PACKED_COVARIANCE, PARAMETERS};

/// [`fill`], with the sizes of one topology.
pub(super) type Fill =
    fn(&mut Queue, usize, &FittedTracks<'_>, &StoredTracks, &mut Results) -> Result<(), Error>;

pub(super) fn kernels() -> Vec<KernelHandle> {
    vec![
        KernelHandle::of::<store_values<u8>>(),
        KernelHandle::of::<store_values<i8>>(),
        KernelHandle::of::<store_values<u32>>(),
        KernelHandle::of::<store_values<f32>>(),
        KernelHandle::of::<store_vectors<PARAMETERS>>(),
        KernelHandle::of::<store_vectors<PACKED_COVARIANCE>>(),
        KernelHandle::of::<store_offsets>(),
        KernelHandle::of::<store_count>(),
    ]
}

/// Fills a container of `rows` rows. With 0 there is none.
pub(super) fn fill<const LISTS: usize, const HITS: usize>(
    queue: &mut Queue,
    rows: usize,
    fitted: &FittedTracks<'_>,
    stored: &StoredTracks,
    results: &mut Results,
) -> Result<(), Error> {
    if rows == 0 {
        results.add("soa_buffer", queue.device().zeroed::<u8>(0)?);
        return Ok(());
    }
    let layout = Layout::<Container<LISTS, HITS>>::new(rows).expect("the rows came from an `i32`");
    let mut table = DeviceTable::new(queue.device(), layout)?;
    let parts = table.parts();
    values(queue, stored.quality.view(), parts.rows.quality)?;
    values(queue, stored.chi2.view(), parts.rows.chi2)?;
    values(queue, stored.layers.view(), parts.rows.layers)?;
    values(queue, fitted.eta.view(), parts.rows.eta)?;
    values(queue, stored.pt.view(), parts.rows.pt)?;
    vectors(queue, stored.state.view(), parts.rows.state)?;
    vectors(queue, stored.covariance.view(), parts.rows.covariance)?;
    queue.launch::<store_count>(1, (fitted.len() as i32, parts.count))?;
    for (lists, content) in
        [(parts.hits, fitted.entries.view()), (parts.modules, stored.entry_modules.view())]
    {
        queue.launch::<store_offsets>(LISTS + 1, (fitted.offsets.view(), lists.offsets))?;
        values(queue, content, lists.content)?;
    }
    results.add_with("soa_buffer", vec![layout.bytes()], move || {
        Ok(table.download()?.into_bytes().into())
    });
    Ok(())
}

/// Fills the start of `member`.
fn values<T: Plain>(
    queue: &mut Queue,
    values: View<'_, T>,
    member: ViewMut<'_, T>,
) -> Result<Event, isokern::Error> {
    let used = member.get(0..values.len()).expect("loading has checked that the tracks fit");
    queue.launch::<store_values<T>>(values.len(), (values, used))
}

/// Fills the first rows of `member`.
fn vectors<const N: usize>(
    queue: &mut Queue,
    values: View<'_, [f32; N]>,
    member: Strided<ViewMut<'_, f32>>,
) -> Result<Event, isokern::Error> {
    queue.launch::<store_vectors<N>>(
        values.len(),
        (values, Strided { rows: values.len(), ..member }),
    )
}
