//! Launches that each use the output of the last, with checks against without.

use crate::Session;
use crate::report::Rival;
use anyhow::{Result, ensure};
use isokern::prelude::*;
use isokern::{Buffer, Queue};

const NAME: &str = "20 dependent launches with checks";
const LAUNCHES: usize = 20;
/// So few that launching is all of the time.
const LEN: u32 = 256;

#[kernel]
fn follow(_: Item, to: &mut u32, from: &u32, next: &[u32]) {
    *to = next[*from as usize];
}

#[kernel]
fn follow_unchecked(_: Item, to: &mut u32, from: &u32, next: &[u32]) {
    // SAFETY: every value here is an index of the table.
    *to = unsafe { *next.get_unchecked(*from as usize) };
}

struct Chain {
    queue: Queue,
    buffers: [Buffer<u32>; 2],
    is_checked: bool,
    steps: usize,
}

impl Chain {
    fn new(device: &Device, is_checked: bool) -> Result<Self> {
        let buffers = [device.zeroed(LEN as usize)?, device.zeroed(LEN as usize)?];
        Ok(Self { queue: device.queue()?, buffers, is_checked, steps: 0 })
    }

    fn run(&mut self, next: &Buffer<u32>) -> Result<()> {
        for _ in 0..LAUNCHES {
            let [from, to] = &mut self.buffers;
            let arguments = (to.view_mut(), from.view(), next.view());
            if self.is_checked {
                self.queue.launch::<follow>(LEN as usize, arguments)?;
            } else {
                self.queue.launch::<follow_unchecked>(LEN as usize, arguments)?;
            }
            self.buffers.swap(0, 1);
        }
        self.steps += LAUNCHES;
        Ok(self.queue.finish()?)
    }
}

pub fn measure(session: &mut Session, device: &Device) -> Result<()> {
    let backend = device.info().backend;
    if backend == "cpu" {
        return queued_against_direct(session, device);
    }
    if !session.wants(backend, NAME) {
        return Ok(());
    }
    let next = device.upload(&Vec::from_iter((1..=LEN).map(|it| it % LEN)))?;
    let (mut ours, mut peer) = (Chain::new(device, true)?, Chain::new(device, false)?);
    let timing = session.effort.compare(&mut || ours.run(&next), &mut || peer.run(&next))?;
    for chain in [ours, peer] {
        let expected = [chain.steps as u32 % LEN; LEN as usize];
        ensure!(chain.buffers[0].to_vec()? == expected, "{NAME}: a wrong result");
    }
    session.add(backend, NAME, Rival { peer: "get_unchecked", target: Some(0.85) }, &timing);
    Ok(())
}

fn queued_against_direct(session: &mut Session, device: &Device) -> Result<()> {
    const NAME: &str = "20 dependent launches on a queue";
    if !session.wants("cpu", NAME) {
        return Ok(());
    }
    let next = device.upload(&Vec::from_iter((1..=LEN).map(|it| it % LEN)))?;
    let (mut ours, mut peer) = (Chain::new(device, true)?, Chain::new(device, true)?);
    let timing = session.effort.compare(&mut || ours.run(&next), &mut || {
        for _ in 0..LAUNCHES {
            let [from, to] = &mut peer.buffers;
            device.launch::<follow>(LEN as usize, (to.view_mut(), from.view(), next.view()))?;
            peer.buffers.swap(0, 1);
        }
        Ok(())
    })?;
    ensure!(
        ours.buffers[0].to_vec()? == [ours.steps as u32 % LEN; LEN as usize],
        "{NAME}: a wrong result"
    );
    session.add("cpu", NAME, Rival { peer: "direct launches", target: Some(0.95) }, &timing);
    Ok(())
}
