//! Reads one frame and writes another while a third is computed.

use super::Arguments;
use super::frames::Frame;
use super::ranks::Rank;
use crate::progress::Progress;
use anyhow::{Context, Result};
use isokern::Device;
use isokern_pipelines::arrays::Arrays;
use isokern_pipelines::{Results, Series};
use std::collections::BTreeSet;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;

/// Gives the number of frames that failed. Each has had its line.
pub fn run(
    arguments: &Arguments,
    device: &Device,
    series: &Series<'_>,
    frames: &[&Frame],
    rank: Rank,
) -> Result<usize> {
    // With no room in the channels, at most three frames are in memory.
    let (read, to_compute) = sync_channel(0);
    let (computed, to_write) = sync_channel(0);
    thread::scope(|scope| {
        let read_all = move || {
            // Sending fails only once the others have given up.
            let _ = frames.iter().try_for_each(|frame| read.send(arguments.read(&frame.input)));
        };
        let write_all = move || write_all(arguments, frames, to_write, rank);
        let writer = (thread::Builder::new().spawn_scoped(scope, write_all)).and_then(|writer| {
            thread::Builder::new().spawn_scoped(scope, read_all).map(|_| writer)
        });
        let compute = |arrays: Arrays| Ok(series.load(&arrays)?.compute()?);
        for arrays in to_compute {
            if computed.send(arrays.and_then(compute)).is_err() {
                break;
            }
            // Frames differ in size, so spare buffers that fit none would pile up.
            let memory = device.memory_use();
            if memory.spare > memory.peak {
                device.trim();
            }
        }
        drop(computed);
        let failed = writer.context("cannot start a thread")?.join();
        Ok(failed.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

fn write_all(
    arguments: &Arguments,
    frames: &[&Frame],
    computed: Receiver<Result<Results>>,
    rank: Rank,
) -> usize {
    let (progress, prefix) = (Progress::new(frames.len(), "frames"), rank.prefix());
    let (mut failed, mut noted) = (0, BTreeSet::new());
    for (done, (Frame { input, output }, results)) in (1..).zip(frames.iter().zip(computed)) {
        let written = results.and_then(|results| {
            let note = arguments.note_on(results.unused());
            note.filter(|line| noted.insert(line.clone())).inspect(|line| progress.note(line));
            Ok(results.write(output)?)
        });
        match written {
            Ok(()) if progress.is_shown() => {}
            Ok(()) => progress.note(&format!("{prefix}[{done}/{}] {output:?}", frames.len())),
            Err(error) => {
                failed += 1;
                progress.note(&format!("error: {prefix}frame {input:?}: {error:#}"));
            }
        }
        progress.set(done, frames.len());
    }
    failed
}
