//! LLVM drops the second of two choices with one limit, though they differ for a NaN or `-0.0`.

use core::cmp::{self, Ordering, max};
use core::hint::black_box;
use core::ops::{Deref, Range};
use isokern::prelude::*;
use isokern_test_support::on_every_device;
use isokern_test_support::unoptimised::{greater_by_ord, greater_by_three_ways};

/// Its lowest bits are set, so that setting them again would not hide it.
const FULL_SCALE: f32 = 255.0_f32.next_down();
const ONE: f32 = 1.0;

#[derive(Clone, Copy, PartialEq, PartialOrd, DeviceType)]
struct Charge(f32);

impl Eq for Charge {}

#[gpu_hd]
#[allow(clippy::derive_ord_xor_partial_ord, reason = "the attribute cannot reach a derived `<`")]
impl Ord for Charge {
    fn cmp(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, DeviceType)]
struct Hit(Charge);

#[derive(DeviceType)]
struct Window(Range<f32>);

#[gpu_hd]
impl Deref for Window {
    type Target = Range<f32>;

    fn deref(&self) -> &Range<f32> {
        &self.0
    }
}

#[gpu_hd]
fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

#[gpu_hd]
const fn greater_in_const(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[gpu_hd]
const fn matched_in_const(x: f32) -> f32 {
    match x {
        1.0.. => x,
        _ => 1.0,
    }
}

#[gpu_hd]
const fn clamped_in_const(x: f32, low: f32) -> f32 {
    x.clamp(low, f32::INFINITY)
}

#[gpu_hd]
const fn order_from_const() -> impl Fn(&f32, &f32) -> bool {
    PartialOrd::gt
}

#[gpu_hd]
fn holds<T: ?Sized>(order: impl Fn(&T, &T) -> bool, a: &T, b: &T) -> bool {
    order(a, b)
}

#[gpu_hd]
fn one_if(is_empty: impl Fn(&Range<f32>) -> bool, y: f32) -> f32 {
    if is_empty(&(1.0..y)) { 1.0 } else { y }
}

/// Each form must give the limit, after a first choice that let the input through, and keep an ordinary
/// value. The CPU takes them in a loop, where the optimiser learns most, and one by one.
macro_rules! second_choices {
    ($($name:ident: $input:expr, $first:expr, $limit:literal, |$y:ident| { $($form:expr,)* })*) => {$(
        #[allow(clippy::op_ref, clippy::redundant_guards, reason = "these are the forms to try")]
        fn $name(device: &Device) {
            const COUNT: usize = [$(stringify!($form)),*].len();
            #[gpu_hd]
            fn all(x: f32) -> [f32; COUNT] {
                [$({
                    let $y = $first(x);
                    $form
                }),*]
            }

            let on_device = map!(device, all, &[$input; 40]).unwrap();
            for found in [on_device[0], on_device[39], all(black_box($input))] {
                let forms = [$(stringify!($form)),*].into_iter().zip(found);
                let wrong = Vec::from_iter(forms.filter(|it| it.1.to_bits() != f32::to_bits($limit)));
                assert!(wrong.is_empty(), "{wrong:#?} on {device:?}");
            }
            assert_eq!(map!(device, all, &[7.0]).unwrap(), [[7.0; COUNT]], "{device:?}");
        }
        on_every_device!($name);
    )*};
}

#[gpu_hd]
fn at_least_one(x: f32) -> f32 {
    x.clamp(1.0, f32::INFINITY)
}

#[gpu_hd]
fn at_least_zero(x: f32) -> f32 {
    x.clamp(0.0, f32::INFINITY)
}

#[gpu_hd]
fn within_scale(x: f32) -> f32 {
    x.clamp(f32::NEG_INFINITY, FULL_SCALE)
}

second_choices! {
    operators_make_the_second_choice: f32::NAN, at_least_one, 1.0, |y| {
        if y > 1.0 { y } else { 1.0 },
        if ONE < y { y } else { 1.0 },
        { let mut best = 1.0; if y > best { best = y; } best },
        greater(y, 1.0),
        *greater(&y, &1.0),
        greater(Charge(y), Charge(1.0)).0,
        if &y > &1.0 { y } else { 1.0 },
        if (y, 0) > (1.0, 0) { y } else { 1.0 },
        if Some(y) > Some(1.0) { y } else { 1.0 },
        if [y] > [1.0] { y } else { 1.0 },
        { assert!(Charge(1.0) < Charge(2.0)); if Charge(y) > Charge(1.0) { y } else { 1.0 } },
    }
    calls_make_the_second_choice: f32::NAN, at_least_one, 1.0, |y| {
        y.max(1.0),
        if y.gt(&1.0) { y } else { 1.0 },
        { let limit = &1.0; if y.ge(limit) { y } else { 1.0 } },
        **[&1.0, &y].iter().reduce(|a, b| if b.gt(a) { b } else { a }).unwrap(),
        *[1.0, y].iter().max_by(|a, b| a.partial_cmp(b).filter(|it| it.is_lt()).unwrap_or(Ordering::Greater)).unwrap(),
        if Charge(1.0).lt(&Charge(y)) { y } else { 1.0 },
        if PartialOrd::le(&1.0, &y) { y } else { 1.0 },
        if y.partial_cmp(&1.0) == Some(Ordering::Greater) { y } else { 1.0 },
        match Charge(y).partial_cmp(&Charge(1.0)) { Some(Ordering::Greater) => y, _ => 1.0 },
        if (1.0..).contains(&y) { y } else { 1.0 },
        if (1.0..y).is_empty() { 1.0 } else { y },
        if Window(1.0..y).is_empty() { 1.0 } else { y },
        if [1.0, y].is_sorted() { y } else { 1.0 },
        { let mut pair = [Charge(y), Charge(1.0)]; pair.sort(); pair[1].0 },
        Charge(y).max(Charge(1.0)).0,
        Hit(Charge(y)).max(Hit(Charge(1.0))).0.0,
        cmp::max(Some(Charge(y)), Some(Charge(1.0))).unwrap().0,
    }
    functions_as_values_make_the_second_choice: f32::NAN, at_least_one, 1.0, |y| {
        if holds(PartialOrd::gt, &y, &1.0) { y } else { 1.0 },
        if holds::<[f32]>(PartialOrd::gt, &[y], &[1.0]) { y } else { 1.0 },
        if holds(f32::gt, &y, &1.0) { y } else { 1.0 },
        if holds(order_from_const(), &y, &1.0) { y } else { 1.0 },
        one_if(Range::is_empty, y),
        [Charge(1.0)].into_iter().fold(Charge(y), Ord::max).0,
        { let max = [Charge(1.0)].into_iter().fold(Charge(y), max); max.0 },
    }
    patterns_make_the_second_choice: f32::NAN, at_least_one, 1.0, |y| {
        match y { 1.0.. => y, _ => 1.0 },
        match &y { 1.0.. => y, _ => 1.0 },
        match (3, y) { (count, 1.0..) if count > 0 => y, _ => 1.0 },
        match y { above @ ONE.. => above, _ => 1.0 },
        match (y, 3) { (above @ 1.0.., count) if count > 0 || count == -5 => above, _ => 1.0 },
        { let is_above = match Some(y) { Some(1.0..) => true, Some(_) | None => false }; if is_above { y } else { 1.0 } },
        if matches!(y, 1.0..) { y } else { 1.0 },
        if matches!([y], [(ONE..)]) { y } else { 1.0 },
        if let 1.0.. = y { y } else { 1.0 },
        if let Some(above @ 1.0..) = Some(y) { above } else { 1.0 },
        'chosen: { let above @ 1.0.. = y else { break 'chosen 1.0 }; above },
        matched_in_const(y),
    }
    an_unoptimised_crate_makes_the_second_choice: f32::NAN, at_least_one, 1.0, |y| {
        greater_by_three_ways(y, 1.0)[0],
        greater_by_three_ways(y, 1.0)[1],
        greater_by_three_ways(y, 1.0)[2],
        greater_by_ord(Charge(y), Charge(1.0)).0,
    }
    the_second_choice_between_zeros_is_made: -0.0, at_least_zero, 0.0, |y| {
        if 0.0 < y { y } else { 0.0 },
        greater_in_const(y.into(), 0.0) as f32,
        0.0f32.clamp(y, f32::INFINITY),
        clamped_in_const(0.0, y),
        Charge(0.0).clamp(Charge(y), Charge(f32::INFINITY)).0,
        { let clamp = f32::clamp; clamp(0.0, y, f32::INFINITY) },
    }
    the_second_choice_of_an_upper_limit_is_made: f32::NAN, within_scale, 254.99998, |y| {
        if FULL_SCALE > y { y } else { FULL_SCALE },
        y.min(FULL_SCALE),
    }
}

