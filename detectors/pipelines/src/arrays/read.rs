use super::{ArchiveError, Array, Arrays, Element, Unreadable};
use ndarray::{ArrayD, IxDyn, ShapeBuilder};
use ndarray_npy::npy::header::Header;
use ndarray_npy::{ReadableElement, WritableElement};
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use zip::ZipArchive;

/// NumPy writes 118 bytes for most arrays, and under 1,500 for one with all 64 axes.
const MAX_HEADER_BYTES: usize = 4096;
/// A plain array's header opens two. The parser recurses and backtracks at each.
const MAX_HEADER_BRACKETS: usize = 4;
/// The most that deflate can shrink anything.
const MAX_COMPRESSION: u64 = 1032;

impl Arrays {
    /// Reads an `.npz` file: compressed or not, in either byte order, row- or column-major.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ArchiveError> {
        let path = path.as_ref();
        let unreadable = |cause| ArchiveError::Read { path: path.to_owned(), cause };
        let (mut archive, file_bytes) = open(path).map_err(unreadable)?;
        let mut arrays = Self::new();
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(|error| unreadable(error.into()))?;
            let name = String::from_utf8_lossy(entry.name_raw());
            let name = name.strip_suffix(".npy").unwrap_or(&name).to_owned();
            let damaged =
                |cause| ArchiveError::Array { path: path.into(), name: name.clone(), cause };
            if arrays.entries.contains_key(&name) {
                return Err(damaged(io::Error::other("two entries have this name")));
            }
            // The sizes in the archive are claims too. The size of the file is a fact.
            let stored = entry.compressed_size().min(file_bytes);
            let room = entry.size().min(stored.saturating_mul(MAX_COMPRESSION));
            let array = read_array(entry, room).map_err(damaged)?;
            arrays.entries.insert(name, array);
        }
        Ok(arrays)
    }
}

fn open(path: &Path) -> io::Result<(ZipArchive<BufReader<File>>, u64)> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let archive = ZipArchive::new(BufReader::new(File::open(path)?)).map_err(|error| {
        io::Error::other(format!("it is cut short or of another format ({error})"))
    })?;
    if archive.has_duplicate_names() {
        return Err(io::Error::other("two of its entries have the same name"));
    }
    Ok((archive, metadata.len()))
}

/// Reads one `.npy` stream, which can hold at most `room` bytes.
fn read_array(mut entry: impl Read, room: u64) -> io::Result<Result<Array, Unreadable>> {
    let mut start = Vec::new();
    entry.by_ref().take(MAX_HEADER_BYTES as u64).read_to_end(&mut start)?;
    let mut rest = &start[..];
    let header = header_is_modest(&start).then(|| Header::from_reader(&mut rest));
    let Some(Ok(header)) = header else {
        return Ok(Err(Unreadable::Header));
    };
    let code = header.type_descriptor.as_string().map_or("", String::as_str);
    let read = match code.trim_start_matches(['<', '>', '|']) {
        "b1" => read_values::<bool>,
        "u1" => read_values::<u8>,
        "u2" => read_values::<u16>,
        "u4" => read_values::<u32>,
        "u8" => read_values::<u64>,
        "i1" => read_values::<i8>,
        "i2" => read_values::<i16>,
        "i4" => read_values::<i32>,
        "i8" => read_values::<i64>,
        "f4" => read_values::<f32>,
        "f8" => read_values::<f64>,
        _ => return Ok(Err(Unreadable::Type(header.type_descriptor.to_string()))),
    };
    read(&header, &mut rest.chain(entry), room).map(Ok)
}

/// The header's parser allocates whatever length is claimed, and has no limit on nesting.
fn header_is_modest(start: &[u8]) -> bool {
    let text = match *start {
        [_, _, _, _, _, _, 1, _, a, b, ref rest @ ..] => {
            rest.get(..u16::from_le_bytes([a, b]).into())
        }
        [_, _, _, _, _, _, _, _, a, b, c, d, ref rest @ ..] => {
            rest.get(..u32::from_le_bytes([a, b, c, d]) as usize)
        }
        _ => None,
    };
    let brackets = |text: &[u8]| text.iter().filter(|byte| b"([{".contains(byte)).count();
    text.is_some_and(|text| brackets(text) <= MAX_HEADER_BRACKETS)
}

fn read_values<T>(header: &Header, data: &mut dyn Read, room: u64) -> io::Result<Array>
where
    T: Element + ReadableElement + WritableElement,
{
    let len = claimed_len::<T>(&header.shape, room)?;
    // NumPy gives single bytes no order, but C++ writers such as cnpy do.
    let single_byte = T::type_descriptor();
    let descriptor = if size_of::<T>() == 1 { &single_byte } else { &header.type_descriptor };
    let mut values = T::read_to_end_exact_vec(data, descriptor, len).map_err(io::Error::other)?;
    if header.layout.is_fortran() {
        let columns = ArrayD::from_shape_vec(IxDyn(&header.shape).f(), values);
        values = columns.map_err(io::Error::other)?.iter().copied().collect();
    }
    Ok(Array::new(&header.shape, values))
}

/// The number of elements in `shape`, if the entry can hold that many and so can memory.
fn claimed_len<T>(shape: &[usize], room: u64) -> io::Result<usize> {
    let too_large = || {
        io::Error::other(format!(
            "its header claims the shape {shape:?}, but it holds at most {room} bytes"
        ))
    };
    // An empty axis must not hide that the others overflow.
    let bytes = shape.iter().try_fold(size_of::<T>(), |bytes, &len| bytes.checked_mul(len.max(1)));
    bytes.ok_or_else(too_large)?;
    let len: usize = shape.iter().product();
    if (len * size_of::<T>()) as u64 > room {
        return Err(too_large());
    }
    // The reader aborts if its allocation fails, so try one that can fail first.
    let mut trial = Vec::<T>::new();
    trial.try_reserve_exact(len).map_err(|_| {
        io::Error::new(
            io::ErrorKind::OutOfMemory,
            format!("the shape {shape:?} does not fit in memory"),
        )
    })?;
    std::hint::black_box(trial);
    Ok(len)
}
