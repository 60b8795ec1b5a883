use isokern::prelude::*;

// One 2048 x 2048 image for each block. No kernel has a large local.
type Image = [f32; 2048 * 2048];

pub fn run() {
    crate::harness::expect("pixels", (2, 0.0), |d| {
        let images = d.zeroed::<Image>(2)?.to_vec()?;
        Ok((images.len(), images[1][5]))
    });
}
