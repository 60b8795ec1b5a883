//! Copies between the device and ordinary host memory, which the bus cannot reach by itself.
//!
//! They pass through a *stage*: two pinned halves, of which the host works on one while the bus
//! works on the other. Pinning is slow, so stages are kept.

use super::context::Context;
use super::{Driver, Handle};
use crate::lock::lock;
use crate::{Failure, elements};
use std::ops::Range;
use std::ptr;
use std::sync::Mutex;

/// It takes the bus long enough to hide a call, and stays in the host's cache.
const HALF: usize = 2 << 20;

/// A multiple of every page size.
const PAGE: usize = 64 << 10;

#[derive(Default)]
pub(super) struct Staging {
    /// The program's pinned arrays, which need no stage.
    pub pinned: Mutex<Vec<Range<usize>>>,
    spare: Mutex<Vec<Stage>>,
}

/// Longer than its halves by a page, so that whole pages lie within it.
struct Stage(Vec<u8>);

impl Stage {
    fn start(&mut self) -> *mut u8 {
        let start = self.0.as_mut_ptr();
        start.wrapping_add(start.addr().wrapping_neg() % PAGE)
    }
}

/// One half of a stage, and the stream that copies it.
type Lane = (*mut u8, Handle);

impl Context {
    /// # Safety
    /// The device has that many bytes at `to`, and nothing else uses them.
    pub unsafe fn upload(&self, to: Handle, from: &[u8]) -> Result<(), Failure> {
        if !self.needs_stage(from) {
            // SAFETY: both sides have the bytes, and `run` waits for the copy.
            return self.run(|driver, stream| unsafe { driver.write(to, from, stream) });
        }
        self.on_stage(|driver, lanes| {
            for (index, piece) in from.chunks(HALF).enumerate() {
                let (half, stream) = lanes[index % 2];
                // SAFETY: a half has room for a piece, and is free once its stream is idle.
                unsafe {
                    driver.synchronize(stream)?;
                    half.copy_from(piece.as_ptr(), piece.len());
                    let staged = std::slice::from_raw_parts(half, piece.len());
                    driver.write(to + index * HALF, staged, stream)?;
                }
            }
            Ok(())
        })
    }

    /// # Safety
    /// The device has that many bytes at `from`, nothing writes to them, and `to` can be written.
    pub unsafe fn download(&self, to: *mut [u8], from: Handle) -> Result<(), Failure> {
        if !self.needs_stage(to) {
            // SAFETY: both sides have the bytes, and `run` waits for the copy.
            return self.run(|driver, stream| unsafe { driver.read(to, from, stream) });
        }
        let (pieces, len) =
            (to.len().div_ceil(HALF), |index: usize| HALF.min(to.len() - index * HALF));
        self.on_stage(|driver, lanes| {
            for index in 0..pieces + 2 {
                let (half, stream) = lanes[index % 2];
                // SAFETY: a half has room for a piece, and holds it once its stream is idle.
                unsafe {
                    if let Some(done) = index.checked_sub(2) {
                        driver.synchronize(stream)?;
                        half.copy_to(to.cast::<u8>().add(done * HALF), len(done));
                    }
                    if index < pieces {
                        let staged = ptr::slice_from_raw_parts_mut(half, len(index));
                        driver.read(staged, from + index * HALF, stream)?;
                    }
                }
            }
            Ok(())
        })
    }

    /// A single piece has nothing to overlap with, and the driver stages it as well.
    fn needs_stage(&self, host: *const [u8]) -> bool {
        host.len() > HALF && !lock(&self.staging.pinned).iter().any(|it| it.contains(&host.addr()))
    }

    /// Waits for both lanes at the end, even after an error.
    fn on_stage(
        &self,
        copy: impl FnOnce(&dyn Driver, [Lane; 2]) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let spare = lock(&self.staging.spare).pop();
        let mut stage = spare.map_or_else(|| self.new_stage(), Ok)?;
        let start = stage.start();
        let outcome = self.run(|_, first| {
            self.run(|driver, second| {
                copy(driver, [(start, first), (start.wrapping_add(HALF), second)])
            })
        });
        lock(&self.staging.spare).push(stage);
        outcome
    }

    fn new_stage(&self) -> Result<Stage, Failure> {
        let mut stage = Stage(elements::zeros(2 * HALF + PAGE)?);
        // SAFETY: the device is entered, and the pages are unpinned before they are freed.
        self.enter(|driver| unsafe { driver.pin(stage.start().cast(), 2 * HALF) })?;
        Ok(stage)
    }

    pub fn unpin_stages(&self) {
        for mut stage in lock(&self.staging.spare).drain(..) {
            // SAFETY: the device is entered, and no copy uses a spare stage.
            drop(self.enter(|driver| unsafe { driver.unpin(stage.start().cast()) }));
        }
    }
}
