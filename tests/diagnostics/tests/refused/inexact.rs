use isokern_core::prelude::*;

#[derive(DeviceType)]
struct Track {
    phi: f32,
    momenta: [f64; 2],
}

#[gpu_hd]
impl Track {
    fn side(&self, layers: u32) -> u32 {
        for layer in 0..layers {
            if layer > 2 && (0.5 * self.phi).sin() > 0.0 {
                return layer;
            }
        }
        0
    }

    fn squared(&self) -> f64 {
        self.momenta.iter().map(|p| p.powi(2)).sum()
    }

    fn by_path(&self) -> f32 {
        f32::exp(self.phi)
    }
}

fn main() {}
