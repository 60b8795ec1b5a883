use crate::inputs::Inputs;
use crate::job::Results;
use crate::resident::Resident;
use crate::{Error, Rejection};
use isokern::{Buffer, Queue};
use isokern_hep::pixel::{FitHost, HitsHost, TracksHost, store_tracks};
use isokern_hep::pixel::{PACKED_COVARIANCE, PARAMETERS, Quality, Topology};

/// The tracks as the fit leaves them.
pub(super) struct FittedTracks<'a> {
    pub offsets: Resident<'a, u32>,
    pub entries: Resident<'a, u32>,
    pub modules: Resident<'a, u16>,
    pub eta: Resident<'a, f32>,
    initial_quality: Resident<'a, u8>,
    fit_hits: Resident<'a, u8>,
    circle: Resident<'a, [f64; 3]>,
    circle_covariance: Resident<'a, [[f64; 3]; 3]>,
    circle_chi2: Resident<'a, f32>,
    line: Resident<'a, [f64; 2]>,
    line_covariance: Resident<'a, [[f64; 2]; 2]>,
    line_chi2: Resident<'a, f64>,
    field: f32,
}

impl<'a> FittedTracks<'a> {
    pub fn load<T: Topology>(inputs: &Inputs<'a>) -> Result<Self, Error> {
        let field: f32 = inputs.setting("b_field")?;
        Rejection::unless(field > 0.0, "b_field", field, "it must be positive")?;

        let modules = inputs.array::<u16>("hit_detector_index")?;
        let rule = format_args!("the topology has {} modules", T::MODULES);
        modules.require(|_, module| usize::from(module) < T::MODULES, rule)?;
        let hits = modules.len();
        let entries = inputs.array::<u32>("hit_indices")?;
        let rule = format_args!("`hit_detector_index` has {hits} hits");
        entries.require(|_, hit| (hit as usize) < hits, rule)?;
        at_most("hit_indices", entries.len(), T::HIT_SLOTS * T::CAPACITY, "entries")?;
        let offsets = inputs.offsets("hit_offsets", entries.len())?;
        offsets.require(|i, end| i == 0 || end > offsets[i - 1], "every track needs a hit")?;
        let tracks = offsets.len() - 1;
        at_most("hit_offsets", tracks, T::CAPACITY - 1, "tracks")?;

        let initial_quality = inputs.array::<u8>("initial_quality")?;
        let is_initial = |_, quality| quality <= Quality::EarlyDuplicate as u8;
        initial_quality.require(is_initial, "it is 0 (bad) or 1 (edup)")?;
        let fit_hits = inputs.array::<u8>("fit_hits")?;
        fit_hits.require(|_, hits| hits >= 3, "a fit needs 3 hits or more")?;
        Ok(Self {
            offsets: offsets.resident()?,
            entries: entries.resident()?,
            modules: modules.resident()?,
            eta: inputs.rows("eta")?,
            initial_quality: initial_quality.resident()?,
            fit_hits: fit_hits.resident()?,
            circle: inputs.rows("circle_par")?,
            circle_covariance: inputs.rows("circle_cov")?,
            circle_chi2: inputs.rows("circle_chi2")?,
            line: inputs.rows("line_par")?,
            line_covariance: inputs.rows("line_cov")?,
            line_chi2: inputs.rows("line_chi2")?,
            field,
        })
    }

    pub fn len(&self) -> usize {
        self.eta.len()
    }

    fn hits(&self) -> HitsHost<'_> {
        let Self { offsets, entries, modules, .. } = self;
        HitsHost { offsets: offsets.view(), entries: entries.view(), modules: modules.view() }
    }

    fn fits(&self) -> FitHost<'_> {
        FitHost {
            circle: self.circle.view(),
            circle_covariance: self.circle_covariance.view(),
            circle_chi2: self.circle_chi2.view(),
            line: self.line.view(),
            line_covariance: self.line_covariance.view(),
            line_chi2: self.line_chi2.view(),
            hits: self.fit_hits.view(),
            field: self.field,
        }
    }
}

fn at_most(name: &'static str, count: usize, room: usize, what: &str) -> Result<(), Rejection> {
    if count <= room {
        return Ok(());
    }
    Err(Rejection::new(name, format!("has {count} {what}, but the topology has room for {room}")))
}

macro_rules! stored_tracks {
    ($($field:ident: $Row:ty = $name:literal,)*) => {
        /// What [`store_tracks`] wrote.
        pub(super) struct StoredTracks {
            $(pub $field: Buffer<$Row>,)*
            pub entry_modules: Buffer<u32>,
            pub entry_tracks: Buffer<u32>,
        }

        impl StoredTracks {
            pub fn compute<T: Topology>(
                queue: &mut Queue,
                fitted: &FittedTracks<'_>,
                cuts: T::Cuts,
            ) -> Result<Self, Error> {
                // SAFETY: `store_tracks` writes all of each track and of its entries.
                let mut stored = unsafe {
                    Self {
                        $($field: queue.device().uncleared(fitted.len())?,)*
                        entry_modules: queue.device().uncleared(fitted.entries.len())?,
                        entry_tracks: queue.device().uncleared(fitted.entries.len())?,
                    }
                };
                let views = TracksHost {
                    $($field: stored.$field.view_mut(),)*
                    entry_modules: stored.entry_modules.view_mut().segments(fitted.offsets.view()),
                    entry_tracks: stored.entry_tracks.view_mut().segments(fitted.offsets.view()),
                };
                let initial_quality = fitted.initial_quality.view();
                let arguments = (fitted.hits(), fitted.fits(), initial_quality, cuts, views);
                queue.launch::<store_tracks<T>>(fitted.len(), arguments)?;
                Ok(stored)
            }

            pub fn add_to(self, results: &mut Results) {
                let tracks = self.state.len() as i32;
                results.add_with("n_tracks", Vec::new(), move || Ok(tracks.into()));
                $(results.add($name, self.$field);)*
                results.add("det_indices", self.entry_modules);
            }
        }
    };
}

stored_tracks! {
    state: [f32; PARAMETERS] = "state",
    covariance: [f32; PACKED_COVARIANCE] = "covariance",
    pt: f32 = "pt",
    chi2: f32 = "chi2",
    charge: f32 = "charge",
    phi: f32 = "phi",
    tip: f32 = "tip",
    zip: f32 = "zip",
    hits: i32 = "n_hits",
    layers: i8 = "n_layers",
    is_triplet: u8 = "is_triplet",
    is_high_purity: u8 = "is_hp",
    fails_strict_cut: u8 = "strict_cut",
    quality: u8 = "quality",
}
