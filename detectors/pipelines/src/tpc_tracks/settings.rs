use crate::Rejection;
use crate::inputs::Inputs;
use isokern_hep::tpc::tracks::{DedxCut, Drift, Identification, SPECIES, Selection};

const DEFAULT_BANDS: [[f32; 2]; 4] = [[0.47, 0.57], [0.93, 1.03], [1.88, 1.98], [2.84, 2.94]];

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
        let min_clusters = inputs.setting("min_clusters", -1i32)?;
        let selection = Selection {
            qpt_scaler: inputs.setting("qpt_scaler", 1.0)?,
            min_hits: if min_clusters == -1 { 0 } else { min_clusters as u32 },
        };
        let has_dedx = inputs.setting("dedx_enabled", false)?;
        let masks_differ =
            inputs.setting("dedx_mask", 4u8)? != inputs.setting("dedx_mask_alt", 4)?;
        let cut = DedxCut {
            min_max: inputs.setting("min_dedx_max", 20.0)?,
            min_max_to_tot: inputs.setting("min_dedx_max_to_tot", 0.67)?,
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
    let is_continuous = inputs.setting("continuous", false)?;
    let read = |name, default: Option<f32>| {
        let value = match default.or((!is_continuous).then_some(0.0)) {
            Some(default) => inputs.setting(name, default)?,
            None => inputs.required_setting(name)?,
        };
        Rejection::unless(value.is_finite() || !is_continuous, name, value, "it must be finite")?;
        Ok(value)
    };
    let t0 = read("drift_t0", None)?;
    let velocity = read("drift_velocity", None)?;
    let length = read("drift_length", Some(250.0))?;
    let is_usable = velocity > 0.0 || !is_continuous;
    Rejection::unless(is_usable, "drift_velocity", velocity, "it must be positive")?;
    Ok(is_continuous.then_some(Drift { t0, velocity, length }))
}

fn identification(inputs: &Inputs<'_>) -> Result<Option<Identification>, Rejection> {
    let sigma = inputs.setting("pid_sigma", 0.06)?;
    let resolution = inputs.setting("pid_use_nsigma", true)?.then_some(sigma);
    let mut bands = DEFAULT_BANDS;
    if let Some(given) = inputs.optional::<f32>("pid_bands", &[Some(2 * bands.len())])? {
        bands.as_flattened_mut().copy_from_slice(&given);
    }
    let mut remap = [-1; SPECIES];
    if let Some(given) = inputs.optional::<i8>("pid_remap", &[Some(SPECIES)])? {
        let last = SPECIES as i8 - 1;
        given.require(|_, species| species <= last, format_args!("the last species is {last}"))?;
        remap.copy_from_slice(&given);
    }
    Ok(inputs.setting("pid_enabled", true)?.then_some(Identification { resolution, bands, remap }))
}
