//! Names that break Rust's conventions, or that collide with those of `core`, C, CUDA or OpenCL.

use super::{Form, Group, Scene, any, integer};

/// For each set of letters, the names that they stand for. Letters of one set differ.
///
/// No rule may use one of these as a free name, and no variable may be named like a constant.
const POOLS: &[(&str, &str)] = &[
    // Variables and fields.
    (
        "vw",
        "int float double kernel global local constant private half uint float4 register signed \
         template this new class auto goto switch default NULL threadIdx blockDim errno main \
         barrier min printf r#fn r#type größe _0 __x tag len status dEdx N ET ?Et ?Phi",
    ),
    // Constants, and those in lower case.
    ("kl", "kPion kMax MAX NAN INFINITY M_PI CHAR_BIT Invalid Zero E EOF CLK_LOCAL_MEM_FENCE"),
    ("cd", "tight loose pi warpSize unsigned maxRows nil e"),
    // Types and traits.
    (
        "AB",
        "Hit ?TPC Index Range Ordering Result ?Vec ?Box Item Block Iter Map Slot Probe ?FILE Rev",
    ),
    // Variants.
    ("XYZ", "Some None Ok Err Less Equal Break Empty Dot ITS L1 MIN X kLoose Default"),
    // Functions.
    (
        "fg",
        "sqrt sin max abs select memcpy drop swap clamp from_fn size_of zip kernel_main atomicAdd",
    ),
    // Methods of a type that has none of `core`'s traits but `Clone`.
    (
        "mn",
        "max min len abs next sum fold index add cmp eq map zip sort to_bits unwrap default iter \
         get nth clamp count sqrt is_empty rev contains",
    ),
    // Two receivers, where `()` is none. Unless they are the same, a trait may come first.
    ("r", "^s ?() ?& ?&mut"),
    ("s", "() & &mut"),
    // Methods of `Ord`.
    ("o", "max min"),
];

/// The letters that share a pool with `letter`, and that pool.
pub fn pool(letter: char) -> (&'static str, &'static str) {
    let pool = POOLS.iter().find(|(letters, _)| letters.contains(letter));
    *pool.unwrap_or_else(|| panic!("no names for ^{letter}"))
}

pub const GROUPS: &[Group] = &[Group {
    form: Form::Scalar,
    applies: any,
    weight: 1,
    rules: &[
        "{ let (^v, mut ^w) = (#T, #T); if #B { ^w = ^v; } ^w }",
        "{ let ^v = #T; let ^w = |^v: $T| pick(~B, ^v, ~T); ^w(^v) }",
        "match #O { Some(^v) if ~B => ^v, ^w => ^w.unwrap_or(#T) }",
        "{ let ^f = |^v: $T| ^v; ^f(#T) }",
        "{ let x = ^k; const ^k: $T = `T; { const ^k: $T = `T; pick(#B, x, ^k) } }",
    ],
}];

