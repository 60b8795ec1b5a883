use crate::field::{Field, fields};
use crate::inputs::Inputs;
use crate::job::Results;
use crate::resident::Resident;
use crate::{Error, Rejection, pad_maps};
use isokern::{KernelHandle, Queue, View};
use isokern_hep::tpc::charge_map::{PlacesHost, Window, claim_cells, fill_cells};
use isokern_hep::tpc::dedx::MapRange;
use isokern_hep::tpc::geometry::{PADS, SECTORS};

/// The time bins of one pass over the digits, whose claims take 120 MB.
const PASS_BINS: usize = 2048;

pub(super) fn kernels() -> [KernelHandle; 2] {
    [KernelHandle::of::<claim_cells>(), KernelHandle::of::<fill_cells>()]
}

/// The dense map of one sector's charges that the cluster finder reads.
pub(super) struct ChargeMap<'a> {
    window: Window,
    gains: Resident<'a, f32>,
    range: MapRange,
}

impl<'a> ChargeMap<'a> {
    pub const FIELDS: &'static [Field] = fields! {
        map_time_bins: u16 = Is(&[0.0]), "The time bins of the charge map. With 0 there is none";
        map_first_time: u32 = Is(&[0.0]), "The first of them";
        map_sector: u8 = Is(&[0.0]), "The sector of the charge map";
        gain_map: f32 [36, 14560] = Is(&[1.0]), "Each pad's gain, kept as a 16-bit code";
        gain_range: f32 [2] = Is(&[0.0, 2.0]), "The gains that those codes span";
    };

    /// `None` if no map is wanted. What the input has for it is checked all the same.
    pub fn load(inputs: &Inputs<'a>) -> Result<Option<Self>, Error> {
        let time_bins = inputs.setting::<u16>("map_time_bins")?.into();
        let (first_time, sector) =
            (inputs.setting("map_first_time")?, inputs.setting("map_sector")?);
        let rule = format_args!("the last sector is {}", SECTORS - 1);
        Rejection::unless(usize::from(sector) < SECTORS, "map_sector", sector, rule)?;
        let range = pad_maps::range(inputs, "gain_range")?;
        let is_read = time_bins > 0 || inputs.has("gain_map");
        let gains = is_read.then(|| pad_maps::values(inputs, "gain_map")).transpose()?;
        let window = Window { sector, first_time, time_bins };
        Ok(gains.filter(|_| time_bins > 0).map(|gains| Self { window, gains, range }))
    }

    pub fn fill(
        &self,
        queue: &mut Queue,
        digits: PlacesHost<'_>,
        charges: View<'_, f32>,
        results: &mut Results,
    ) -> Result<(), Error> {
        let (time_bins, first_pad) =
            (self.window.time_bins as usize, usize::from(self.window.sector) * PADS);
        let gains = self.gains.view().get(first_pad..first_pad + PADS).expect("the sector exists");
        // SAFETY: the passes write each cell.
        let mut map = unsafe { queue.device().uncleared::<u16>(time_bins * PADS)? };
        let mut claims = queue.device().zeroed(time_bins.min(PASS_BINS) * PADS)?;
        for first in (0..time_bins).step_by(PASS_BINS) {
            let bins = PASS_BINS.min(time_bins - first);
            if let Some(first_time) = self.window.first_time.checked_add(first as u32) {
                let window = Window { first_time, time_bins: bins as u32, ..self.window };
                let PlacesHost { sector, row, pad, time } = digits;
                let arguments = (window, PlacesHost { sector, row, pad, time }, claims.view_mut());
                queue.launch::<claim_cells>(charges.len(), arguments)?;
            }
            let cells = map.view_mut().get(first * PADS..(first + bins) * PADS);
            let views = claims.view_mut().get(0..bins * PADS).zip(cells);
            let (claims, cells) = views.expect("both have room for the pass");
            queue.launch::<fill_cells>(bins * PADS, (charges, gains, self.range, claims, cells))?;
        }
        results.add_shaped("charge_map", vec![time_bins, PADS], map);
        Ok(())
    }
}
