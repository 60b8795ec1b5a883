//! Kernels that aim at what vendors do differently. When a pipeline differs, they tell why.

mod blocks;
mod expressions;
mod inputs;
mod threads;

use super::Group;

pub(super) fn group() -> Group {
    let cases = expressions::cases().into_iter().chain([blocks::case(), threads::case()]).collect();
    Group { name: "probes", kernels: Vec::new(), cases }
}
