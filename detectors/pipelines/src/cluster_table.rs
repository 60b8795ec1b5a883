use crate::Error;
use crate::field::{Field, fields};
use crate::inputs::{Input, Inputs};
use crate::resident::Resident;
use isokern_hep::tpc::clusters::ClustersHost;
use isokern_hep::tpc::geometry::{ROWS, SECTORS};

/// The TPC clusters of a time frame.
pub(crate) struct ClusterTable<'a> {
    /// The host's copy of the offsets.
    pub group_starts: Vec<u32>,
    offsets: Resident<'a, u32>,
    time_flags: Resident<'a, u32>,
}

impl<'a> ClusterTable<'a> {
    pub const FIELDS: &'static [Field] = fields! {
        cluster_offsets: u32 [5473], "Entry 152 · sector + row is where that row's clusters start";
        cluster_time_flags: u32 [clusters], "Bits 0–23 are the time, in 64ths of a time bin";
    };

    pub fn load(inputs: &Inputs<'a>) -> Result<Self, Error> {
        let time_flags = inputs.rows("cluster_time_flags")?;
        let offsets = inputs.offsets("cluster_offsets", time_flags.len())?;
        Ok(Self { group_starts: offsets.to_vec(), offsets: offsets.resident()?, time_flags })
    }

    pub fn views(&self) -> ClustersHost<'_> {
        ClustersHost { offsets: self.offsets.view(), time_flags: self.time_flags.view() }
    }
}

/// A column of pad rows.
pub(crate) fn rows<'a>(inputs: &Inputs<'a>, name: &'static str) -> Result<Input<'a, u8>, Error> {
    let rows = inputs.array::<u8>(name)?;
    rows.require(|_, row| usize::from(row) < ROWS, format_args!("the last row is {}", ROWS - 1))?;
    Ok(rows)
}

/// A column of sectors, of which only those that `matter` are checked.
pub(crate) fn sectors<'a>(
    inputs: &Inputs<'a>,
    name: &'static str,
    matter: impl Fn(usize) -> bool,
) -> Result<Input<'a, u8>, Error> {
    let sectors = inputs.array::<u8>(name)?;
    let is_valid = |i, sector| usize::from(sector) < SECTORS || !matter(i);
    sectors.require(is_valid, format_args!("the last sector is {}", SECTORS - 1))?;
    Ok(sectors)
}
