use isokern::prelude::*;
mod base {
    use isokern::prelude::*;
    #[gpu_hd]
    pub fn gain(x: u32) -> u32 {
        x
    }
}
mod run3 {
    pub use super::base::*;
    pub fn gain(x: u32) -> u32 {
        x * 2
    }
} // overrides the glob; the mark is forgotten
#[gpu_hd]
fn f(x: u32) -> u32 {
    run3::gain(x)
}
pub fn run() {
    same!(f, [5u32]);
}