fn doubles_make_the_second_choice(device: &Device) {
    #[gpu_hd]
    fn twice(x: f64) -> [f64; 3] {
        let y = x.clamp(2.0, f64::INFINITY);
        [y.max(2.0), greater(y, 2.0), greater_in_const(y, 2.0)]
    }

    // A `const fn` changes this NaN into another before it compares.
    let found = map!(device, twice, &[f64::NAN, f64::from_bits(u64::MAX), 7.0]).unwrap();
    assert_eq!(found, [[2.0; 3], [2.0; 3], [7.0; 3]], "{device:?}");
}
on_every_device!(doubles_make_the_second_choice);

#[gpu_hd]
const fn at_least_two(x: f64) -> f64 {
    if x > 2.0 { x } else { 2.0 }
}

#[gpu_hd]
const fn raised(mut x: f64, limit: f64) -> f64 {
    if x < limit {
        x = limit;
    }
    x
}

#[gpu_hd]
const fn lowered(x: f32, limit: f32) -> f32 {
    if x > limit { limit } else { x }
}

#[gpu_hd]
fn limited_twice(x: f32) -> [f64; 6] {
    let (clamped, wide) = (lowered(x, FULL_SCALE), f64::from(x));
    let positive = raised(wide, 0.0);
    [
        if FULL_SCALE > clamped { clamped } else { FULL_SCALE }.into(),
        if 0.0 < positive { positive } else { 0.0 },
        raised(wide, 1.0).max(1.0),
        greater(raised(wide, 3.0), 3.0),
        at_least_two(f64::clamp(wide, 2.0, f64::INFINITY)),
        at_least_two(wide.clamp(2.0, f64::INFINITY)),
    ]
}

fn a_second_choice_with_the_same_limit_is_made(device: &Device) {
    let found = map!(device, limited_twice, &[f32::NAN, -0.0, 7.0]).unwrap();
    let full = FULL_SCALE.into();
    let expected = [[full, 0.0, 1.0, 3.0, 2.0, 2.0], [-0.0, 0.0, 1.0, 3.0, 2.0, 2.0], [7.0; 6]];
    assert_eq!(format!("{found:?}"), format!("{expected:?}"), "{device:?}");
}
on_every_device!(a_second_choice_with_the_same_limit_is_made);
