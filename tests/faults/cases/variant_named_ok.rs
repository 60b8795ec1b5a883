use isokern::prelude::*;
#[derive(Clone, Copy, Debug, DeviceType)]
enum FitStatus {
    Ok,
    Diverged,
}
#[gpu_hd]
fn status(chi2: f32) -> FitStatus {
    if chi2 < 9.0 { FitStatus::Ok } else { FitStatus::Diverged }
}
pub fn run() {
    same!(status, [1f32, 10.0]);
}
