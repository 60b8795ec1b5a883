//! Times the rebuild of a crate of device functions after an edit, with the attributes and without.

use crate::{cargo, process};
use anyhow::Result;
use std::fs;
use std::path::Path;
use std::time::Instant;

const ROUNDS: usize = 7;

/// Four ordinary functions, which are repeated until there are 100. `#` is the number of the copy.
const FUNCTIONS: &str = "
MARK pub fn mix#(seed: u64, rounds: u32) -> u64 {
    let mut state = seed ^ EDIT;
    for round in 0..rounds {
        state = state.wrapping_mul(0x9E37_79B9).rotate_left(round % 63) ^ (state >> 29);
    }
    state
}

MARK pub fn mean#(charges: &[f32], threshold: f32) -> Option<f32> {
    let (mut sum, mut count) = (0.0, 0u32);
    for &charge in charges.iter().filter(|&&charge| charge > threshold) {
        sum += charge;
        count += 1;
    }
    (count > 0).then(|| sum / count as f32)
}

MARK pub fn advance#(track: &mut Track, step: f32) {
    let cos_phi = (1.0 - track.sin_phi * track.sin_phi).abs().max(1e-3);
    track.y += step * track.sin_phi / cos_phi;
    if track.y > 40.0 {
        track.hits = track.hits.saturating_sub(1);
    }
}

MARK pub fn classify#(track: &Track, charges: &[f32; 4]) -> u8 {
    match mean#(charges, 0.5) {
        Some(mean) if mean > 2.0 && track.hits >= 3 => 2,
        Some(_) => (mix#(u64::from(track.hits), 2) & 1) as u8,
        None => 0,
    }
}
";

pub fn run() -> Result<()> {
    let folder = cargo::workspace().join("target/rebuild-time");
    println!("profile  with attributes  without  ratio");
    for profile in ["dev", "release"] {
        let mut seconds = [Vec::new(), Vec::new()];
        // The first round builds the dependencies, and does not count.
        for edit in 0..=ROUNDS {
            for (times, marked) in seconds.iter_mut().zip([true, false]) {
                times.extend(Some(rebuild(&folder, profile, marked, edit)?).filter(|_| edit > 0));
            }
        }
        let [marked, plain] = seconds.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[ROUNDS / 2]
        });
        println!("{profile:<7}  {marked:>13.2} s  {plain:>5.2} s  {:>5.1}", marked / plain);
    }
    Ok(())
}

fn rebuild(folder: &Path, profile: &str, marked: bool, edit: usize) -> Result<f64> {
    let name = if marked { "marked" } else { "plain" };
    let (package, core) = (folder.join(name), cargo::workspace().join("kernels-core"));
    fs::create_dir_all(package.join("src"))?;
    let manifest = format!(
        "[workspace]\n[package]\nname = {name:?}\nedition = \"2024\"\n\
         [dependencies]\nisokern-core.path = {core:?}\n"
    );
    if edit == 0 {
        fs::write(package.join("Cargo.toml"), manifest)?;
        fs::copy(cargo::workspace().join("Cargo.lock"), package.join("Cargo.lock"))?;
    }
    fs::write(package.join("src/lib.rs"), source(marked, edit))?;

    let mut build = cargo::anywhere("build")?;
    build.args(["--quiet", "--profile", profile]).current_dir(package);
    build.env("CARGO_TARGET_DIR", folder.join("target")).env_remove("CARGO_INCREMENTAL");
    let start = Instant::now();
    process::run(&mut build)?;
    Ok(start.elapsed().as_secs_f64())
}

/// The edit adds a line to a function in the middle.
fn source(marked: bool, edit: usize) -> String {
    let (mark, derive) = if marked {
        ("#[isokern_core::gpu_hd]", "#[derive(isokern_core::DeviceType)]")
    } else {
        ("", "")
    };
    let mut text =
        format!("#![no_std]\n{derive} pub struct Track {{ y: f32, sin_phi: f32, hits: u8 }}\n");
    for copy in 0..25 {
        let changed = if copy == 12 { "1\n^ ".repeat(edit) + "1" } else { "1".into() };
        text += &FUNCTIONS
            .replace('#', &copy.to_string())
            .replace("MARK", mark)
            .replace("EDIT", &changed);
    }
    text
}
