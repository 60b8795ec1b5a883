use super::element::with_values;
use super::{ArchiveError, Array, Arrays};
use isokern::__private::write_atomically;
use ndarray_npy::WritableElement;
use ndarray_npy::npy::header::{Header, Layout};
use std::borrow::Cow;
use std::cell::OnceCell;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// An array's elements, in one piece or more. The pieces' own shapes do not matter.
pub(crate) type Pieces<'a> = Box<dyn Iterator<Item = io::Result<Cow<'a, Array>>> + 'a>;

impl Arrays {
    /// Writes the arrays as `numpy.savez` would. The file appears whole or not at all, and equal
    /// arrays give equal bytes.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), ArchiveError> {
        let whole = |name| {
            let array = self.get(name)?;
            Some((name, array.shape(), Box::new([Ok(Cow::Borrowed(array))].into_iter()) as Pieces))
        };
        write_archive(path.as_ref(), self.names().filter_map(whole))
    }
}

/// Writes arrays by name and shape as they come, so that only one piece need be in memory.
pub(crate) fn write_archive<'a>(
    path: &Path,
    arrays: impl Iterator<Item = (&'a str, &'a [usize], Pieces<'a>)>,
) -> Result<(), ArchiveError> {
    let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored);
    write_atomically(path, |file| {
        let failure = OnceCell::new();
        let mut archive = ZipWriter::new(Muffled { file, failure: &failure, position: 0 });
        for (name, shape, pieces) in arrays {
            archive.start_file(format!("{name}.npy"), options.large_file(true))?;
            for (index, piece) in pieces.enumerate() {
                let header = (index == 0).then_some(shape);
                with_values!(&piece?.values, |values| write_piece(header, values, &mut archive))?;
                if failure.get().is_some() {
                    break;
                }
            }
        }
        archive.finish()?;
        failure.into_inner().map_or(Ok(()), Err)
    })
    .map_err(|cause| ArchiveError::Write { path: path.to_owned(), cause })
}

fn write_piece<T: WritableElement>(
    header: Option<&[usize]>,
    values: &[T],
    mut to: &mut dyn Write,
) -> io::Result<()> {
    if let Some(shape) = header {
        let type_descriptor = T::type_descriptor();
        let header = Header { type_descriptor, layout: Layout::Standard, shape: shape.to_vec() };
        header.write(&mut to).map_err(io::Error::other)?;
    }
    T::write_slice(values, to).map_err(io::Error::other)
}

/// Keeps a file's first error to itself, and ignores all after it. A `ZipWriter` that has seen one
/// prints a line of its own when it is dropped.
struct Muffled<'a, F> {
    file: F,
    failure: &'a OnceCell<io::Error>,
    position: u64,
}

impl<F> Muffled<'_, F> {
    fn attempt<T>(&mut self, action: impl FnOnce(&mut F) -> io::Result<T>) {
        if self.failure.get().is_none()
            && let Err(error) = action(&mut self.file)
        {
            self.failure.get_or_init(|| error);
        }
    }
}

impl<F: Write> Write for Muffled<'_, F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|file| file.write_all(bytes));
        self.position += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(F::flush);
        Ok(())
    }
}

impl<F: Seek> Seek for Muffled<'_, F> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.attempt(|file| file.seek(to));
        // The writer asks for the end only when it is there.
        self.position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(step) | SeekFrom::End(step) => {
                self.position.wrapping_add_signed(step)
            }
        };
        Ok(self.position)
    }
}
