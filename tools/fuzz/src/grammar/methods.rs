//! Users' methods and operators. Each gives its own result, so calling the wrong one shows.

use super::{Scene, integer};
use crate::scalar::Scalar;

pub const OWN: &str = "#[derive(Clone, Copy, DeviceType)] struct ^A($T);";
pub const ORDERED: &str =
    "#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, DeviceType)] struct ^A($T);";

pub const SCENES: &[Scene] = &[
    // An inherent method beside a trait's, each with any receiver.
    Scene {
        applies: integer,
        items: &[
            OWN,
            "#[gpu_hd] trait ^B: Sized { fn ^m(^r self, x: $T) -> $T { x ^ 1 } fn ^n(mut self, x: \
             $T) -> $T { self.^m(x) ^ 8 } }",
            "#[gpu_hd] impl ^B for ^A { «¦fn ^m(^r self, x: $T) -> $T { self.0 ^ x ^ 2 }» }",
            "#[gpu_hd] fn ^f(mut own: impl ^B, x: $T) -> $T { own.^m(x) }",
            "#[gpu_hd] impl ^A { fn ^m(^s self, x: $T) -> $T { self.0 ^ x ^ 4 } }",
        ],
        uses: &[
            "{ let mut own = ^A(#T); @T = «own¦(&mut own)¦(&mut &mut own)¦[own][0]».^m(#T); }",
            "@T = ^A(#T).«^m¦^n»(#T);",
            "@T = ^A::^m(^s ^A(#T), #T);",
            "@T = «^B¦<^A as ^B>»::^m(^r ^A(#T), #T);",
            "@T = ^f(^A(#T), #T);",
            "@L = #L.map(^A).map(|mut own| own.^m(`T));",
        ],
    },
    // Two traits, one for the type and one for a reference to it.
    Scene {
        applies: integer,
        items: &[
            "#[derive(Clone, Copy, DeviceType)] struct ^A<T>(T);",
            "#[gpu_hd] trait ^B: Sized { const ^k: $T = 1; fn ^m(self) -> $T { Self::^k } }",
            "#[gpu_hd] impl<T> ^B for ^A<T> { «¦const ^k: $T = 2;» }",
            "#[gpu_hd] impl ^B for &^A<$T> { fn ^m(self) -> $T { self.0 ^ 4 } }",
            "«¦?#[gpu_hd] impl ^A<$T> { fn ^m(«¦&»self) -> $T { self.0 ^ 8 } }»",
        ],
        uses: &[
            "{ let own = ^A(#T); @L = [own.^m(), (&own).^m(), (&&own).^m()]; }",
            "@L = [^A(#B).^m(), (&^A(#F)).^m(), ^A(#T).^m()];",
            "@T = #L.map(^A).iter().«¦copied().»map(|own| own.^m()).fold(0, |x, y| x ^ y);",
        ],
    },
    // Inherent methods that hide those of `Ord`.
    Scene {
        applies: integer,
        items: &[
            ORDERED,
            "#[gpu_hd] fn ^f<T: Ord>(x: T, y: T) -> T { x.^o(y) }",
            "#[gpu_hd] impl ^A { fn ^o(«¦?&»self, other: Self) -> Self { ^A(self.0 ^ other.0) } fn \
             clamp(self, low: Self, _: Self) -> Self { ^A(self.0 ^ low.0) } }",
        ],
        uses: &[
            "@T = ^A(#T).«^o¦min¦max»(^A(#T)).0;",
            "@T = «Ord::^o¦^f¦core::cmp::^o¦<^A as Ord>::^o»(^A(#T), ^A(#T)).0;",
            "@T = ^A(#T).clamp(^A(1), ^A(3)).0;",
            "@T = ^A::clamp(^A(#T), ^A(1), ^A(3)).0;",
            "@T = #L.map(^A).into_iter().«^o()¦reduce(|x, y| x.^o(y))¦reduce(Ord::^o)».unwrap().0;",
            "@T = Some(^A(#T)).^o(#O.map(^A)).map_or(0, |own| own.0);",
        ],
    },
    // Inherent methods that hide those of the other traits that every type may have.
    Scene {
        applies: integer,
        items: &[
            "#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, DeviceType)] struct \
             ^A($T);",
            "#[gpu_hd] impl ^A { «fn clone(«¦&¦?&mut »self) -> Self { ^A(self.0 ^ 1) }¦» «fn eq(«¦&¦?&mut »self, \
             other: &Self) -> bool { self.0 < other.0 }¦» «fn lt(«¦&¦?&mut »self, other: &Self) -> bool { \
             self.0 == other.0 }¦» «fn cmp(&self, other: &Self) -> core::cmp::Ordering { \
             other.0.cmp(&self.0) }¦» «fn into(«¦?&»self) -> Self { ^A(self.0 ^ 2) }¦» «fn \
             default() -> Self { ^A(3) }¦» «fn from(x: Self) -> Self { ^A(x.0 ^ 4) }¦» }",
        ],
        uses: &[
            "{ let mut own = ^A(#T); @L = [own.clone().0, Clone::clone(&own).0, [own].clone()[0].0]; }",
            "{ let (mut x, y) = (^A(#T), ^A(#T)); @B = x.«eq¦lt¦ne¦gt»(&y) ^ (x «==¦<» y); }",
            "@T = «^A(#T).cmp(¦^A::cmp(&^A(#T), ¦Ord::cmp(&^A(#T), »&^A(#T)) as $T;",
            "{ let own: ^A = «^A(#T).into()¦Into::<^A>::into(^A(#T))¦?Into::into(^A(#T))¦^A::from(^A(#T))»; @T = own.0; }",
            "@L = [^A::default().0, <^A as Default>::default().0, \
             #O.map(^A).unwrap_or_default().0];",
        ],
    },
    // A trait of the user's that comes before the methods of a slice.
    Scene {
        applies: integer,
        items: &[
            "#[gpu_hd] trait ^B { fn len(^s self) -> usize; fn contains(^r self, x: &$T) -> bool; \
             fn reverse(&mut self); }",
            "#[gpu_hd] impl ^B for [$T; 3] { fn len(^s self) -> usize { self[0] as usize & 7 } fn \
             contains(^r self, x: &$T) -> bool { self[1] < *x } fn reverse(&mut self) { \
             self.swap(0, 1) } }",
        ],
        uses: &[
            "{ let mut x = #L; @N = «x¦x[..]¦(&mut x)¦x.as_slice()¦[x[0]; 2]».len(); }",
            "{ let (mut x, y) = (#L, #T); @B = «x¦x[..]¦(&mut x)».contains(&y); }",
            "«@L¦@L[..]¦(&mut @L)».reverse();",
            "@N = «<[$T]>::len(&#L)¦<[$T; 3]>::len(^s { #L })¦^B::len(^s { #L })»;",
        ],
    },
    // The same for `Option`, ranges and tuples.
    Scene {
        applies: integer,
        items: &[
            "#[gpu_hd] trait ^B: Sized { fn is_some(^s self) -> bool { false } fn len(^r self) -> \
             usize { 7 } fn count(&self) -> usize { 9 } }",
            "#[gpu_hd] impl ^B for ($T, $T) {}",
            "#[gpu_hd] impl ^B for Option<$T> { «¦fn is_some(^s self) -> bool { matches!(self, \
             Some(1)) }» }",
            "#[gpu_hd] impl ^B for core::ops::RangeInclusive<i32> { «¦fn count(&self) -> usize { 8 }» }",
        ],
        uses: &[
            "{ let mut x = #O; @B = «^B::is_some(^s x)¦?«x¦(&mut x)».is_some()»; }",
            "{ let mut x = 0..=#I as i32 & 3; @N = x.«len¦count»(); }",
            "{ let x = 0..=#I as i32 & 3; @N = (&x).count(); }",
            "@N = (#T, #T).«len¦count»();",
        ],
    },
    // A trait for a number, whose own method wins if it has one.
    Scene {
        applies: integer,
        items: &[
            "#[gpu_hd] trait ^B: Sized { fn abs(self) -> Self; fn sqrt(self) -> Self { self.abs() } \
             fn count_ones(self) -> u32 { 99 } fn next(&mut self) -> Self; }",
            "#[gpu_hd] impl ^B for $T { fn abs(self) -> Self { self ^ 1 } fn next(&mut self) -> Self \
             { *self ^= 2; *self } }",
        ],
        uses: &[
            "@T = «#T.abs()¦(&#T).abs()¦$T::abs(#T)¦^B::abs(#T)¦#T.sqrt()¦<$T as ^B>::abs(#T)»;",
            "@W = «#T.count_ones()¦^B::count_ones(#T)¦$T::count_ones(#T)»;",
            "@L[0] = @T.next();",
            "@L = #L.map(«$T::abs¦^B::abs¦$T::sqrt»);",
        ],
    },
    Scene {
        applies: Scalar::is_float,
        items: &[
            "type ^A = $T;",
            "#[gpu_hd] trait ^B: Sized { fn floor(self) -> Self; fn len(&self) -> Self; \
             «¦?fn ^o(self, other: Self) -> Self { other }» }",
            "#[gpu_hd] impl ^B for $T { fn floor(self) -> Self { self + 1.0 } fn len(&self) -> Self { \
             self.floor() * 2.0 } }",
        ],
        uses: &[
            "@T = «#T.floor()¦?^A::floor(#T)¦^B::floor(#T)¦#T.len()¦(&#T).len()»;",
            "@T = #L.into_iter().fold(#T, «^A::min¦^A::max¦<^A>::max»);",
            "@W = ^A::to_bits(#T / #T).count_ones();",
        ],
    },
    // Operators with several `impl`s each.
    Scene {
        applies: integer,
        items: &[
            OWN,
            "#[gpu_hd] impl core::ops::Add for ^A { type Output = Self; fn add(self, other: Self) \
             -> Self { ^A(self.0 ^ other.0) } }",
            "#[gpu_hd] impl core::ops::Add<^A> for $T { type Output = ^A; fn add(self, other: ^A) \
             -> ^A { ^A(self & other.0) } }",
            "#[gpu_hd] impl core::ops::AddAssign<$T> for ^A { fn add_assign(&mut self, x: $T) { \
             self.0 = x ^ self.0 >> 1 } }",
            "#[gpu_hd] impl core::ops::Neg for ^A { type Output = Self; fn neg(self) -> Self { \
             ^A(!self.0) } }",
            "#[gpu_hd] impl core::ops::Add<$T> for ^A { type Output = Self; fn add(self, x: $T) -> \
             Self { ^A(self.0 | x) } }",
            "#[gpu_hd] impl core::ops::Add<^A> for &^A { type Output = ^A; fn add(self, other: ^A) \
             -> ^A { ^A(self.0 ^ other.0 ^ 1) } }",
        ],
        uses: &[
            "@T = («^A(#T)¦&^A(#T)¦#T¦-^A(#T)» + ^A(#T)).0;",
            "@T = (^A(#T) + «#T¦1¦^A(#T) + 2»).0;",
            "{ let mut own = [^A(#T); 2]; own[#N % 2] += #T; @T = own[1].0; }",
            "@T = (Pair::new(^A(#T), ^A(#T)) + #Q.map(^A)).left.0;",
            "@T = «(&^A(#T) + ¦?^A(#T).add(¦?(&^A(#T)).add(¦?Add::add(^A(#T), »^A(#T)).0;",
        ],
    },
    // `index_mut` leaves a trace, and gives another place than `index`.
    Scene {
        applies: integer,
        items: &[
            "#[derive(Clone, Copy, DeviceType)] struct ^A([Pair<$T>; 2], $T);",
            "#[gpu_hd] impl ^A { fn new(x: Pair<$T>) -> Self { ^A([x, Pair::new(1, 2)], 0) } }",
            "#[gpu_hd] impl core::ops::Index<u8> for ^A { type Output = $T; fn index(&self, _: u8) \
             -> &$T { &self.1 } }",
            "#[gpu_hd] impl core::ops::Index<bool> for ^A { type Output = Pair<$T>; fn index(&self, \
             at: bool) -> &Pair<$T> { &self.0[at as usize] } }",
            "#[gpu_hd] impl core::ops::IndexMut<bool> for ^A { fn index_mut(&mut self, at: bool) -> \
             &mut Pair<$T> { self.1 += 1; &mut self.0[!at as usize] } }",
        ],
        uses: &[
            "{ let (mut own, x, y) = (^A::new(#Q), #B, #T); «own[x].left = y¦own[x][x] ^= y¦\
             own[x].flip()¦exchange(&mut own[x].right, y)¦let Pair { ref mut left, .. } = own[x]; \
             *left = y¦(own[x].left, _) = (y, 0)¦(|| own[x].left = y)()¦(&mut own)[x].left = y»; @L \
             = [own.0[0].left, own.0[1].left, own[0]]; }",
            "{ let (mut own, x) = (^A::new(#Q), #B); let y = «own[x].left¦own[x][x]¦own[x].larger()¦\
             match own[x] { Pair { ref left, .. } => *left }¦(&mut own)[x].right¦?own.index(x).left¦\
             ?own.index_mut(x).left»; @L = [y, own[0], y]; }",
        ],
    },
    // Supertraits, a blanket `impl`, associated types and conversions.
    Scene {
        applies: integer,
        items: &[
            OWN,
            "#[gpu_hd] trait ^B { type Output; fn ^m(&self) -> Self::Output; }",
            "#[gpu_hd] trait Twice: ^B + Sized { fn ^n(^r self) -> [Self::Output; 2] { let \
             own: &Self = &self; [^B::^m(own), «^B::^m(own)¦?self.^m()»] } }",
            "#[gpu_hd] impl<T: ^B> Twice for T {}",
            "#[gpu_hd] impl ^B for ^A { type Output = $T; fn ^m(&self) -> $T { self.0 ^ 1 } }",
            "#[gpu_hd] impl From<$T> for ^A { fn from(x: $T) -> Self { ^A(x ^ 2) } }",
            "#[gpu_hd] impl From<^A> for $T { fn from(x: ^A) -> Self { x.0 ^ 4 } }",
            "#[gpu_hd] impl ^A { fn ^n(^s self) -> [$T; 2] { [self.0, 8] } }",
        ],
        uses: &[
            "@T = «^A(#T).^n()¦Twice::^n(^r ^A(#T))¦^A::^n(^s ^A(#T))»[#N % 2];",
            "@T = «^A::from(#T).^m()¦$T::from(^A(#T))¦^A(#T).into()¦Into::<^A>::into(#T).0»;",
            "@T = (|| -> core::result::Result<(), ^A> { #O.map_or(Ok(()), Err)?; Ok(()) })()\
             .map_or_else(|own| own.0, |()| 0);",
        ],
    },
];
