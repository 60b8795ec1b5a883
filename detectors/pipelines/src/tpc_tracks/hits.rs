use super::loopers::Loopers;
use crate::cluster_table::{self, ClusterTable};
use crate::inputs::Inputs;
use crate::resident::Resident;
use crate::{Error, Rejection};
use isokern_hep::tpc::clusters::group;
use isokern_hep::tpc::tracks::{HitsHost, LabelsHost};

/// The hits of all tracks.
pub(super) struct HitColumns<'a> {
    offsets: Resident<'a, u32>,
    cluster: Resident<'a, u32>,
    sector: Resident<'a, u8>,
    row: Resident<'a, u8>,
    state: Resident<'a, u8>,
}

impl<'a> HitColumns<'a> {
    pub fn load(
        inputs: &Inputs<'a>,
        clusters: &ClusterTable<'_>,
    ) -> Result<(Self, Loopers<'a>), Error> {
        let cluster = inputs.array::<u32>("hit_cluster")?;
        let len = cluster.len();
        let offsets = inputs.offsets("hit_offsets", len)?;
        let tracks = offsets.len() - 1;
        if len + (len + tracks) / 2 > u32::MAX as usize {
            let reason = format!("has {len} hits, whose references may not fit in 2³² − 1 words");
            return Err(Rejection::new("hit_cluster", reason).into());
        }
        let is_short_enough = |i: usize, end| i == 0 || end - offsets[i - 1] <= u16::MAX.into();
        offsets.require(is_short_enough, format_args!("a track has at most {} hits", u16::MAX))?;

        let sector = cluster_table::sectors(inputs, "hit_sector", |_| true)?;
        let row = cluster_table::rows(inputs, "hit_row")?;
        let (sectors, rows, starts) = (&sector[..], &row[..], &clusters.group_starts[..]);
        let is_in_group = |hit: usize, cluster| {
            let group = group(sectors[hit], rows[hit]);
            (starts[group] <= cluster) & (cluster < starts[group + 1])
        };
        cluster.require(is_in_group, "that cluster is not in the hit's sector and row")?;

        let loopers = Loopers::load(inputs, &offsets)?;
        let hits = Self {
            offsets: offsets.resident()?,
            cluster: cluster.resident()?,
            sector: sector.resident()?,
            row: row.resident()?,
            state: inputs.rows("hit_state")?,
        };
        Ok((hits, loopers))
    }

    pub fn views(&self) -> HitsHost<'_> {
        HitsHost {
            offsets: self.offsets.view(),
            cluster: self.cluster.view(),
            sector: self.sector.view(),
            row: self.row.view(),
            state: self.state.view(),
        }
    }
}

/// The Monte Carlo labels of all clusters.
pub(super) struct LabelColumns<'a> {
    offsets: Resident<'a, u32>,
    labels: Resident<'a, u64>,
}

impl<'a> LabelColumns<'a> {
    /// The labels, if they are enabled. Any that are there are checked.
    pub fn load(inputs: &Inputs<'a>) -> Result<Option<Self>, Error> {
        let is_enabled: bool = inputs.setting("mc_enabled")?;
        if !is_enabled && !inputs.has("label") && !inputs.has("label_offsets") {
            return Ok(None);
        }
        let labels = inputs.rows("label")?;
        let offsets = inputs.offsets("label_offsets", labels.len())?.resident()?;
        Ok(is_enabled.then_some(Self { offsets, labels }))
    }

    pub fn views(&self) -> LabelsHost<'_> {
        LabelsHost { offsets: self.offsets.view(), labels: self.labels.view() }
    }
}
