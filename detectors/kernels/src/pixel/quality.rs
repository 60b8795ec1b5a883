use super::{Cuts, State};
use isokern_core::prelude::*;

/// How good a track is, from worst to best. As a number it is CMSSW's byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, DeviceType)]
#[repr(u8)]
pub enum Quality {
    /// Too short, or the fit failed.
    Bad,
    /// A duplicate that was found before the fit.
    EarlyDuplicate,
    /// A duplicate that later cleaning found.
    Duplicate,
    /// Demoted by later cleaning.
    Loose,
    /// Fitted, but it fails the strict cut.
    Strict,
    /// It passes the strict cut.
    Tight,
    /// It passes every cut.
    HighPurity,
    /// What an unknown name stands for.
    NotQuality,
}

impl Quality {
    /// CMSSW's name for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bad => "bad",
            Self::EarlyDuplicate => "edup",
            Self::Duplicate => "dup",
            Self::Loose => "loose",
            Self::Strict => "strict",
            Self::Tight => "tight",
            Self::HighPurity => "highPurity",
            Self::NotQuality => "notQuality",
        }
    }

    /// The quality of exactly this name, or else [`NotQuality`](Self::NotQuality).
    pub fn named(name: &str) -> Self {
        use Quality::*;
        let real = [Bad, EarlyDuplicate, Duplicate, Loose, Strict, Tight, HighPurity];
        real.into_iter().find(|quality| quality.name() == name).unwrap_or(NotQuality)
    }
}

/// What the cuts look at.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Track {
    /// The parameters at the beam spot.
    pub state: State,
    /// The transverse momentum.
    pub pt: f32,
    /// χ² for each degree of freedom.
    pub chi2: f32,
    /// The length of its hit list.
    pub hits: u32,
}

#[gpu_hd]
impl Track {
    /// The quality of a track that is not an early duplicate.
    pub fn grade<C: Cuts>(&self, cuts: &C) -> Quality {
        let is_bad = (self.hits < 3) | self.state.has_nan();
        let fitted = 2 * cuts.fails_strict_cut(self) as usize + cuts.is_high_purity(self) as usize;
        if is_bad { Quality::Bad } else { GRADES[fitted] }
    }
}

/// By failing the strict cut, and then by purity. A CPU would mispredict branches on those.
const GRADES: [Quality; 4] =
    [Quality::Tight, Quality::HighPurity, Quality::Strict, Quality::Strict];
