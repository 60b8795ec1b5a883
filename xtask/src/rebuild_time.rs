//! Times the rebuild of a crate of device functions after an edit, with the attributes and without.

use crate::{cargo, process};
use anyhow::Result;
use std::fs;
use std::time::Instant;

const ROUNDS: usize = 31;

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

/// Runs one of them. The program without attributes still opens a device, so both link the same.
const MAIN: &str = "
MARK fn entry(y: f32) -> u8 {
    let mut track = Track { y, sin_phi: 0.1, hits: 4 };
    advance12(&mut track, 2.0);
    classify12(&track, &[y; 4])
}

fn main() -> Result<(), isokern::Error> {
    let _device = isokern::Device::open(\"cpu\")?;
    Ok(println!(\"{:?}\", CALL))
}
";

#[derive(Clone, Copy)]
struct Crate {
    is_program: bool,
    profile: &'static str,
    /// Whether an edit adds a line, or lengthens one.
    adds_line: bool,
    marked: bool,
}

pub fn run() -> Result<()> {
    println!("crate    profile  edit         with attributes  without  ratio");
    for (is_program, profile, adds_line) in
        [(false, "dev", true), (false, "dev", false), (false, "release", true), (true, "dev", true)]
    {
        let mut seconds = [Vec::new(), Vec::new()];
        // The first round builds the dependencies, and does not count.
        for edit in 0..=ROUNDS {
            for (times, marked) in seconds.iter_mut().zip([true, false]) {
                let time = Crate { is_program, profile, adds_line, marked }.rebuild(edit)?;
                times.extend((edit > 0).then_some(time));
            }
        }
        let [marked, plain] = seconds.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[ROUNDS / 2]
        });
        let (kind, ratio) = (if is_program { "program" } else { "library" }, marked / plain);
        let edit = if adds_line { "adds a line" } else { "in one line" };
        println!("{kind}  {profile:<7}  {edit}  {marked:>13.2} s  {plain:>5.2} s  {ratio:>5.2}");
    }
    Ok(())
}

impl Crate {
    fn rebuild(self, edit: usize) -> Result<f64> {
        let (workspace, folder) =
            (cargo::workspace(), cargo::workspace().join("target/rebuild-time"));
        let (file, dependency, path) = match self.is_program {
            true => ("main", "isokern", workspace.to_owned()),
            false => ("lib", "isokern-core", workspace.join("kernels-core")),
        };
        let name = format!("{}-{file}", if self.marked { "marked" } else { "plain" });
        let package = folder.join(&name);
        if edit == 0 {
            fs::create_dir_all(package.join("src"))?;
            let manifest = format!(
                "[workspace]\n[package]\nname = {name:?}\nedition = \"2024\"\n\
                 [dependencies]\n{dependency}.path = {path:?}\n"
            );
            fs::write(package.join("Cargo.toml"), manifest)?;
            fs::copy(workspace.join("Cargo.lock"), package.join("Cargo.lock"))?;
        }
        let source = self.source(edit, &dependency.replace('-', "_"));
        fs::write(package.join(format!("src/{file}.rs")), source)?;

        let mut build = cargo::anywhere("build")?;
        build.args(["--quiet", "--profile", self.profile]).current_dir(package);
        build.env("CARGO_TARGET_DIR", folder.join("target")).env_remove("CARGO_INCREMENTAL");
        let start = Instant::now();
        process::run(&mut build)?;
        Ok(start.elapsed().as_secs_f64())
    }

    /// The edit is to a function in the middle.
    fn source(self, edit: usize, dependency: &str) -> String {
        let [mark, derive] =
            [format!("#[{dependency}::gpu_hd]"), format!("#[derive({dependency}::DeviceType)]")]
                .map(|attribute| if self.marked { attribute } else { String::new() });
        let mut text = String::from(if self.is_program { "" } else { "#![no_std]\n" });
        text += &format!("{derive} pub struct Track {{ y: f32, sin_phi: f32, hits: u8 }}\n");
        for copy in 0..25 {
            let term = if self.adds_line { "1\n^ " } else { "1 ^ " };
            let changed = term.repeat(if copy == 12 { edit } else { 0 }) + "1";
            text += &FUNCTIONS.replace('#', &copy.to_string()).replace("EDIT", &changed);
        }
        if self.is_program {
            text += &MAIN.replace(
                "CALL",
                if self.marked { "isokern::map!(_device, entry, &[1.0])?" } else { "entry(1.0)" },
            );
        }
        text.replace("MARK", &mark)
    }
}
