//! Kernels that fill the members of CMSSW's track container, seen as little-endian words. Each
//! item writes one word of a member, or of each column of a matrix, padding included.

use isokern_core::prelude::*;

/// A value of one byte.
#[gpu_hd]
pub trait Byte: Plain {
    /// Its bits.
    fn bits(self) -> u8;
}

#[gpu_hd]
impl Byte for u8 {
    fn bits(self) -> u8 {
        self
    }
}

#[gpu_hd]
impl Byte for i8 {
    fn bits(self) -> u8 {
        self as u8
    }
}

/// Fills a column of bytes.
#[kernel]
pub fn store_bytes<B: Byte>(item: Item, bytes: &[B], word: &mut u32) {
    let mut packed = 0;
    for place in 0..4 {
        let row = 4 * item.index() + place;
        if row < bytes.len() {
            packed |= (bytes[row].bits() as u32) << (8 * place);
        }
    }
    *word = packed;
}

/// Fills a column of floats.
#[kernel]
pub fn store_floats(row: Item, floats: &[f32], word: &mut u32) {
    *word = if row.index() < floats.len() { math::to_bits(floats[row.index()]) } else { 0 };
}

/// Fills a column of vectors, each of whose entries is a column of its own.
#[kernel]
pub fn store_vectors<const N: usize>(row: Item, vectors: &[[f32; N]], words: Column<'_, u32>) {
    let mut words = words;
    let is_used = row.index() < vectors.len();
    for entry in 0..N {
        words[entry] = if is_used { math::to_bits(vectors[row.index()][entry]) } else { 0 };
    }
}

/// Fills a scalar, or part of an association. Places beyond the `values` get `rest`.
#[kernel]
pub fn store_words(item: Item, values: &[u32], rest: u32, word: &mut u32) {
    *word = if item.index() < values.len() { values[item.index()] } else { rest };
}
