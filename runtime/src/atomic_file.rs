use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Ends the name of a file that is still being written.
pub(crate) const DRAFT_SUFFIX: &str = ".isokern-draft";

/// Creates or replaces a file with what `fill` writes, so that no reader ever sees part of it.
pub fn write_atomically(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> io::Result<()> {
    // A rename would replace a link itself, or a device such as /dev/null.
    let path = if path.exists() { path.canonicalize()? } else { std::path::absolute(path)? };
    let Some(folder) = path.parent().filter(|_| path.is_file() || !path.exists()) else {
        return Err(io::Error::other("it is not a regular file"));
    };
    let partial = tempfile::Builder::new()
        .suffix(DRAFT_SUFFIX)
        .make_in(folder, |name| File::create_new(name))?;
    let mut writer = BufWriter::new(partial.as_file());
    fill(&mut writer)?;
    writer.flush()?;
    drop(writer);
    partial.as_file().sync_all()?;
    partial.persist(&path)?;
    Ok(())
}
