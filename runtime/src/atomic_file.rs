//! Files that appear whole or not at all.

use crate::litter::Litter;
use std::ffi::CString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::Path;
use tempfile::NamedTempFile;

/// Ends the name of a file that is still being written.
pub(crate) const DRAFT_SUFFIX: &str = ".isokern-draft";

/// Creates or replaces a file with what `fill` writes, so that no reader ever sees part of it. A
/// replaced file keeps its permissions.
pub fn write_atomically(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> io::Result<()> {
    // A rename would replace a link itself, or a device such as /dev/null.
    let path = if path.exists() { path.canonicalize()? } else { std::path::absolute(path)? };
    let Some(folder) = path.parent().filter(|_| path.is_file() || !path.exists()) else {
        return Err(io::Error::other("it is not a regular file"));
    };
    let complete = |file: &File| {
        if let Ok(old) = path.metadata() {
            // Only a member of the group may keep it.
            let _ = fchown(file, None, Some(old.gid()));
            file.set_permissions(old.permissions())?;
        }
        let mut writer = BufWriter::new(file);
        fill(&mut writer)?;
        writer.flush()?;
        file.sync_all()
    };
    // A file without a name vanishes however the process ends, but network file systems have none.
    let Some(file) = nameless_file(folder) else {
        let (draft, _litter) = draft(folder, |name| File::create_new(name))?;
        complete(draft.as_file())?;
        return Ok(draft.persist(&path).map(drop)?);
    };
    complete(&file)?;
    match link(&file, &path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            let (draft, _litter) = draft(folder, |name| link(&file, name))?;
            Ok(draft.persist(&path)?)
        }
        other => other,
    }
}

fn draft<F>(
    folder: &Path,
    make: impl Fn(&Path) -> io::Result<F>,
) -> io::Result<(NamedTempFile<F>, Option<Litter>)> {
    let mut litter = None;
    let draft = tempfile::Builder::new().suffix(DRAFT_SUFFIX).make_in(folder, |name| {
        litter = Some(Litter::new(name));
        make(name)
    })?;
    Ok((draft, litter))
}

fn nameless_file(folder: &Path) -> Option<File> {
    #[cfg(target_os = "linux")]
    let flags = Some(libc::O_TMPFILE);
    #[cfg(not(target_os = "linux"))]
    let flags = None;
    let file = File::options().write(true).custom_flags(flags?).open(folder).ok()?;
    fs::exists(through_proc(&file)).ok()?.then_some(file)
}

fn through_proc(file: &File) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}

fn link(file: &File, name: &Path) -> io::Result<()> {
    let (from, to) =
        (CString::new(through_proc(file))?, CString::new(name.as_os_str().as_bytes())?);
    let (here, follow) = (libc::AT_FDCWD, libc::AT_SYMLINK_FOLLOW);
    // SAFETY: both names end in NUL.
    match unsafe { libc::linkat(here, from.as_ptr(), here, to.as_ptr(), follow) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
