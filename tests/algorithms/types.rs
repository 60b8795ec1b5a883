//! Types and operations as a user would write them.

use fastrand::Rng;
use isokern::algorithms::{Binning, Monoid, Order, Predicate, RadixKey};
use isokern::prelude::*;

/// It has padding, and sorts by layer alone.
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
pub struct Hit {
    pub layer: u8,
    pub id: u32,
}

impl Hit {
    pub fn random(rng: &mut Rng) -> Self {
        Self { layer: rng.u8(..32), id: rng.u32(..) }
    }
}

#[gpu_hd]
impl RadixKey for Hit {
    const BITS: u32 = 5;

    /// The higher bits must not count.
    fn rank(self) -> u64 {
        u64::from(self.id) << 5 | u64::from(self.layer)
    }
}

#[derive(Clone, Copy, DeviceType)]
pub struct OuterFirst;

#[gpu_hd]
impl Order<Hit> for OuterFirst {
    fn precedes(self, a: &Hit, b: &Hit) -> bool {
        a.layer > b.layer
    }
}

#[derive(Clone, Copy, DeviceType)]
pub struct Inside(pub u8);

#[gpu_hd]
impl Predicate<Hit> for Inside {
    fn keeps(self, hit: &Hit) -> bool {
        hit.layer < self.0
    }
}

/// Leaves out the first layer.
#[derive(Clone, Copy, DeviceType)]
pub struct IdModulo(pub u32);

#[gpu_hd]
impl Binning<Hit> for IdModulo {
    fn bin(self, hit: &Hit) -> Option<usize> {
        (hit.layer > 0).then_some((hit.id % self.0) as usize)
    }
}

/// `x ↦ scale × x + shift`. Composing them is not commutative, and one is too large to be staged.
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
pub struct Affine {
    scale: u64,
    shift: u64,
}

impl Affine {
    /// An even scale would in time erase all that came before it.
    pub fn random(rng: &mut Rng) -> Self {
        Self { scale: rng.u64(..) | 1, shift: rng.u64(..) }
    }
}

#[derive(Clone, Copy, DeviceType)]
pub struct Compose;

#[gpu_hd]
impl Monoid<Affine> for Compose {
    fn neutral(self) -> Affine {
        Affine { scale: 1, shift: 0 }
    }

    fn combine(self, first: Affine, then: Affine) -> Affine {
        let shift = then.scale.wrapping_mul(first.shift).wrapping_add(then.shift);
        Affine { scale: first.scale.wrapping_mul(then.scale), shift }
    }
}
