//! Names that break Rust's conventions, or that mean something else than they seem to.

#![allow(warnings, reason = "that is what the cases are about")]

use isokern::prelude::*;

const kPion: u32 = 211;
const kKaon: u32 = 321;
const threshold: u32 = 3;
const origin: (u8, [i8; 2]) = (0, [1, -1]);
const kHeader: &[u8] = &[1, 2];

#[derive(Clone, Copy, DeviceType)]
enum Shape<T> {
    Circle { r: T },
    Sphere { r: T },
    Line(T),
    Arc(T),
    none,
    Empty,
}

#[derive(Clone, Copy, DeviceType)]
enum Cut {
    kLoose(u32),
    kTight,
}

mod Swapped {
    pub(super) use super::Shape::{Arc as Line, Circle as Sphere, Line as Arc, Sphere as Circle};
}

use Shape::{Empty, none};

#[gpu_hd]
fn shape(x: u32) -> Shape<u32> {
    match x % 6 {
        0 => Swapped::Circle { r: x },
        1 => Shape::Circle { r: x },
        2 => Swapped::Line(x),
        3 => Shape::Line(x),
        4 => Empty,
        _ => {
            const NONE: Shape<u32> = none;
            NONE
        }
    }
}

#[gpu_hd]
fn rank<T>(shape: &Shape<T>) -> u32 {
    match shape {
        Swapped::Circle { .. } => 1,
        Swapped::Sphere { r } => 2,
        Swapped::Line(_) => 3,
        Swapped::Arc(..) => 4,
        none => 5,
        Empty => 6,
    }
}

#[gpu_hd]
fn backwards(x: u32) -> u32 {
    use Result::{Err as Ok, Ok as Err};
    let outcome: Result<&u32, &u32> = if x > 2 { Ok(&x) } else { Err(&7) };
    let (Ok(&y) | Err(&y)) = outcome;
    y + outcome.is_ok() as u32 * 100 + matches!(outcome, Ok(_)) as u32 * 1000
}

mod wide {
    use isokern::prelude::*;

    type u8 = u16;
    type f32 = f64;

    #[gpu_hd]
    pub fn sum(x: u32) -> (u16, f64) {
        let (a, b): (u8, [f32; 1]) = (x as u8, [0.1]);
        let c: u8 = 300;
        (a.wrapping_add(c) + 200u8 as u8, b[0] + 0.1f32 as f32)
    }
}

mod mem {
    #[isokern::gpu_hd]
    pub fn replace(a: &mut u32, b: u32) -> u32 {
        *a += b;
        *a
    }
}

#[gpu_hd]
fn scale(x: u32) -> u32 {
    x * 100
}

macro_rules! hygienic {
    ($name:ident, $x:ident, $label:lifetime, $f:ident, $e:expr) => {
        #[gpu_hd]
        fn $name($x: u32) -> u32 {
            let (x, scale) = (5, |v: u32| v + 1);
            let mut sum = 0;
            $label: for _ in 0..3 {
                'outer: for _ in 0..3 {
                    sum += 1;
                    if sum > 1 {
                        break $label;
                    }
                    continue 'outer;
                }
            }
            assert!(2 * $e == 6);
            $f(scale($x)) + x * $e + sum + $e.pow(2) + [0u8; 2 * $e as usize].len() as u32
        }
    };
}

hygienic!(from_a_macro, x, 'outer, scale, 1u32 + 2);

table! {
    fn unconventional_names(x: u32) for [0, 1, 2, 3, 4, 5, 211, 321];
    cases {
        match x { kPion | kKaon => kKaon - x, threshold => 1, E => E + 2 },
        match (x as u8, [1i8, -1]) { origin => 1u8, _ => 0 },
        match &[1, x as u8][..] { kHeader => 1u8, [kFirst, ..] => *kFirst + 1, _ => 9 },
        if let Some(&PT) = [x].first() { PT + threshold } else { 0 },
        (x == threshold, x > kPion, scale(kPion)),
        'done: { let threshold = x else { break 'done 77 }; 5u8 },
        match Cut::kLoose(x) { Cut::kLoose(n) => n, Cut::kTight => 0 },
        rank(&shape(x)),
        match shape(x) { Empty => rank(&Empty::<u8>), other => 9 },
        backwards(x),
        wide::sum(x),
        { let mut a = x; mem::replace(&mut a, 4) + core::mem::replace(&mut a, 1) },
        from_a_macro(x),
        { let scale = |v: u32| v + 1; scale(x) + { fn scale(v: u32) -> u32 { v * 7 } scale(x) } },
        { let y: u64 = Into::into(x); y },
    }
}

mod own_traits {
    use isokern::prelude::*;

    #[gpu_hd]
    trait Default {
        fn default() -> Self;
    }

    #[gpu_hd]
    impl Default for u32 {
        fn default() -> u32 {
            9
        }
    }

    #[gpu_hd]
    fn nine(x: u32) -> u32 {
        x + <u32 as Default>::default()
    }

    #[test]
    fn a_trait_may_have_the_name_of_one_of_core() {
        assert_maps!(nine, [1u32], [10]);
    }
}

mod renamed {
    use isokern::prelude::*;
    use later::successor as drop;

    mod later {
        #[isokern::gpu_hd]
        pub fn successor(x: u32) -> u32 {
            x + 1
        }
    }

    #[test]
    fn an_import_may_take_the_name_of_a_function_of_the_prelude() {
        #[gpu_hd]
        fn next(x: u32) -> u32 {
            drop(x)
        }

        assert_maps!(next, [1], [2]);
    }
}
