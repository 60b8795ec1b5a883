// Printed as nested blocks, this passes the 256 levels that PoCL and hiprtc allow.
use isokern::prelude::*;
macro_rules! edges { ($($a:literal)*) => { edges!(@ [] $($a)*); };
    (@ [$($done:tt)*] $a:literal $($rest:literal)*) => { edges!(@ [$($done)* ($a 0) ($a 1) ($a 2) ($a 3) ($a 4) ($a 5) ($a 6) ($a 7) ($a 8) ($a 9)] $($rest)*); };
    (@ [$(($a:literal $b:literal))*]) => { #[gpu_hd] fn bin(x: u32) -> u32 { $(if x * x < ($a * 10 + $b) * ($a * 10 + $b) { $a * 10 + $b } else)* { 0 } } };
}
edges!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27);
pub fn run() {
    same!(bin, [0u32, 270]);
}
