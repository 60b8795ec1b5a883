//! Which file each input's results go to.

use super::Arguments;
use anyhow::{Context, Result, bail};
use isokern_pipelines::{FileId, Options};
use std::collections::HashMap;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

pub struct Frame {
    pub input: PathBuf,
    pub output: PathBuf,
}

impl Frame {
    /// An output appears only once it is whole.
    pub fn is_finished(&self, calibration: &[PathBuf]) -> bool {
        let time = |path: &PathBuf| path.metadata().and_then(|it| it.modified()).ok();
        let is_older = |path| time(path).is_some_and(|read| Some(read) <= time(&self.output));
        self.output.is_file() && is_older(&self.input) && calibration.iter().all(is_older)
    }
}

pub fn go_to_a_folder(Arguments { inputs, output, .. }: &Arguments) -> bool {
    inputs.len() > 1 || output.is_dir() || output.as_os_str().as_bytes().ends_with(b"/")
}

/// The frames of all ranks. It refuses to replace an input, or to write one file twice.
pub fn plan(arguments: &Arguments, options: &Options, trace: Option<&Path>) -> Result<Vec<Frame>> {
    let Arguments { inputs, output, calibration, bundle, .. } = arguments;
    let is_series = go_to_a_folder(arguments);
    if is_series && !output.is_dir() && output.extension().is_some_and(|it| it == "npz") {
        bail!("{} inputs need a folder for their outputs, not {output:?}", inputs.len());
    }
    let frame = |input: &PathBuf| {
        let output = if is_series { output.join(output_name(input)?) } else { output.clone() };
        Ok(Frame { input: input.clone(), output })
    };
    let frames = inputs.iter().map(frame).collect::<Result<Vec<_>>>()?;

    let read = (inputs.iter().map(|path| (path.clone(), "input")))
        .chain(calibration.iter().map(|path| (path.clone(), "calibration")))
        .chain(bundle.iter().map(|path| (path.clone(), "bundle")))
        .chain(options.files().into_iter().map(|path| (path, "channel mapping")));
    let mut taken: HashMap<_, _> =
        read.map(|(path, what)| (FileId::of(&path), what.to_owned())).collect();
    let outputs =
        frames.iter().map(|it| (it.output.as_path(), format!("output of {:?}", it.input)));
    for (path, what) in outputs.chain(trace.map(|path| (path, "trace".to_owned()))) {
        if let Some(victim) = taken.insert(FileId::of(path), what) {
            bail!("writing {path:?} would replace the {victim}");
        }
    }
    Ok(frames)
}

/// `a.in.npz` gives `a.out.npz`, `a.raw` gives `a.npz`, and `a.001` gives `a.001.npz`.
fn output_name(input: &Path) -> Result<PathBuf> {
    let name = Path::new(input.file_name().with_context(|| format!("{input:?} is not a file"))?);
    let ends_in = |name: &Path, endings: &[&str]| {
        endings.iter().any(|it| name.extension() == Some(it.as_ref()))
    };
    let is_known = ends_in(name, &["npz", "npy", "zip", "raw", "bin", "dat"]);
    let stem = if is_known { name.with_extension("") } else { name.to_owned() };
    let stem = if ends_in(&stem, &["in"]) { stem.with_extension("out") } else { stem };
    Ok(stem.with_added_extension("npz"))
}
