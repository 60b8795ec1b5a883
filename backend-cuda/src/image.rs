use crate::Compiled;
use isokern_runtime::Resources;

/// Stands for a figure that the assembler did not give.
const UNKNOWN: u32 = u32::MAX;

/// What the driver loads, with the assembler's figures, which a cubin does not keep.
pub(crate) struct Image {
    /// A cubin, or PTX that ends in NUL.
    pub code: Vec<u8>,
    pub resources: Resources,
}

impl Image {
    /// Of the form that [`to_bytes`](Self::to_bytes) gives. Bundles store it, so a new form needs a
    /// new version of theirs too.
    pub const VERSION: u32 = 1;

    pub fn of(Compiled { ptx, binary, registers, spilled_bytes, .. }: Compiled) -> Self {
        let code = if binary.is_empty() { (ptx + "\0").into_bytes() } else { binary };
        Self { code, resources: Resources { registers, spilled_bytes } }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let figures = [self.resources.registers, self.resources.spilled_bytes];
        let figures = figures.map(|figure| figure.unwrap_or(UNKNOWN).to_le_bytes());
        [figures.as_flattened(), &self.code].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (registers, rest) = bytes.split_first_chunk()?;
        let (spilled_bytes, code) = rest.split_first_chunk()?;
        let [registers, spilled_bytes] = [registers, spilled_bytes]
            .map(|figure| Some(u32::from_le_bytes(*figure)).filter(|&figure| figure != UNKNOWN));
        let resources = Resources { registers, spilled_bytes };
        (!code.is_empty()).then(|| Self { code: code.to_vec(), resources })
    }
}
