//! Forms that the attributes cannot settle from the text. They must be refused, or be right.

use super::methods::{ORDERED, OWN};
use super::{Scene, integer};
use crate::scalar::Scalar;

pub const DOUBTFUL: &[Scene] = &[
    // Primitives' names for other types.
    Scene {
        applies: Scalar::is_float,
        items: &["mod inner { use isokern::prelude::gpu_hd; «type f32 = f64;¦use \
             core::primitive::f64 as f32;¦type u8 = u16;¦type usize = u8;¦type i32 = i64;» \
             #[gpu_hd] pub fn ^f(x: f64) -> f64 { «(x as f32 / 3.0) as f64¦{ let y: f32 = 0.1; x + y \
             as f64 }¦(x as u8 as usize as i32) as f64¦f32::EPSILON as f64 + u8::MAX as f64¦\
             f32::sqrt(x as _) as f64» } }"],
        uses: &["@T = inner::^f(#T as f64) as $T;"],
    },
    // The prelude's names for other things.
    Scene {
        applies: integer,
        items: &["mod inner { use isokern::prelude::*; «#[gpu_hd] fn Some(x: $T) -> Option<$T> { \
             Option::Some(x ^ 1) }¦const None: Option<$T> = Option::Some(2);¦\
             #[gpu_hd] fn drop(x: &mut $T) { *x ^= 4 }¦\
             mod core { pub mod cmp { use isokern::prelude::*; #[gpu_hd] pub fn max(x: $T, _: $T) \
             -> $T { x } } }» #[gpu_hd] pub fn pass(mut x: $T) -> Option<$T> { drop(&mut x); if x \
             & 8 == 0 { Some(core::cmp::max(x, 3)) } else { None } } }"],
        uses: &["@T = inner::pass(#T).unwrap_or(`T);"],
    },
    // Functions, types and constants in the wrong case.
    Scene {
        applies: integer,
        items: &[
            OWN,
            "#[derive(Clone, Copy, DeviceType)] struct ^d($T);",
            "#[derive(Clone, Copy, DeviceType)] enum ^B { ^X($T), ^c($T), ^d }",
            "const ^c: $T = 3;",
            "#[gpu_hd] impl ^A { fn ^X(x: $T) -> Self { ^A(x ^ 1) } fn ^k() -> $T { 5 } }",
            "#[gpu_hd] impl ^B { fn ^Y(x: $T) -> Self { Self::^X(x ^ 2) } }",
            "#[gpu_hd] fn Make(x: $T) -> ^A { ^A(x ^ 4) }",
        ],
        uses: &[
            "@T = «^A::^X(#T).0¦Make(#T).0¦^d(#T).0¦^A::^k()¦^c¦pick(#B, ^c, #T)»;",
            "@L = #L.map(«^A::^X¦Make¦^d»).map(|own| own.0);",
            "@T = match «^B::^Y(#T)¦^B::^c(#T)¦^B::^d» { ^B::^X(x) => x, ^B::^c(x) => !x, _ => 0 };",
        ],
    },
    // Inner items that shadow locals.
    Scene {
        applies: integer,
        items: &["#[gpu_hd] fn ^g(x: $T) -> $T { x ^ 1 }", "const ^k: $T = 7;"],
        uses: &[
            "{ let ^f = |x: $T| x ^ 2; let y = ^f(#T); { «¦#[gpu_hd] »fn ^f(x: $T) -> $T { x ^ 4 } \
             @T = ^f(y); } }",
            "{ @T = ^g(#T); «¦#[gpu_hd] »fn ^g(x: $T) -> $T { x ^ 4 } }",
            "{ let ^v = #T; { «const¦static» ^v: $T = 3; @T = ^v «¦+ 1»; } }",
            "{ let ^f = |x: $T| x ^ 2; { use self::^g as ^f; @T = ^f(#T); } }",
            "{ let ^v = #T; { use self::^k as ^v; @T = match #T { ^v => 1, _ => ^v + 0 }; } }",
            "{ type f32 = f64; @T = (#T as f32 / 3.0 * 3.0) as $T; }",
        ],
    },
    // Macros that hide `core`'s, and names that only hygiene tells apart.
    Scene {
        applies: integer,
        items: &[
            "«macro_rules! assert { ($e:expr) => { let _ = $e; } }¦macro_rules! matches { ($e:expr, \
             $p:pat) => { match $e { $p => false, _ => true } } }¦use core::assert_ne as assert_eq;¦\
             macro_rules! cfg { ($($t:tt)*) => { true } }»",
            "#[gpu_hd] fn ^f(x: $T) -> $T { x ^ 1 }",
            "macro_rules! define { ($f:ident, $x:ident) => { #[gpu_hd] fn ^g($x: $T) -> $T { «let ^f \
             = |x: $T| x ^ 2; $f(^f($x))¦let ^v = 4; $x ^ ^v¦$f($x)» } } } define!(^f, ^v);",
        ],
        uses: &[
            "@T = ^g(#T);",
            "assert!(#B); assert_eq!(#T & 1, 0); @B = matches!(#T, 1) ^ cfg!(windows);",
        ],
    },
    // A trait's method on a reference to a number, which comes before the number's own.
    Scene {
        applies: Scalar::is_float,
        items: &[
            "#[gpu_hd] trait ^B { fn round(&self) -> $T; fn ^o(&self, other: $T) -> $T; }",
            "«¦#[gpu_hd] »impl ^B for $T { fn round(&self) -> $T { *self + 0.25 } fn ^o(&self, other: \
             $T) -> $T { *self - other } }",
        ],
        uses: &[
            "@T = «(&#T).round()¦(&#T).^o(#T)¦#T.round()¦(&&#T).round()»;",
            "@T = { #L }.iter().map(|x| x.«round()¦^o(1.0)»).sum();",
        ],
    },
    // Derives that are not what the source file shows.
    Scene {
        applies: integer,
        items: &[
            "«#[derive(Clone, Copy, /* PartialEq, */ Debug, DeviceType)]¦#[cfg_attr(windows, \
             derive(PartialEq))] #[derive(Clone, Copy, DeviceType)]¦#[doc = \"#[derive(PartialEq)]\"] \
             #[derive(Clone, Copy, DeviceType)]» struct ^A($T);",
            "#[derive(Clone, Copy, PartialEq, DeviceType)] struct ^B(^A);",
            "«¦#[gpu_hd] »impl PartialEq for ^A { fn eq(&self, other: &Self) -> bool { self.0 < \
             other.0 } }",
        ],
        uses: &["@B = «^A(#T) == ^A(#T)¦^B(^A(#T)) != ^B(^A(#T))¦#L.map(^A).contains(&^A(#T))»;"],
    },
    // Code that runs without being named, or that is left out.
    Scene {
        applies: integer,
        items: &[
            "#[derive(DeviceType)] struct ^A<'a, T>(&'a mut $T, T);",
            "«¦#[gpu_hd] »impl<T> Drop for ^A<'_, T> { fn drop(&mut self) { *self.0 ^= 1 } }",
        ],
        uses: &["{ let mut x = #T; { let own = «^A(&mut x, 0)¦Some(^A(&mut x, 0..3))¦[^A(&mut x, \
             ())]»; «¦drop(own);» } @T = x; }"],
    },
    Scene {
        applies: integer,
        items: &[
            ORDERED,
            "#[gpu_hd] trait ^B { fn len(&self) -> $T { 1 } fn abs(&self) -> $T { self.len() } }",
            "#[gpu_hd] impl ^B for ^A { «¦#[host_only] »fn len(&self) -> $T { self.0 ^ 2 } }",
            "#[gpu_hd] impl ^A { #[host_only] fn ^o(self, _: Self) -> Self { ^A(4) } «¦#[host_only] \
             fn abs(&self) -> $T { 8 }» }",
        ],
        uses: &["@T = «^A(#T).len()¦^A(#T).abs()¦^A::abs(&^A(#T))¦^A(#T).^o(^A(#T)).0»;"],
    },
];
