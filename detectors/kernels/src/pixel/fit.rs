use super::State;
use isokern_core::prelude::*;

/// One track's fits: a circle across the beam, and a line along it. Only the upper triangles of
/// the covariances are read.
#[derive(DeviceType, Arguments)]
pub struct Fit<'a> {
    /// φ, the transverse impact parameter, and the signed curvature in 1/cm.
    pub circle: &'a [f64; 3],
    /// Their covariance.
    pub circle_covariance: &'a [[f64; 3]; 3],
    /// The circle's χ².
    pub circle_chi2: &'a f32,
    /// cot θ and the longitudinal impact parameter.
    pub line: &'a [f64; 2],
    /// Their covariance.
    pub line_covariance: &'a [[f64; 2]; 2],
    /// The line's χ².
    pub line_chi2: &'a f64,
    /// The hits that were used: at least 3.
    pub hits: &'a u8,
    /// The magnetic field in GeV/cm: about 0.0114257 at 3.8 T.
    pub field: f32,
}

#[gpu_hd]
impl Fit<'_> {
    /// The parameters of both fits together, with the curvature turned into charge over pT.
    #[rustfmt::skip]
    pub fn state(&self) -> State {
        let b = 1.0 / self.field;
        let (p, c) = (self.circle, self.circle_covariance);
        let (l, k) = (self.line, self.line_covariance);
        State {
            parameters: [p[0] as f32, p[1] as f32, p[2] as f32 * b, l[0] as f32, l[1] as f32],
            covariance: [
                c[0][0] as f32, c[0][1] as f32, b * c[0][2] as f32,     0.0,            0.0,
                                c[1][1] as f32, b * c[1][2] as f32,     0.0,            0.0,
                                                b * b * c[2][2] as f32, 0.0,            0.0,
                                                                        k[0][0] as f32, k[0][1] as f32,
                                                                                        k[1][1] as f32,
            ],
        }
    }

    /// The transverse momentum. It is infinite for a straight track.
    pub fn pt(&self) -> f32 {
        self.field / math::abs(self.circle[2]) as f32
    }

    /// χ² of both fits, for each degree of freedom.
    pub fn chi2(&self) -> f32 {
        let degrees_of_freedom = 2 * *self.hits as i32 - 5;
        ((*self.circle_chi2 as f64 + *self.line_chi2) / degrees_of_freedom as f64) as f32
    }
}
