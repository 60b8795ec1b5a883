//! Reads one array in NumPy's format, or as plain bytes.

use super::{Array, Element, Unreadable, with_room};
use bytemuck::Pod;
use isokern::__private::prefer_huge_pages;
use ndarray::{ArrayViewD, IxDyn, ShapeBuilder};
use ndarray_npy::npy::header::Header;
use std::io::{self, Read};

/// NumPy writes 118 bytes for most arrays, and under 1,500 for one with all 64 axes.
const MAX_HEADER_BYTES: usize = 4096;
/// A plain array's header opens two. The parser recurses and backtracks at each.
const MAX_HEADER_BRACKETS: usize = 4;
/// An archive's checksum is taken of each piece, which should then still be in the cache.
const PIECE_BYTES: usize = 256 << 10;

/// Reads one `.npy` stream, which can hold at most `room` bytes.
pub(super) fn read(mut stream: impl Read, room: u64) -> io::Result<Result<Array, Unreadable>> {
    let mut start = Vec::new();
    stream.by_ref().take(MAX_HEADER_BYTES as u64).read_to_end(&mut start)?;
    let mut rest = &start[..];
    let header = header_is_modest(&start).then(|| Header::from_reader(&mut rest));
    let Some(Ok(header)) = header else {
        return Ok(Err(Unreadable::Header));
    };
    let code = header.type_descriptor.as_string().map_or("", String::as_str);
    let read = match code.trim_start_matches(['<', '>', '|']) {
        "b1" => switches,
        "u1" => numbers::<u8>,
        "u2" => numbers::<u16>,
        "u4" => numbers::<u32>,
        "u8" => numbers::<u64>,
        "i1" => numbers::<i8>,
        "i2" => numbers::<i16>,
        "i4" => numbers::<i32>,
        "i8" => numbers::<i64>,
        "f4" => numbers::<f32>,
        "f8" => numbers::<f64>,
        _ => return Ok(Err(Unreadable::Type(header.type_descriptor.to_string()))),
    };
    let form = Form {
        shape: &header.shape,
        is_swapped: code.starts_with('>') != cfg!(target_endian = "big"),
        is_column_major: header.layout.is_fortran(),
    };
    read(form, &mut rest.chain(stream), room).map(Ok)
}

/// Reads a stream that holds just the bytes of that shape.
pub(super) fn read_plain(mut stream: impl Read, shape: &[usize]) -> io::Result<Array> {
    numbers::<u8>(Form { shape, is_swapped: false, is_column_major: false }, &mut stream, u64::MAX)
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

/// How the elements lie in a stream.
#[derive(Clone, Copy)]
struct Form<'a> {
    shape: &'a [usize],
    is_swapped: bool,
    is_column_major: bool,
}

fn switches(form: Form<'_>, stream: &mut dyn Read, room: u64) -> io::Result<Array> {
    let bytes = elements::<u8>(form, stream, room)?;
    if bytes.iter().any(|&byte| byte > 1) {
        return Err(io::Error::other("it has a bool that is neither 0 nor 1"));
    }
    Ok(Array::new(form.shape, bytes.into_iter().map(|byte| byte == 1).collect()))
}

fn numbers<T: Element + Pod>(
    form: Form<'_>,
    stream: &mut dyn Read,
    room: u64,
) -> io::Result<Array> {
    Ok(Array::new(form.shape, elements::<T>(form, stream, room)?))
}

fn elements<T: Pod>(form: Form<'_>, stream: &mut dyn Read, room: u64) -> io::Result<Vec<T>> {
    let Form { shape, .. } = form;
    let len = claimed_len::<T>(shape, room)?;
    let no_memory = || {
        let reason = format!("the shape {shape:?} does not fit in memory");
        io::Error::new(io::ErrorKind::OutOfMemory, reason)
    };
    let mut values = bytemuck::try_zeroed_vec::<T>(len).map_err(|()| no_memory())?;
    prefer_huge_pages(values.as_mut_slice());
    for piece in bytemuck::cast_slice_mut(&mut values).chunks_mut(PIECE_BYTES) {
        stream.read_exact(piece).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other("it is cut short"),
            _ => error,
        })?;
        if form.is_swapped {
            piece.chunks_exact_mut(size_of::<T>()).for_each(<[u8]>::reverse);
        }
    }
    // An archive compares its checksum at the end.
    if stream.read(&mut [0])? > 0 {
        return Err(io::Error::other(format!("it holds more than the shape {shape:?}")));
    }
    if !form.is_column_major {
        return Ok(values);
    }
    let columns = ArrayViewD::from_shape(IxDyn(shape).f(), &values).map_err(io::Error::other)?;
    let mut rows = with_room(len).ok_or_else(no_memory)?;
    columns.iter().for_each(|value| rows.push(*value));
    Ok(rows)
}

/// The number of elements in `shape`, if the stream can hold that many.
fn claimed_len<T>(shape: &[usize], room: u64) -> io::Result<usize> {
    // An empty axis must not hide that the others overflow.
    let bytes = shape.iter().try_fold(size_of::<T>(), |bytes, &len| bytes.checked_mul(len.max(1)));
    let len = bytes.map(|_| shape.iter().product::<usize>());
    len.filter(|len| (len * size_of::<T>()) as u64 <= room).ok_or_else(|| {
        let reason =
            format!("its header claims the shape {shape:?}, but it holds at most {room} bytes");
        io::Error::other(reason)
    })
}
