//! What the kernel cache and bundles store: the assembler's figures, which a cubin does not keep,
//! and then the cubin, or PTX that ends in NUL.

use crate::Compiled;
use isokern_runtime::Resources;

/// A new form needs a new version of bundles too.
pub(crate) const VERSION: u32 = 1;

/// Stands for a figure that the assembler did not give.
const UNKNOWN: u32 = u32::MAX;

pub(crate) fn pack(Compiled { ptx, binary, registers, spilled_bytes, .. }: Compiled) -> Vec<u8> {
    let code = if binary.is_empty() { (ptx + "\0").into_bytes() } else { binary };
    let figures = [registers, spilled_bytes].map(|it| it.unwrap_or(UNKNOWN).to_le_bytes());
    [figures.as_flattened(), &code].concat()
}

pub(crate) fn unpack(image: &[u8]) -> Option<(&[u8], Resources)> {
    let (registers, rest) = image.split_first_chunk()?;
    let (spilled_bytes, code) = rest.split_first_chunk()?;
    let [registers, spilled_bytes] = [registers, spilled_bytes]
        .map(|figure| Some(u32::from_le_bytes(*figure)).filter(|&figure| figure != UNKNOWN));
    Some((code, Resources { registers, spilled_bytes }))
}