pub const SCENES: &[Scene] = &[
    // Constants of any case, in patterns.
    Scene {
        applies: integer,
        items: &[
            "const ^c: $T = 1;",
            "const ^k: $T = 2;",
            "mod limits { pub const ^d: $T = 0; pub const ^l: $T = 5; }",
            "use limits::«*¦{^d, ^l}¦{^d as ^l, ^l as ^d}»;",
        ],
        uses: &[
            "@T = match #T { ^k => #T, «^c¦^d¦limits::^d» => #T, _ => #T };",
            "@B = matches!(#T, «^c¦^k» | «^l¦^d¦self::^c»);",
            "match (#T & 3, #O) { (^c, _) | (_, Some(^d | ^k)) => { #S } (^v, _) => @T = ^v }",
            "if let «^c..=^k¦^c..¦..^k¦^c¦^d» = #T { #S } else { #S }",
            "if let ^v @ (^c | ^l) = #T { @T = ^v + ^k; }",
            "'done: { let «^c¦^k¦^d» = #T else { break 'done }; #S }",
            "if let [«^c¦^k», ^v, ..] | [^v, .., ^d] = #L { @T = ^v; }",
            "@N = { #L }.iter().filter(|x| matches!(x, &&^c | &&^k)).count();",
            "if let Pair { left: ^c, right: ^v } = #Q { @T = ^v; }",
            "{ let mut x = #T & 3; while let ^c | ^k = x { x -= 1; #S } }",
            "@L = [#T «+¦&¦*» ^c, ^d as $T, pick(#B, ^k, ^l)];",
        ],
    },
    // Constants of a struct, an array and an `Option`, and associated ones.
    Scene {
        applies: integer,
        items: &[
            "#[derive(Clone, Copy, PartialEq, DeviceType)] struct ^A { ^v: $T, ^w: bool }",
            "impl ^A { const ^k: Self = ^A { ^v: 1, ^w: true }; const ^c: Self = ^A { ^v: 0, ^w: \
             false }; const ^l: $T = 2; }",
            "const ^d: Option<$T> = Some(1);",
            "const ^k: [$T; 2] = [1, 0];",
        ],
        uses: &[
            "@B = matches!(^A { ^v: #T & 1, ^w: #B }, ^A::^k «¦| ^A::^c»);",
            "match (^A { ^v: #T & 3, ^w: #B }) { ^A::^c => { #S } ^A { ^v: ^A::^l, .. } => { #S } \
             ^A { ^v, ^w } => (@T, @B) = (^v, ^w) }",
            "@T = match #O { ^d => #T, Some(^v) => ^v, None => ^A::^l };",
            "if let ^k = [#T & 1, #T & 1] { #S }",
            "@B = ^A::^k == ^A { ^v: #T & 1, ..^A::^k };",
        ],
    },
    // Variants, named by their paths.
    Scene {
        applies: any,
        items: &[
            "#[derive(Clone, Copy, PartialEq, PartialOrd, DeviceType)] enum ^A { ^X, ^Y($T), ^Z { \
             ^v: $T }, ^c }",
            "type ^B = ^A;",
            "const ^k: ^A = ^A::^c;",
            "#[gpu_hd] impl ^A { fn ^m(at: usize, ^v: $T) -> Self { match at % 4 { 0 => Self::^X, \
             1 => Self::^Y(^v), 2 => Self::^Z { ^v }, _ => ^k } } }",
        ],
        uses: &[
            "@T = match ^A::^m(#N, #T) { ^A::^X => #T, «^A¦^B»::^Y(x) => x, ^A::^Z { ^v } => ^v, \
             «^A¦^B»::^c => #T };",
            "@B = matches!(^A::^m(#N, #T), «^A::^X¦^B::^c¦^k¦^A::^Y(_)¦^A::^Z { .. }»);",
            "@B = ^A::^m(#N, #T) «==¦<» «^A::^X¦^B::^Y(#T)¦^A::^Z { ^v: #T }¦^A::^c»;",
            "if let Some(^A::^Y(x)) = #O.map(«|x| ^B::^Y(x)¦?^A::^Y») { @T = x; }",
        ],
    },
    // Imported variants, some under each other's names.
    Scene {
        applies: integer,
        items: &[
            "#[derive(Clone, Copy, DeviceType)] enum ^A { ^X «¦= 3», ^Y, ^Z «¦= 9», ^c, ^d }",
            "const ALL: [^A; 5] = [^A::^X, ^A::^Y, ^A::^Z, ^A::^c, ^A::^d];",
            "mod inner { use isokern::prelude::gpu_hd; use super::^A; use super::^A::«*¦{^X as ^Y, \
             ^Y as ^X, ^Z, ^c as ^d, ^d as ^c}¦{^c as ^X, ^X as ^c, ^Z as ^Y, ^Y as ^Z, ^d}»; \
             #[gpu_hd] pub(super) fn ^f(x: ^A) -> u8 { match x { ^X => 1, «^c¦^d» => 2, «^Y¦^Z» | \
             super::^A::^d => 3, _ => 4 } } \
             #[gpu_hd] pub(super) fn ^g(x: bool) -> ^A { if x { ^X } else { «^Y¦^Z» } } }",
        ],
        uses: &[
            "@T = inner::^f(ALL[#N % 5]) as $T;",
            "@T = inner::^g(#B) as $T;",
            "@T = inner::^f(inner::^g(#B)) as $T + ^A::«^c¦^Z» as $T;",
        ],
    },
    // Imported variants with fields, which may hide the prelude's.
    Scene {
        applies: any,
        items: &[
            "#[derive(Clone, Copy, DeviceType)] enum ^A { ^X($T), ^Y($T), ^Z }",
            "mod inner { use isokern::prelude::gpu_hd; use super::^A; use super::^A::«*¦{^X as ^Y, \
             ^Y as ^X, ^Z}»; #[gpu_hd] pub(super) fn ^f(x: ^A, y: $T) -> ^A { match x { «^A::¦?»^X(z) => \
             ^Y(z), ^Z => ^X(y), _ => ^Z } } }",
        ],
        uses: &[
            "@T = match inner::^f([^A::^X(#T), ^A::^Y(#T), ^A::^Z][#N % 3], #T) { ^A::^X(x) => \
             x, ^A::^Y(_) => `T, ^A::^Z => `T };",
        ],
    },
    // Fields and functions named like keywords and library functions.
    Scene {
        applies: any,
        items: &[
            "#[derive(Clone, Copy, DeviceType)] struct ^A { ^v: $T, ^w: ^B }",
            "#[derive(Clone, Copy, DeviceType)] struct ^B($T, bool);",
            "#[gpu_hd] fn ^g(^v: $T) -> ^B { ^B(^v, true) }",
            "#[gpu_hd] «¦#[inline(never)] »fn ^f(^A { ^v, ^w }: ^A) -> $T { pick(^w.1, ^v, ^w.0) }",
        ],
        uses: &[
            "@T = ^f(^A { ^v: #T, ^w: ^B(#T, #B) });",
            "@L = #L.map(^g).map(|^w| ^A { ^v: `T, ^w }).map(|x| x.^w.0);",
            "{ let x = ^g(#T); let ^g = |y: ^B| y.0; @T = ^g(x); }",
            "{ let ^f = ^g; @T = ^f(#T).0; }",
            "{ let ^g = #T; @T = self::^g(^g).0; }",
        ],
    },
    // A function that hides another of its name.
    Scene {
        applies: integer,
        items: &[
            "mod base { use super::*; #[gpu_hd] pub fn ^f(x: $T) -> $T { x ^ 1 } }",
            "use «later::^f¦later::*¦base::^f»;",
            "use later::^f as ^g;",
            "mod later { use isokern::prelude::gpu_hd; pub use super::base::*; #[gpu_hd] pub fn \
             ^f(x: $T) -> $T { x ^ 2 } }",
        ],
        uses: &[
            "@T = «^f¦^g¦later::^f¦base::^f¦self::later::^f»(#T);",
            "@L = #L.map(«^f¦^g¦later::^f»);",
            "{ let x = «^f¦later::^f»; @T = twice(#T, x) ^ x(#T); }",
        ],
    },
];
