//! Printed source grows in step with the Rust, and never nests deeper than compilers allow.

use crate::support::{every_kind, serial_source, source};
use isokern::prelude::*;
use isokern::{DeviceOptions, Kernel, Target};

/// Declares `$kernel<LONG>`, whose `$body` repeats `$n` 75 times, or 300 if `LONG`.
macro_rules! chain {
    ($kernel:ident, $body:ident) => {
        chain!(@ $kernel, $body, [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14], [0 15 30 45 60]);
    };
    (@ $kernel:ident, $body:ident, $ones:tt, [$($base:literal)*]) => {
        chain!(@@ $kernel, $body, [] $(($base $ones))*);
    };
    (@@ $kernel:ident, $body:ident, [$($done:tt)*] ($base:literal [$($one:literal)*]) $($rest:tt)*) => {
        chain!(@@ $kernel, $body, [$($done)* $(($base + $one))*] $($rest)*);
    };
    (@@ $kernel:ident, $body:ident, [$($n:tt)*]) => {
        mod $kernel {
            use isokern::prelude::*;
            $body!(short, $($n)*);
            $body!(long, $($n)* $((75 + $n))* $((150 + $n))* $((225 + $n))*);
        }
        #[test]
        fn $kernel() {
            holds::<$kernel::short, $kernel::long>(4);
        }
    };
}

macro_rules! else_ifs {
    ($name:ident, $($n:tt)*) => {
        #[kernel]
        pub fn $name(_: Item, x: &mut u32, table: &[u32]) {
            *x = $(if table[*x as usize % 7 + $n % 3] + *x < $n { $n } else)* { 0 };
        }
    };
}
chain!(else_if, else_ifs);

macro_rules! else_if_lets {
    ($name:ident, $($n:tt)*) => {
        #[kernel]
        pub fn $name(_: Item, x: &mut u32, _table: &[u32]) {
            *x = $(if let Some(rest) = u32::checked_sub($n, *x) { rest + $n } else)* { 0 };
        }
    };
}
chain!(else_if_let, else_if_lets);

macro_rules! guards {
    ($name:ident, $($n:tt)*) => {
        #[kernel]
        pub fn $name(_: Item, x: &mut u32, table: &[u32]) {
            *x = match *x { $(y if table[$n % 9] + y < $n => y + $n,)* _ => 0 };
        }
    };
}
chain!(guarded_match, guards);

macro_rules! returns {
    ($name:ident, $($n:tt)*) => {
        #[kernel]
        pub fn $name(_: Item, x: &mut u32, table: &[u32]) {
            $(let y = table[$n % 9] + *x; if y < $n { *x = y + $n; return; })*
        }
    };
}
chain!(early_return, returns);

macro_rules! operators {
    ($name:ident, $($n:tt)*) => {
        #[kernel]
        pub fn $name(_: Item, x: &mut u32, table: &[u32]) {
            let y = *x as i8;
            let all = $(*x != 2 * $n &&)* $(table[$n % 9] + *x != $n + 9 &&)* true;
            *x = u32::from(all) + ($(y.wrapping_mul($n as u32 as i8) ^)* y) as u8 as u32 + (0 $(| y as i32 & $n)*) as u32;
        }
    };
}
chain!(long_expression, operators);

macro_rules! nested {
    ($name:ident, $($n:tt)*) => {
        #[kernel]
        pub fn $name(_: Item, x: &mut u32, table: &[u32]) {
            if $(let Some(y) = table.get($n % 9) && *x + *y != $n + 200 &&)* true {
                *x += 1;
            }
        }
    };
}
chain!(let_chain, nested);

macro_rules! loops {
    ($name:ident, $($level:tt)*) => {
        loops!(@ $name, block, out, n, i, {
            block.for_each_mut(&mut *out, |step, element| *element += step as u32 + n);
            out[0] += out[1];
        } $($level)*);
    };
    (@ $name:ident, $block:ident, $out:ident, $n:ident, $i:ident, $body:block $level:tt $($rest:tt)*) => {
        loops!(@ $name, $block, $out, $n, $i, {
            for $i in 0..$n { $body; $out[1] = $out[2] + $i; }
        } $($rest)*);
    };
    (@ $name:ident, $block:ident, $out:ident, $n:ident, $i:ident, $body:block) => {
        #[kernel]
        fn $name($block: Block, $out: &mut [u32; 4], $n: u32) $body
    };
}
loops!(few_loops, 0 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9);
loops!(many_loops, 0 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9);

#[test]
fn nested_loops() {
    is_linear::<few_loops, many_loops>(2);
    for device in devices() {
        let mut out = device.zeroed(1).unwrap();
        device.launch::<many_loops>(1, (out.view_mut(), 1)).unwrap();
        assert_eq!(out.to_vec().unwrap(), [[3, 3, 3, 4]], "{device:?}");
    }
}

fn is_linear<Short: Kernel, Long: Kernel>(factor: usize) {
    for (short, long) in sources::<Short>().iter().zip(sources::<Long>()) {
        assert!(2 * long.len() < 3 * factor * short.len(), "{} to {}", short.len(), long.len());
        assert!(depth(&long) < 200, "it nests {} deep", depth(&long));
    }
}

fn sources<K: Kernel>() -> [String; 2] {
    [source::<K>(Target::OpenCl), serial_source::<K>()]
}

/// One of each way to print, apart from OpenCL for a GPU: PoCL takes minutes over so many barriers.
fn devices() -> impl Iterator<Item = Device> {
    every_kind(DeviceOptions::new()).into_iter().take(4).filter(|it| it.info().backend != "hip")
}

fn depth(text: &str) -> i32 {
    let change = |c| i32::from("({[".contains(c)) - i32::from(")}]".contains(c));
    let mut depth = 0;
    let after = |c| {
        depth += change(c);
        depth
    };
    text.chars().map(after).max().unwrap()
}

fn holds<Short: Kernel, Long>(factor: usize)
where
    Long: for<'a> Kernel<Args<'a> = (&'a mut u32, &'a [u32])>,
{
    is_linear::<Short, Long>(factor);
    let inputs = [0, 1, 40, 131, 290, 1001];
    let results = devices().map(|device| {
        let mut values = device.upload(&inputs).unwrap();
        let table = device.upload(&[3, 1, 4, 1, 5, 9, 2, 6, 5]).unwrap();
        device.launch::<Long>(inputs.len(), (values.view_mut(), table.view())).unwrap();
        values.to_vec().unwrap()
    });
    let results: Vec<_> = results.collect();
    assert!(results.iter().all(|it| *it == results[0]), "{results:?}");
}
