//! Atomics whose order could show need an opt-out, and no others do.

use isokern::prelude::*;
use isokern::{Argument, BlockAtomics, ErrorLog, ErrorSink, Failure, KernelHandle, KernelOptions};
use isokern::{PerItem, ViewMut};
use isokern_test_support::{all_devices, options};

type Cells<'a> = Atomics<'a, u32>;

#[derive(Clone, Copy, DeviceType, Arguments)]
struct Pair<'a> {
    first: Cells<'a>,
    second: Option<Cells<'a>>,
}

#[gpu_hd]
trait Update {
    fn apply(cells: Cells<'_>, at: usize);
}

struct Sum;
struct Peak;

#[gpu_hd]
impl Update for Sum {
    fn apply(cells: Cells<'_>, at: usize) {
        cells.add(at, 1);
    }
}

#[gpu_hd]
impl Update for Peak {
    fn apply(cells: Cells<'_>, at: usize) {
        cells.max(at, 7);
    }
}

#[gpu_hd]
fn either<T>(first: bool, a: T, b: T) -> T {
    if first { a } else { b }
}

#[gpu_hd]
fn clear(at: &mut usize) {
    *at -= 1;
}

#[gpu_hd]
fn one_kind<const ADDS: bool>(cells: Cells<'_>) {
    if ADDS { cells.add(0, 1) } else { cells.xor(0, 1) }
}

#[gpu_d]
fn view(block: Block, cells: &mut [u32]) -> BlockAtomics<'_, u32> {
    block.atomics(cells)
}

#[derive(Clone, Copy, DeviceType)]
enum Statistic {
    Count,
    Highest,
}

