use super::counted::in_use;
use super::{Counted, Launcher, sort_pairs};
use crate::prelude::*;
use crate::{AppendHost, Error, ViewMut};

/// Has `launch` pass a list to kernels that take an [`Append`](crate::Append). It then copies what they
/// pushed to the start of `output`, in the order of their items and then of each item's pushes, and
/// gives the number in a buffer of one element. The rest of `output` is unchanged.
///
/// # Errors
/// If `output` is too short. The message tells how long it must be.
pub fn append<'a, T: Plain>(
    on: impl Into<Launcher<'a>>,
    output: ViewMut<'_, T>,
    launch: impl FnOnce(&mut Launcher<'_>, AppendHost<'_, T>) -> Result<(), Error>,
) -> Result<Buffer<u32>, Error> {
    on.into().job(|on| {
        let room = output.len();
        on.require_u32("the length of a list", room)?;
        let (mut pushes, mut count) = (on.zeroed(1)?, on.zeroed(1)?);
        // SAFETY: `number` writes each place. Of the others, only as many are read as were pushed.
        let (mut places, mut units, mut values) =
            unsafe { (on.uncleared(room)?, on.uncleared(room)?, on.uncleared(room)?) };
        // SAFETY: the count is new, and a stable sort by unit leaves no trace of the schedule.
        launch(on, unsafe {
            AppendHost::new(pushes.view_mut(), units.view_mut(), values.view_mut())
        })?;

        on.check::<count_pushes>(1, (pushes.view(), room, count.view_mut()))?;
        on.launch::<number>(room, (places.view_mut(),))?;
        sort_pairs(&mut *on, Counted::new(units.view_mut(), count.view()), places.view_mut())?;
        on.launch::<take_pushed<T>>(room, (values.view(), places.view(), count.view(), output))?;
        Ok(count)
    })
}

#[kernel]
fn count_pushes(_: Item, pushes: &u64, room: usize, count: &mut u32) {
    let pushes = *pushes;
    assert!(pushes <= room as u64, "{pushes} values were pushed, but the list has room for {room}");
    *count = pushes as u32;
}

#[kernel]
fn number(item: Item, place: &mut u32) {
    *place = item.index() as u32;
}

#[kernel]
fn take_pushed<T: Plain>(item: Item, values: &[T], place: &u32, count: &[u32], output: &mut T) {
    if in_use(Some(count), item.index(), 1) == 1 {
        *output = values[*place as usize];
    }
}
