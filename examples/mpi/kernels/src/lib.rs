//! A weighted histogram of dE/dx, whose exact sums pass between ranks as integers.

use isokern::algorithms::{Binning, cloned, copy, weighted_histogram};
use isokern::{Error, Sums, View, ViewMut, prelude::*};
use isokern_embed::Launcher;

#[derive(Clone, Copy, DeviceType)]
struct Logarithmic {
    bins: usize,
}

#[gpu_hd]
impl Binning<[f32; 5]> for Logarithmic {
    fn bin(self, means: &[f32; 5]) -> Option<usize> {
        Some(((4.0 * math::log2(means[4])) as usize).min(self.bins - 1))
    }
}

fn count_tracks(
    on: &mut Launcher,
    bins: usize,
    means: View<[f32; 5]>,
    weights: View<f32>,
    words: ViewMut<i64>,
) -> Result<(), Error> {
    let histogram = weighted_histogram(&mut *on, means, weights, Logarithmic { bins }, bins)?;
    let own = on.device().upload(&histogram.weights.to_words()?)?;
    copy(on, own.view(), words)
}

fn round_sums(
    on: &mut Launcher,
    bins: usize,
    words: View<i64>,
    spectrum: ViewMut<f32>,
) -> Result<(), Error> {
    let mut sums = Sums::new(on.device(), bins)?;
    sums.merge_words(&cloned(&mut *on, words)?.to_vec()?)?;
    let rounded = sums.rounded(&mut *on)?;
    copy(on, rounded.view(), spectrum)
}

isokern_embed::export! {
    library: spectrum_kernels,
    functions: [count_tracks, round_sums],
}
