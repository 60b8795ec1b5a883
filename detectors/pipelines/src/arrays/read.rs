use super::file_kind::{NPY, START_BYTES, ZIP, other_kind};
use super::{ArchiveError, Array, Arrays, npy};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;
use zip::ZipArchive;

/// The most that deflate can shrink anything.
const MAX_COMPRESSION: u64 = 1032;

impl Arrays {
    /// Reads an `.npz` file: compressed or not, in either byte order, row- or column-major. A zipped
    /// folder of `.npy` files is one too.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ArchiveError> {
        Source::open(path.as_ref())?.archive()
    }

    /// Like [`read`](Self::read), but a file that is no archive may hold the one array `name`: as
    /// `.npy`, or as plain rows of so many bytes.
    pub(crate) fn read_or_plain(
        path: &Path,
        name: &'static str,
        row_bytes: usize,
    ) -> Result<Self, ArchiveError> {
        let source = Source::open(path)?;
        let is_named_so = path.extension().is_some_and(|it| it == "npz" || it == "zip");
        if source.start.starts_with(ZIP) || (is_named_so && !source.start.starts_with(NPY)) {
            return source.archive();
        }
        let array = source.plain(row_bytes);
        let array =
            array.map_err(|cause| ArchiveError::Plain { path: path.into(), name, cause })?;
        Ok(Self::new().with(name, array))
    }
}

struct Source<'a> {
    path: &'a Path,
    file: File,
    bytes: u64,
    start: Vec<u8>,
}

impl<'a> Source<'a> {
    fn open(path: &'a Path) -> Result<Self, ArchiveError> {
        let open = || {
            let metadata = path.metadata()?;
            if !metadata.is_file() {
                let kind = if metadata.is_dir() { "a folder" } else { "not a regular file" };
                return Err(io::Error::other(format!("it is {kind}")));
            }
            let (mut file, mut start) = (File::open(path)?, Vec::new());
            (&file).take(START_BYTES as u64).read_to_end(&mut start)?;
            file.rewind()?;
            Ok(Self { path, file, bytes: metadata.len(), start })
        };
        open().map_err(|cause| ArchiveError::Read { path: path.into(), cause })
    }

    fn refuse_other_kinds(&self) -> io::Result<()> {
        let refuse = |kind| Err(io::Error::other(format!("it seems to be {kind}")));
        other_kind(&self.start).map_or(Ok(()), refuse)
    }

    fn plain(self, row_bytes: usize) -> io::Result<Array> {
        if self.start.starts_with(NPY) {
            return npy::read(&self.file, self.bytes)?.map_err(io::Error::other);
        }
        self.refuse_other_kinds()?;
        let bytes = self.bytes as usize;
        if !bytes.is_multiple_of(row_bytes) {
            return Err(io::Error::other(format!(
                "its {bytes} bytes are no multiple of {row_bytes}"
            )));
        }
        npy::read_plain(&self.file, &[bytes / row_bytes, row_bytes])
    }

    fn archive(self) -> Result<Arrays, ArchiveError> {
        let path = self.path;
        let unreadable = |cause| ArchiveError::Read { path: path.to_owned(), cause };
        let mut archive = self.directory().map_err(unreadable)?;
        let indices = 0..archive.len();
        let name = |index| {
            let entry = archive.by_index_raw(index).map_err(|error| unreadable(error.into()))?;
            // Some of Windows's tools write its own separator.
            Ok(String::from_utf8_lossy(entry.name_raw()).replace('\\', "/"))
        };
        let names = indices.map(name).collect::<Result<Vec<_>, _>>()?;
        let entries: Vec<_> =
            names.iter().enumerate().filter(|(_, name)| !is_clutter(name)).collect();
        let folder = common_folder(entries.iter().map(|(_, name)| name.as_str()));

        let mut arrays = Arrays::new();
        for (index, name) in entries {
            let entry = archive.by_index(index).map_err(|error| unreadable(error.into()))?;
            let name = name.strip_prefix(folder).unwrap_or(name);
            let name = name.strip_suffix(".npy").unwrap_or(name);
            let damaged =
                |cause| ArchiveError::Array { path: path.into(), name: name.into(), cause };
            if arrays.entries.contains_key(name) {
                return Err(damaged(io::Error::other("two entries have this name")));
            }
            // The sizes in the archive are claims too. The size of the file is a fact.
            let stored = entry.compressed_size().min(self.bytes);
            let room = entry.size().min(stored.saturating_mul(MAX_COMPRESSION));
            arrays.entries.insert(name.into(), npy::read(entry, room).map_err(damaged)?);
        }
        Ok(arrays)
    }

    fn directory(&self) -> io::Result<ZipArchive<BufReader<&File>>> {
        self.refuse_other_kinds()?;
        let archive = ZipArchive::new(BufReader::new(&self.file)).map_err(|error| {
            io::Error::other(format!("it is cut short or of another format ({error})"))
        })?;
        if archive.has_duplicate_names() {
            return Err(io::Error::other("two of its entries have the same name"));
        }
        Ok(archive)
    }
}

/// What zipping a folder adds: folders' own entries, and the hidden files of desktops.
fn is_clutter(name: &str) -> bool {
    let file = name.rsplit('/').next().unwrap_or(name);
    name.ends_with('/')
        || name.starts_with("__MACOSX/")
        || file.starts_with("._")
        || file == ".DS_Store"
}

/// The folder that all `.npy` files lie in, with its last slash.
fn common_folder<'a>(names: impl Iterator<Item = &'a str>) -> &'a str {
    let up = |path: &'a str| &path[..path.trim_end_matches('/').rfind('/').map_or(0, |at| at + 1)];
    let shared = |mut folder: &'a str, other: &'a str| {
        while !other.starts_with(folder) {
            folder = up(folder);
        }
        folder
    };
    names.filter(|name| name.ends_with(".npy")).map(up).reduce(shared).unwrap_or("")
}
