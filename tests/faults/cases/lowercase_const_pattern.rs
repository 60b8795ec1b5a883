use isokern::prelude::*;
const kPion: u32 = 211;
#[gpu_hd]
fn is_pion(pdg: u32) -> bool {
    match pdg {
        kPion => true,
        _ => false,
    }
}
pub fn run() {
    same!(is_pion, [211u32, 11]);
}
