use crate::Rejection;
use crate::inputs::Inputs;
use isokern_hep::pixel::{Phase1Cuts, Phase2Cuts, Region};

/// Cuts that have a setting for each of their numbers.
pub(super) trait FromSettings: Sized {
    fn from_settings(inputs: &Inputs<'_>) -> Result<Self, Rejection>;
}

impl FromSettings for Phase1Cuts {
    fn from_settings(inputs: &Inputs<'_>) -> Result<Self, Rejection> {
        let triplet = ["triplet_max_tip", "triplet_min_pt", "triplet_max_zip"];
        let quadruplet = ["quadruplet_max_tip", "quadruplet_min_pt", "quadruplet_max_zip"];
        Ok(Self {
            chi2_coeff0: inputs.setting("chi2_coeff0")?,
            chi2_coeff1: inputs.setting("chi2_coeff1")?,
            chi2_max_pt: inputs.setting("chi2_max_pt")?,
            chi2_scale: inputs.setting("chi2_scale")?,
            triplet: region(inputs, triplet)?,
            quadruplet: region(inputs, quadruplet)?,
        })
    }
}

impl FromSettings for Phase2Cuts {
    fn from_settings(inputs: &Inputs<'_>) -> Result<Self, Rejection> {
        Ok(Self {
            max_chi2: inputs.setting("max_chi2")?,
            region: region(inputs, ["max_tip", "min_pt", "max_zip"])?,
        })
    }
}

fn region(
    inputs: &Inputs<'_>,
    [max_tip, min_pt, max_zip]: [&'static str; 3],
) -> Result<Region, Rejection> {
    Ok(Region {
        max_tip: inputs.setting(max_tip)?,
        min_pt: inputs.setting(min_pt)?,
        max_zip: inputs.setting(max_zip)?,
    })
}
