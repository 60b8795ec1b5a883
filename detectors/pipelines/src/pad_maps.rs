//! Inputs that have a value for each pad of the TPC.

use crate::inputs::Inputs;
use crate::resident::Resident;
use crate::{Error, Rejection};
use isokern_hep::tpc::dedx::MapRange;

pub(crate) fn range(inputs: &Inputs<'_>, name: &'static str) -> Result<MapRange, Rejection> {
    let ends = inputs.array::<f32>(name)?.finite()?;
    let (low, high) = (ends[0], ends[1]);
    Rejection::unless(low < high, name, format_args!("[{low:?}, {high:?}]"), "a range must rise")?;
    Ok(MapRange { low, high })
}

pub(crate) fn values<'a>(
    inputs: &Inputs<'a>,
    name: &'static str,
) -> Result<Resident<'a, f32>, Error> {
    inputs.array::<f32>(name)?.finite()?.resident()
}
