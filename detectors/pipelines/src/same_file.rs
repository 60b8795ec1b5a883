use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Equal for all paths that name one file, or will once it has been written.
#[derive(PartialEq, Eq, Hash)]
pub struct FileId {
    /// The device and the inode of the file, or of the nearest folder above it that exists.
    existing: Option<(u64, u64)>,
    below: PathBuf,
}

impl FileId {
    /// It follows links, even those to nothing.
    pub fn of(path: &Path) -> Self {
        let follow = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
        let ends = std::iter::successors(std::path::absolute(path).ok(), follow);
        let end = ends.take(MAX_LINKS).last().unwrap_or_default();
        let from = |above: &Path| {
            let existing = above.metadata().ok().map(|it| (it.dev(), it.ino()))?;
            Some(Self { existing: Some(existing), below: end.strip_prefix(above).ok()?.into() })
        };
        end.ancestors().find_map(from).unwrap_or(Self { existing: None, below: path.into() })
    }
}

/// Whether two paths name one file, or will once either has been written.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    FileId::of(a) == FileId::of(b)
}
