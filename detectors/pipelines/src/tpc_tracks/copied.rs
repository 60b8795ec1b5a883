use super::settings::Settings;
use crate::Error;
use crate::inputs::Inputs;
use crate::job::Results;
use crate::resident::{Resident, Row};
use isokern::algorithms::{gather, kernels};
use isokern::{KernelHandle, Queue, View};
use isokern_hep::tpc::geometry::ROCS;
use isokern_hep::tpc::tracks::Means;

pub(super) const SCALARS: [&str; 5] = ["chi2", "inner_x", "inner_alpha", "outer_x", "outer_alpha"];
pub(super) const COVARIANCES: [&str; 2] = ["inner_cov", "outer_cov"];
/// The main estimate's arrays, and the alternative's.
pub(super) const MEANS: [[&str; 2]; 2] =
    [["dedx_tot", "dedx_alt_tot"], ["dedx_max", "dedx_alt_max"]];
pub(super) const HIT_COUNTS: [[&str; 2]; 2] = [
    ["dedx_hits", "dedx_alt_hits"],
    ["dedx_hits_with_subthreshold", "dedx_alt_hits_with_subthreshold"],
];

pub(super) type Covariance = [f32; 15];

pub(super) fn kernels() -> Vec<KernelHandle> {
    let scalars = [kernels::gather::<f32>(), kernels::gather::<Covariance>()];
    let dedx = [kernels::gather::<Means>(), kernels::gather::<[u8; ROCS]>()];
    [scalars, dedx].as_flattened().concat()
}

/// What passes from an input track to an output track unchanged.
pub(super) struct CopiedColumns<'a> {
    scalars: Vec<Resident<'a, f32>>,
    covariances: Vec<Resident<'a, Covariance>>,
    means: Vec<Estimates<'a, Means>>,
    hit_counts: Vec<Estimates<'a, [u8; ROCS]>>,
}

impl<'a> CopiedColumns<'a> {
    pub fn load(inputs: &Inputs<'a>, settings: &Settings) -> Result<Self, Error> {
        Ok(Self {
            scalars: each(SCALARS, |name| inputs.rows(name))?,
            covariances: each(COVARIANCES, |name| inputs.rows(name))?,
            means: each(MEANS, |names| Estimates::load(inputs, names, settings))?,
            hit_counts: each(HIT_COUNTS, |names| Estimates::load(inputs, names, settings))?,
        })
    }

    /// The main estimate's total and peak charges, if there is one.
    pub fn means(&self) -> Option<(View<'_, Means>, View<'_, Means>)> {
        Some((self.means[0].main.as_ref()?.view(), self.means[1].main.as_ref()?.view()))
    }

    pub fn gather(
        &self,
        queue: &mut Queue,
        sources: View<'_, u32>,
        results: &mut Results,
    ) -> Result<(), Error> {
        for (name, column) in SCALARS.into_iter().zip(&self.scalars) {
            results.add(name, gather(&mut *queue, column.view(), sources)?);
        }
        for (name, column) in COVARIANCES.into_iter().zip(&self.covariances) {
            results.add(name, gather(&mut *queue, column.view(), sources)?);
        }
        self.means.iter().try_for_each(|column| column.gather(queue, sources, results))?;
        self.hit_counts.iter().try_for_each(|column| column.gather(queue, sources, results))
    }
}

fn each<N, T>(
    names: impl IntoIterator<Item = N>,
    load: impl FnMut(N) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    names.into_iter().map(load).collect()
}

/// One column of both dE/dx estimates. The main one stands in for the alternative, and zeros for
/// both.
struct Estimates<'a, R> {
    names: [&'static str; 2],
    main: Option<Resident<'a, R>>,
    alternative: Option<Resident<'a, R>>,
}

impl<'a, R: Row> Estimates<'a, R> {
    fn load(
        inputs: &Inputs<'a>,
        names: [&'static str; 2],
        settings: &Settings,
    ) -> Result<Self, Error> {
        let main = inputs.rows_if(settings.has_dedx, names[0])?;
        let alternative = inputs.rows_if(settings.has_alternative_dedx, names[1])?;
        Ok(Self { names, main, alternative })
    }

    fn gather(
        &self,
        queue: &mut Queue,
        sources: View<'_, u32>,
        results: &mut Results,
    ) -> Result<(), Error> {
        let columns = [self.main.as_ref(), self.alternative.as_ref().or(self.main.as_ref())];
        for (name, column) in self.names.into_iter().zip(columns) {
            let gathered = match column {
                Some(column) => gather(&mut *queue, column.view(), sources)?,
                None => queue.device().zeroed(sources.len())?,
            };
            results.add(name, gathered);
        }
        Ok(())
    }
}
