use isokern::prelude::*;
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
enum Pdg {
    Electron = 11,
    Muon = 13,
    Photon = 22,
}
#[kernel]
fn look(_: Block, #[shared] fresh: &mut [Pdg; 1], zeroed: &Pdg, out: &mut (i32, i32, f32)) {
    *out = (
        *zeroed as i32,
        fresh[0] as i32,
        match *zeroed {
            Pdg::Electron => 0.511,
            Pdg::Muon => 105.7,
            Pdg::Photon => 0.0,
        },
    );
}
pub fn run() {
    crate::harness::agree("zeroed", |d| {
        let (zeroed, mut out) = (d.zeroed::<Pdg>(1)?, d.zeroed(1)?);
        d.launch::<look>(1, (zeroed.view(), out.view_mut()))?;
        Ok((zeroed.to_vec()?, out.to_vec()?))
    });
}
