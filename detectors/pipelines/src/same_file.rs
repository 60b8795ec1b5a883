use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Whether two paths name one file, or will once either has been written.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    #[cfg(unix)]
    if let (Ok(a), Ok(b)) = (a.metadata(), b.metadata()) {
        use std::os::unix::fs::MetadataExt;
        return (a.dev(), a.ino()) == (b.dev(), b.ino());
    }
    match (destination(a), destination(b)) {
        (Some((folder, name)), Some((other_folder, other_name))) => {
            name == other_name && (folder == other_folder || is_same_file(&folder, &other_folder))
        }
        _ => false,
    }
}

/// The folder and the name that a path leads to, even through links to nothing.
fn destination(path: &Path) -> Option<(PathBuf, PathBuf)> {
    let follow = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
    let end =
        std::iter::successors(std::path::absolute(path).ok(), follow).take(MAX_LINKS).last()?;
    Some((end.parent()?.canonicalize().ok()?, end.file_name()?.into()))
}