/// Each kernel has two views of buffers, and some shared memory.
macro_rules! kernels {
    ($list:ident: $($name:ident |$block:pat_param, $tile:pat_param, $a:pat_param, $b:pat_param| $body:block)*) => {
        $(
            #[kernel]
            fn $name($block: Block, #[shared] $tile: &mut [u32; 8], $a: Cells<'_>, $b: Cells<'_>) $body
        )*

        fn $list() -> Vec<(KernelHandle, Launch)> {
            vec![$((KernelHandle::of::<$name>(), launch::<$name>)),*]
        }
    };
}

type Launch = fn(&Device) -> Result<Vec<u32>, isokern::Error>;

fn launch<K>(device: &Device) -> Result<Vec<u32>, isokern::Error>
where
    K: for<'a> Kernel<Args<'a>: Argument<'a, Host = (ViewMut<'a, u32>, ViewMut<'a, u32>)>>,
{
    let (mut a, mut b) = (device.zeroed(2)?, device.zeroed(2)?);
    device.launch::<K>(3, (a.view_mut(), b.view_mut()))?;
    Ok([a.to_vec()?, b.to_vec()?].concat())
}

kernels! { racy:
    plainly |_, _, a, _| { a.add(0, 1); a.max(0, 1); }
    through_generics |block, _, a, _| { Sum::apply(a, block.index() & 1); Peak::apply(a, 1); }
    through_a_choice |block, _, a, b| { either(block.index() == 0, a, b).add(0, 1); b.or(0, 1); }
    through_an_array |_, _, a, b| { for cells in [a, b] { cells.add(0, 1); } a.min(0, 1); }
    through_a_clone |_, _, a, _| {
        let pair = Pair { first: a, second: Some(a) };
        if let Some(copy) = Clone::clone(&pair).second { copy.add(0, 1); }
        pair.first.xor(0, 1);
    }
    through_a_swap |_, _, a, b| {
        let (mut x, mut y) = (a, b);
        core::mem::swap(&mut x, &mut y);
        x.add(0, 1);
        b.max(0, 1);
    }
    in_a_later_round |_, _, a, b| {
        let (mut cells, mut next) = (a, a);
        for _ in 0..3 { cells.add(0, 1); cells = next; next = b; }
        b.max(0, 1);
    }
    at_a_changed_index |_, _, a, _| { let mut at = 1; clear(&mut at); a.add(at, 1); a.max(0, 1); }
    in_phases_of_different_blocks |block, _, a, _| {
        block.for_each(4, |_| a.add(0, 1));
        block.for_each(4, |_| a.max(0, 5));
    }
    in_one_phase |block, tile, _, _| {
        let cells = view(block, tile);
        block.for_each(4, |i| if i == 0 { cells.add(0, 1) } else { cells.max(0, 1) });
    }
    in_a_collective |block, tile, _, _| {
        let cells = view(block, tile);
        block.any(4, |i| { cells.add(0, 1); cells.and(i, 1); true });
    }
    kept_for_each_step |block, _, a, b| {
        let mut kept = PerItem::<Cells<'_>, 4>::new(block, 4, a);
        block.for_each_mut(&mut kept, |_, cells| *cells = b);
        block.for_each_mut(&mut kept, |_, cells| cells.add(0, 1));
        b.max(0, 1);
    }
}

kernels! { orderly:
    on_two_buffers |block, _, a, b| { Sum::apply(a, block.index() & 1); Peak::apply(b, 0); }
    by_one_helper |_, _, a, b| { either(true, a, a).add(0, 1); either(true, b, b).max(0, 1); }
    on_two_cells |_, _, a, _| {
        Sum::apply(a, Statistic::Count as usize);
        Peak::apply(a, Statistic::Highest as usize);
    }
    chosen_by_a_constant |_, _, a, b| { one_kind::<true>(a); one_kind::<false>(b); }
    in_two_phases |block, tile, a, _| {
        let cells = view(block, tile);
        block.for_each(4, |_| cells.add(0, 1));
        cells.xor(0, 1);
        block.for_each(4, |i| cells.max(0, 2 * i as u32));
        a.add(0, tile[0]);
    }
    on_two_halves |block, tile, a, _| {
        let (low, high) = tile.split_at_mut(4);
        let (low, high) = (view(block, low), view(block, high));
        block.for_each(4, |i| { low.add(i & 1, 1); high.max(i & 1, i as u32); });
        a.add(0, tile[0] + tile[5]);
    }
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(name: &str, outcome: Result<T, isokern::Error>) {
    let error = outcome.expect_err(name);
    let text = error.to_string();
    assert!(matches!(error.failure(), Failure::Language(_)), "{text}");
    assert!(text.contains("`#[kernel(racy_atomics)]`") && text.contains(file!()), "{text}");
}

#[test]
fn kinds_that_may_meet_are_refused_on_every_device() {
    for device in all_devices(&options()) {
        racy().iter().for_each(|(kernel, launch)| assert_refused(kernel.name(), launch(&device)));
    }
}

#[test]
fn kinds_that_cannot_meet_agree_on_every_device() {
    let devices: Vec<_> = all_devices(&options());
    for (kernel, launch) in orderly() {
        let results: Vec<_> = devices.iter().map(|device| launch(device).unwrap()).collect();
        assert!(results.iter().all(|it| *it == results[0] && it[0] > 0), "{kernel:?}: {results:?}");
    }
}

#[kernel]
fn in_a_struct(item: Item, pair: Pair<'_>) {
    if item.index() == 0 { pair.first.add(0, 1) } else { pair.first.max(0, 1) }
}

struct Ticket<const IS_ALLOWED: bool>;

#[gpu_hd]
impl<const IS_ALLOWED: bool> Kernel for Ticket<IS_ALLOWED> {
    type Unit = Item;
    type Shared = ();
    type Args<'a> = (Scatter<'a, u32>, ErrorSink<'a>);

    const OPTIONS: KernelOptions =
        if IS_ALLOWED { KernelOptions::new().with_racy_atomics() } else { KernelOptions::new() };

    fn run(_: Item, _: &mut (), (next, errors): Self::Args<'_>) {
        errors.raise(next.fetch_add(0, 1), [0; 3]);
    }
}

#[kernel]
fn count_errors(_: Item, count: Cells<'_>, errors: ErrorSink<'_>) {
    count.or(0, 1);
    errors.raise(1, [0; 3]);
}

#[test]
fn item_kernels_need_the_opt_out_but_for_their_error_sinks() {
    for device in all_devices(&options()) {
        let (mut cell, mut log) = (device.zeroed(1).unwrap(), ErrorLog::new(&device, 9).unwrap());
        let pair = PairHost { first: cell.view_mut(), second: None };
        assert_refused("a struct", device.launch::<in_a_struct>(2, (pair,)));
        assert_refused(
            "a ticket",
            device.launch::<Ticket<false>>(2, (cell.view_mut(), log.sink())),
        );
        device.launch::<Ticket<true>>(2, (cell.view_mut(), log.sink())).unwrap();
        device.launch::<count_errors>(2, (cell.view_mut(), log.sink())).unwrap();
        assert_eq!(cell.to_vec().unwrap(), [3]);
    }
}
