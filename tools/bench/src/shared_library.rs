//! Builds a peer's source and loads it.

use anyhow::{Context, Result, ensure};
use libloading::Library;
use std::fs;
use std::io::ErrorKind;
use std::process::Command;

pub struct PeerFile<'a> {
    /// Its ending tells the compiler the language.
    pub file_name: &'a str,
    pub text: &'a str,
    pub libraries: &'a [&'a str],
    /// The error if it does not compile.
    pub complaint: &'a str,
}

/// `None` if there is no such compiler. The library is never unloaded, since the peers' threads
/// and the CUDA runtime outlive it.
pub fn build(compiler: &mut Command, source: &PeerFile<'_>) -> Result<Option<&'static Library>> {
    let folder = tempfile::tempdir()?;
    let (file, library) = (folder.path().join(source.file_name), folder.path().join("peers.so"));
    fs::write(&file, source.text)?;
    compiler.args(["-shared", "-o"]).args([&library, &file]).args(source.libraries);
    let status = match compiler.status() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        status => status.with_context(|| format!("cannot start {compiler:?}"))?,
    };
    ensure!(status.success(), "{}", source.complaint);
    // SAFETY: its only initialisers are those of the C++ libraries and the CUDA runtime.
    Ok(Some(Box::leak(Box::new(unsafe { Library::new(library) }?))))
}
