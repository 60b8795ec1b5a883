//! `Deref` on users' types, and `Wrapping`.

use core::num::Wrapping;
use core::ops::{Deref, DerefMut, Index};
use isokern::KernelHandle;
use isokern::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Hit {
    pad: u32,
    row: u32,
}

/// It reads one hit and writes another, so that a mix-up shows.
#[derive(DeviceType)]
struct Split {
    read: Hit,
    written: Hit,
    row: u32,
}

#[derive(Clone, Copy, DeviceType)]
struct Charges([u32; 3]);

#[derive(Clone, Copy, DeviceType)]
struct Window<'a, T>(&'a [T]);

#[derive(Clone, Copy, DeviceType)]
struct Tagged<T>(T, bool);

#[derive(Clone, Copy, DeviceType)]
struct Reversed([u32; 3]);

#[gpu_hd]
mod marked {
    use super::*;

    impl Hit {
        pub fn sum(&self) -> u32 {
            self.pad + self.row
        }

        pub fn by_value(self) -> u32 {
            self.pad * 2
        }

        pub fn shift(&mut self) {
            self.pad += 100;
        }

        pub fn hidden(&self) -> u32 {
            1
        }
    }

    impl Split {
        pub fn new(x: u32) -> Self {
            Self { read: Hit { pad: x, row: 2 }, written: Hit { pad: 30, row: 40 }, row: 7 }
        }

        pub fn hidden(&self) -> u32 {
            2
        }
    }

    impl Deref for Split {
        type Target = Hit;

        fn deref(&self) -> &Self::Target {
            &self.read
        }
    }

    impl DerefMut for Split {
        fn deref_mut(&mut self) -> &mut Self::Target {
            &mut self.written
        }
    }

    impl Deref for Charges {
        type Target = [u32; 3];

        fn deref(&self) -> &[u32; 3] {
            &self.0
        }
    }

    impl DerefMut for Charges {
        fn deref_mut(&mut self) -> &mut [u32; 3] {
            &mut self.0
        }
    }

    impl<T> Deref for Window<'_, T> {
        type Target = [T];

        fn deref(&self) -> &[T] {
            self.0
        }
    }

    impl<T> Deref for Tagged<T> {
        type Target = T;

        fn deref(&self) -> &T {
            &self.0
        }
    }

    impl Deref for Reversed {
        type Target = [u32; 3];

        fn deref(&self) -> &[u32; 3] {
            &self.0
        }
    }

    pub fn pad_of(hit: &Hit) -> u32 {
        hit.pad
    }

    pub fn clear(hit: &mut Hit) {
        hit.pad = 0;
    }

    pub fn total(values: &[u32]) -> u32 {
        values.iter().sum()
    }

    pub fn through_a_bound<T: Deref<Target = Hit>>(hit: T) -> u32 {
        hit.row
    }
}

use marked::*;

impl Index<usize> for Reversed {
    type Output = u32;

    fn index(&self, at: usize) -> &u32 {
        &self.0[2 - at]
    }
}

table! {
    fn deref_reaches_what_rustc_does(x: u32) for [0, 5];
    cases {
        (Split::new(x).pad, Split::new(x).row, (*Split::new(x)).row),
        { let mut it = Split::new(x); it.pad += 1; it.row += 1; (it.pad, it.written.pad, it.row) },
        { let mut it = Split::new(x); *it = Hit { pad: x, row: 9 }; (it.read.row, it.written.row) },
        { let mut it = Split::new(x); it.shift(); (it.sum(), it.by_value(), it.written.pad, it.hidden()) },
        { let it = &mut Split::new(x); it.shift(); (it.sum(), pad_of(it), (**it).hidden(), it.written.pad) },
        { let mut it = Split::new(x); clear(&mut it); (pad_of(&it), it.written.pad, Split::new(x).by_value()) },
        { let mut it = Split::new(x); let mut f = || { it.pad += it.by_value(); }; f(); f(); it.written.pad },
        { let it = Split::new(x); let f = move || it.pad + (*it).row; f() },
        { let mut it = Split::new(x); let Hit { ref mut pad, .. } = *it; *pad = 3; let Hit { row, .. } = *it; (row, it.written.pad) },
        { let mut it = Charges([x, 9, 2]); it[2] += it[0]; it.sort_unstable(); (it[0], it[1..].len(), it.len(), total(&*it)) },
        { let it = &Charges([x, 9, 2]); (it[1], it.iter().sum::<u32>(), it.map(|q| q + 1)[0]) },
        { let all = [x, 4]; let it = Window(&all); (it[1], it.len(), total(&it), it.contains(&5)) },
        { let it = Tagged(Split::new(x), true); (it.row, it.pad, pad_of(&it), *Tagged(x, false) + 1) },
        Tagged(Hit { pad: x, row: 1 }, true).sum(),
    }
}

#[test]
fn what_deref_leaves_in_doubt_is_refused() {
    #[kernel]
    fn unmarked_index(_: Item, x: &mut u32) {
        *x = by_index(Tagged(Reversed([*x, 1, 2]), true));
    }

    #[gpu_hd]
    fn by_index(values: Tagged<Reversed>) -> u32 {
        values[0]
    }

    #[kernel]
    fn own_index(_: Item, x: &mut u32) {
        *x = Reversed([*x, 1, 2])[0];
    }

    #[kernel]
    fn bound(_: Item, x: &mut u32) {
        *x = through_a_bound(Split::new(*x));
    }

    for (kernel, words) in [
        (KernelHandle::of::<unmarked_index>(), "indexes only arrays and slices"),
        (KernelHandle::of::<own_index>(), "cannot use this `Index` of `Reversed`"),
        (KernelHandle::of::<bound>(), "cannot use `Deref` as a bound"),
    ] {
        let error = kernel.check().unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

table! {
    fn wrapping_wraps((a, b): (i8, u64)) for [(i8::MIN, u64::MAX), (77, 1 << 63), (-1, 3)];
    with { let (a, b, less) = (Wrapping(a), Wrapping(b), Wrapping(-1i8)); }
    cases {
        ((a + a).0, (a - less).0, (a * a).0, (a / less).0),
        ((a % less).0, (-a).0, (!a).0, (-b).0),
        ((b & Wrapping(6)).0, (b | Wrapping(6)).0, (b ^ b * b).0, (b / Wrapping(u64::MAX)).0),
        ((a << 9).0, (a >> 15).0, (b << 65).0, (&a + &a - &a).0),
        { let mut it = b; it *= b; it += 7; it -= &b; it <<= 3; it >>= 1; it /= 3; it.0 },
        [a, a, less].iter().fold(Wrapping(0), |sum, it| sum + it).0,
        (a < less, a == less, a.max(less).0, Wrapping::<u16>::default().0),
        match a { Wrapping(0..) => 1u8, Wrapping(_) => 2 },
    }
}

#[gpu_hd]
fn scramble(state: Wrapping<u32>) -> Wrapping<u32> {
    state * Wrapping(1_664_525) + Wrapping(1_013_904_223)
}

#[test]
fn wrapping_lies_in_buffers() {
    assert_maps!(scramble, [Wrapping(u32::MAX)], [Wrapping(1_012_239_698u32)]);
}
