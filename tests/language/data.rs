//! Structs and enums, in device code and on their way to it and back.

use crate::edges::small_pairs;
use isokern::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, DeviceType)]
struct Hit {
    layer: u8,
    position: [f32; 2],
    charge: Charge,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, DeviceType)]
struct Charge(i16, bool);

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
struct Nothing;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, DeviceType)]
#[repr(i8)]
enum Quality {
    Bad = -3,
    Loose,
    Tight = 100,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, DeviceType)]
enum Reading {
    Missing,
    Count(u8),
    Located { hit: Hit, weight: f64 },
    Graded(Option<Quality>, ()),
}

/// Neither `Copy` nor `Clone`.
#[derive(DeviceType)]
struct Stack<const N: usize> {
    items: [i32; N],
    len: usize,
}

#[gpu_hd]
impl<const N: usize> Stack<N> {
    const EMPTY: Self = Self { items: [0; N], len: 0 };

    fn push(&mut self, item: i32) -> &mut Self {
        if self.len < N {
            self.items[self.len] = item;
            self.len += 1;
        }
        self
    }

    fn pop(&mut self) -> Option<i32> {
        self.len = self.len.checked_sub(1)?;
        Some(self.items[self.len])
    }

    fn into_sum(self) -> i32 {
        self.items[..self.len].iter().sum()
    }
}

#[gpu_hd]
impl Hit {
    fn new(a: i32, b: i32) -> Self {
        Self {
            layer: a as u8 / 2,
            position: [a as f32 / b as f32, 1.0],
            charge: Charge(b as i16, a > b),
        }
    }

    fn shifted(mut self, by: f32) -> Self {
        self.position[0] += by;
        self
    }

    fn parts(&self) -> (u8, [f32; 2], (i16, bool)) {
        (self.layer, self.position, (self.charge.0, self.charge.1))
    }
}

#[gpu_hd]
impl Quality {
    fn of(a: i32) -> Self {
        [Self::Bad, Self::Loose, Quality::Tight][a.rem_euclid(3) as usize]
    }
}

#[gpu_hd]
fn reading((a, b): (i32, i32)) -> Reading {
    match a & 3 {
        0 => Reading::Missing,
        1 => Reading::Count(b as u8),
        2 => Reading::Located { weight: b as f64 / 3.0, hit: Hit::new(a, b) },
        _ => Reading::Graded((b > 0).then(|| Quality::of(b)), ()),
    }
}

table! {
    fn structs_and_enums((a, b): (i32, i32)) for small_pairs();
    with {
        let (hit, other) = (Hit::new(a, b), Hit::new(b, a));
    }
    cases {
        hit.parts(), (hit.shifted(1.5).parts(), hit.parts()), Hit::parts(&other),
        Hit { layer: 9, ..hit }.parts(), Hit { layer: 9, ..Default::default() }.parts(),
        (hit == other, hit != hit.clone(), hit.partial_cmp(&other)), (hit < other, hit >= other),
        (hit.charge.cmp(&other.charge), hit.charge.max(other.charge).0), Nothing == Nothing,
        { let mut hits = [hit; 3]; hits[a as usize % 3].charge.0 += 4; hits.map(|hit| hit.charge.0) },
        { let Hit { layer, charge: Charge(charge, _), .. } = hit; (layer, charge) },
        { let nested = ((a, (b, hit)), 2); nested.0.1.1.layer },
        (Quality::of(a) as i32, Quality::of(a) as u8, Quality::Loose as i64),
        (Quality::of(a) == Quality::Tight, Quality::of(a).cmp(&Quality::of(b))),
        (reading((a, b)) == reading((a, 2)), reading((a, b)).partial_cmp(&reading((b, a)))),
        { let mut stack = Stack::<2>::EMPTY; stack.push(a).push(b).push(7); (stack.pop(), stack.into_sum()) },
        { let mut stack = Stack { items: [a; 3], len: 1 }; (stack.pop(), stack.pop()) },
        (size_of::<Charge>(), core::mem::size_of::<u64>(), align_of::<u16>()),
    }
}

#[test]
fn enums_cross_to_the_host() {
    let inputs = small_pairs();
    assert_maps!(reading, inputs, Vec::from_iter(inputs.iter().copied().map(reading)));
}

#[test]
fn enums_cross_to_the_device() {
    #[gpu_hd]
    fn refine((reading, _): (Reading, Nothing)) -> Result<(bool, Quality), Option<f64>> {
        match reading {
            Reading::Missing => Err(None),
            Reading::Count(count) => Ok((count > 3, Quality::Bad)),
            Reading::Located { hit, weight } => Err(Some(weight + hit.charge.0 as f64)),
            Reading::Graded(quality, ()) => Ok((false, quality.unwrap_or(Quality::Loose))),
        }
    }

    let inputs = Vec::from_iter(small_pairs().into_iter().map(|pair| (reading(pair), Nothing)));
    assert_maps!(refine, inputs, Vec::from_iter(inputs.iter().copied().map(refine)));
}
