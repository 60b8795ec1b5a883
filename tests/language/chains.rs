//! Printed source grows in step with the length of a chain of adaptors.

use isokern::prelude::*;
use isokern::{KernelHandle, Target};

/// Has an `nth` of its own, so that adaptors must tell that from `next`.
#[derive(DeviceType)]
struct Own(core::ops::Range<u32>);

#[gpu_hd]
impl Iterator for Own {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        self.0.next()
    }

    fn nth(&mut self, n: usize) -> Option<u32> {
        self.0.nth(n)
    }
}

/// Tests the same adaptors three, six and nine times over.
macro_rules! chains {
    ($($name:ident: $source:path, [$($link:tt)*];)*) => {$(
        #[test]
        fn $name() {
            let sizes = [
                chains!(@ $source, [$($link)* $($link)* $($link)*]),
                chains!(@ $source, [$($link)* $($link)* $($link)*] [$($link)* $($link)* $($link)*]),
                chains!(@ $source, [$($link)* $($link)* $($link)*] [$($link)* $($link)* $($link)*]
                    [$($link)* $($link)* $($link)*]),
            ];
            assert!(sizes[2] < 2 * sizes[1] && sizes[2] < 4 * sizes[0], "{sizes:?}");
        }
    )*};
    (@ $source:path, $([$($links:tt)*])*) => {{
        #[kernel]
        fn chain(_: Item, x: &mut u32) {
            for item in $source(0..*x) $($($links)*)* {
                *x ^= item;
            }
        }
        KernelHandle::of::<chain>().source(Target::Cuda).unwrap().to_string().len()
    }};
}

#[gpu_hd]
fn plain<T>(items: T) -> T {
    items
}

chains! {
    skips_and_steps: plain, [.map(|x| x ^ 1).skip(1).step_by(2)];
    skips_and_steps_of_an_override: Own, [.skip(1).take(9).step_by(2)];
    reversed_zips: plain, [.zip(0..9u32).map(|(x, y)| x ^ y).take(9).rev()];
    chains_and_flattens: Own, [.chain(0..2).flat_map(|x| 0..x).peekable().skip(1)];
}
