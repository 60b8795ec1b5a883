use crate::Rejection;
use crate::inputs::Inputs;
use isokern_hep::tpc::tracks::{DedxCut, Drift, Identification, SPECIES, Selection};
use std::array::from_fn;

pub(super) struct Settings {
    pub selection: Selection,
    /// `None` for triggered readout.
    pub drift: Option<Drift>,
    pub has_dedx: bool,
    /// Whether the alternative dE/dx leaves out other clusters than the main one.
    pub has_alternative_dedx: bool,
    /// These two apply only if there is a dE/dx.
    pub dedx_cut: Option<DedxCut>,
    pub identification: Option<Identification>,
}

impl Settings {
    pub fn load(inputs: &Inputs<'_>) -> Result<Self, Rejection> {
        let min_clusters: i32 = inputs.setting("min_clusters")?;
        let selection = Selection {
            qpt_scaler: inputs.setting("qpt_scaler")?,
            min_hits: if min_clusters == -1 { 0 } else { min_clusters as u32 },
        };
        let has_dedx = inputs.setting("dedx_enabled")?;
        let masks_differ =
            inputs.setting::<u8>("dedx_mask")? != inputs.setting::<u8>("dedx_mask_alt")?;
        let cut = DedxCut {
            min_max: inputs.setting("min_dedx_max")?,
            min_max_to_tot: inputs.setting("min_dedx_max_to_tot")?,
        };
        Ok(Self {
            selection,
            drift: drift(inputs)?,
            has_dedx,
            has_alternative_dedx: has_dedx && masks_differ,
            dedx_cut: (cut.min_max_to_tot > 0.0).then_some(cut),
            identification: identification(inputs)?,
        })
    }
}

fn drift(inputs: &Inputs<'_>) -> Result<Option<Drift>, Rejection> {
    let is_continuous: bool = inputs.setting("continuous")?;
    let read = |name| {
        let value: f32 =
            if is_continuous || inputs.has(name) { inputs.setting(name)? } else { 0.0 };
        Rejection::unless(value.is_finite() || !is_continuous, name, value, "it must be finite")?;
        Ok(value)
    };
    let t0 = read("drift_t0")?;
    let velocity = read("drift_velocity")?;
    let length = read("drift_length")?;
    let is_usable = velocity > 0.0 || !is_continuous;
    Rejection::unless(is_usable, "drift_velocity", velocity, "it must be positive")?;
    Ok(is_continuous.then_some(Drift { t0, velocity, length }))
}

fn identification(inputs: &Inputs<'_>) -> Result<Option<Identification>, Rejection> {
    let sigma = inputs.setting("pid_sigma")?;
    let resolution = inputs.setting::<bool>("pid_use_nsigma")?.then_some(sigma);
    let (bands, remap) = (inputs.array::<f32>("pid_bands")?, inputs.array::<i8>("pid_remap")?);
    let last = SPECIES as i8 - 1;
    remap.require(|_, species| species <= last, format_args!("the last species is {last}"))?;
    let (bands, remap) =
        (from_fn(|band| [bands[2 * band], bands[2 * band + 1]]), from_fn(|at| remap[at]));
    Ok(inputs.setting::<bool>("pid_enabled")?.then_some(Identification {
        resolution,
        bands,
        remap,
    }))
}
