use crate::inputs::Inputs;
use crate::resident::Resident;
use crate::{Error, cluster_table};
use isokern_hep::tpc::dedx::SamplesHost;

/// The samples of all tracks.
pub(super) struct SampleColumns<'a> {
    offsets: Resident<'a, u32>,
    subthreshold: Resident<'a, u8>,
    row: Resident<'a, u8>,
    sector: Resident<'a, u8>,
    q_tot: Resident<'a, f32>,
    q_max: Resident<'a, f32>,
    sin_phi: Resident<'a, f32>,
    tan_lambda: Resident<'a, f32>,
    z: Resident<'a, f32>,
    pad: Resident<'a, f32>,
    rel_time: Resident<'a, f32>,
}

impl<'a> SampleColumns<'a> {
    pub fn load(inputs: &Inputs<'a>) -> Result<Self, Error> {
        let subthreshold = inputs.array::<u8>("sample_subthreshold")?;
        subthreshold.require(|_, mark| mark <= 1, "a sample is a cluster (0) or a mark (1)")?;
        let marks = &subthreshold[..];
        let len = marks.len();
        let measured = |name| {
            let column = inputs.array::<f32>(name)?;
            let is_valid = |i: usize, value: f32| value.is_finite() | (marks[i] != 0);
            column.require(is_valid, "a cluster's numbers must be finite")?;
            column.resident()
        };
        Ok(Self {
            offsets: inputs.offsets("sample_offsets", len)?.resident()?,
            row: cluster_table::rows(inputs, "sample_row")?.resident()?,
            sector: cluster_table::sectors(inputs, "sample_sector", |i| marks[i] == 0)?
                .resident()?,
            q_tot: measured("sample_q_tot")?,
            q_max: measured("sample_q_max")?,
            sin_phi: measured("sample_snp")?,
            tan_lambda: measured("sample_tgl")?,
            z: measured("sample_z")?,
            pad: measured("sample_pad")?,
            rel_time: measured("sample_rel_time")?,
            subthreshold: subthreshold.resident()?,
        })
    }

    pub fn len(&self) -> usize {
        self.row.len()
    }

    pub fn tracks(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn views(&self) -> SamplesHost<'_> {
        SamplesHost {
            offsets: self.offsets.view(),
            subthreshold: self.subthreshold.view(),
            row: self.row.view(),
            sector: self.sector.view(),
            q_tot: self.q_tot.view(),
            q_max: self.q_max.view(),
            sin_phi: self.sin_phi.view(),
            tan_lambda: self.tan_lambda.view(),
            z: self.z.view(),
            pad: self.pad.view(),
            rel_time: self.rel_time.view(),
        }
    }
}
