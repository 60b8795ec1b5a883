//! The inputs of a property: every boundary length, and then random ones.

use fastrand::Rng;
use isokern::algorithms::{Counted, Launcher};
use isokern::{Buffer, Device, Plain, Queue, View, ViewMut};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::fmt::Debug;

/// Runs, warps, blocks, pieces, tiles and spans.
const BOUNDARIES: [usize; 13] = [1, 8, 15, 16, 32, 64, 128, 256, 1024, 1920, 2048, 3840, 15360];

#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub len: usize,
    pub seed: u64,
    /// If there are any unused elements, the length is a count on the device and a queue is used.
    pub unused: usize,
}

pub fn for_all(property: impl Fn(Case)) {
    let run = |cases, seed, lengths: BoxedStrategy<usize>| {
        let config = Config {
            cases,
            rng_seed: RngSeed::Fixed(seed),
            failure_persistence: None,
            max_shrink_iters: 40,
            ..Config::default()
        };
        let unused = prop_oneof![4 => Just(0), 3 => 1..40usize, 1 => 1..16_000usize];
        let inputs = (lengths, any::<u64>(), unused);
        let outcome = TestRunner::new(config).run(&inputs, |(len, seed, unused)| {
            property(Case { len, seed, unused });
            Ok(())
        });
        outcome.unwrap();
    };
    property(Case { len: 0, seed: 0, unused: 0 });
    property(Case { len: 0, seed: 0, unused: 3 });
    for len in BOUNDARIES.into_iter().flat_map(|it| it - 1..=it + 1) {
        run(1, len as u64, Just(len).boxed());
    }
    run(8, 1, prop_oneof![3 => 0..5000usize, 1 => 0..40_000usize].boxed());
}

impl Case {
    /// The elements in use, and then the unused ones.
    pub fn values<T>(self, mut value: impl FnMut(&mut Rng) -> T) -> Vec<T> {
        let mut rng = Rng::with_seed(self.seed);
        (0..self.len + self.unused).map(|_| value(&mut rng)).collect()
    }

    /// Offsets into `len` values, which need not start at 0 nor reach the end.
    pub fn offsets(self) -> Vec<u32> {
        let mut rng = Rng::with_seed(!self.seed);
        let longest = [3, 40, 3000, self.len][rng.usize(..4)].max(1);
        let mut offsets = vec![rng.usize(..3).min(self.len)];
        while offsets[offsets.len() - 1] + 1 < self.len {
            let last = offsets[offsets.len() - 1];
            let len = [rng.usize(..3), rng.usize(..=longest), longest][rng.usize(..3)];
            offsets.push((last + len).min(self.len));
        }
        offsets.into_iter().map(|offset| offset as u32).collect()
    }

    pub fn on(self, device: &Device) -> Setting {
        Setting::new(device, self.len, self.unused)
    }
}

/// Where a case runs, and its count.
pub struct Setting {
    device: Device,
    queue: Option<Queue>,
    count: Option<Buffer<u32>>,
}

impl Setting {
    pub fn new(device: &Device, len: usize, unused: usize) -> Self {
        let queue = (unused > 0).then(|| device.queue().unwrap());
        let count = (unused > 0).then(|| device.upload(&[len as u32]).unwrap());
        Self { device: device.clone(), queue, count }
    }

    pub fn reading<'a, T: Plain>(
        &'a mut self,
        buffer: &'a Buffer<T>,
    ) -> (Launcher<'a>, Counted<'a, View<'a, T>>) {
        self.with(buffer.view())
    }

    pub fn writing<'a, T: Plain>(
        &'a mut self,
        buffer: &'a mut Buffer<T>,
    ) -> (Launcher<'a>, Counted<'a, ViewMut<'a, T>>) {
        self.with(buffer.view_mut())
    }

    fn with<'a, V: Into<Counted<'a, V>>>(&'a mut self, view: V) -> (Launcher<'a>, Counted<'a, V>) {
        match (&mut self.queue, &self.count) {
            (Some(queue), Some(count)) => (queue.into(), Counted::new(view, count.view())),
            _ => ((&self.device).into(), view.into()),
        }
    }
}

/// Names the first difference, and not thousands of elements.
#[track_caller]
pub fn assert_same<T: PartialEq + Debug>(found: &[T], expected: &[T]) {
    assert_eq!(found.len(), expected.len(), "the lengths differ");
    if found != expected {
        let index = found.iter().zip(expected).position(|(a, b)| a != b).unwrap();
        panic!("element {index} is {:?}, not {:?}", found[index], expected[index]);
    }
}
