//! Reads a code object: its image, the descriptor of its kernel, and its metadata.

use super::syntax::Statement;
use super::{Instruction, LANES, scalar, transfer, vector, wave};
use crate::fault::Fault;
use crate::grid::{Program, Shape, Warp, each_argument};
use crate::heap::Heap;
use crate::memory::{self, Space};
use elf::note::Note;
use elf::{ElfBytes, abi, endian::LittleEndian};
use isokern_runtime::gpu::KernelLaunch;
use rmpv::Value;
use std::collections::BTreeMap;
use std::ops::Range;

/// A launch's dispatch packet comes first among the arguments, and then this.
const KERNEL_ARGUMENTS: usize = 64;

/// A compiler may read a whole line of them, past the last.
const ARGUMENT_PADDING: usize = 64;

pub(super) struct Module {
    shape: Shape,
    /// In the order of their addresses.
    pub code: Vec<Instruction>,
    pub entry: u64,
    /// The scalar registers that start with the address of something.
    pub pointers: Vec<(usize, u64)>,
    /// The one that starts with the block's index. Those of the other dimensions follow it.
    pub block_register: usize,
    /// Each with its kind, such as `by_value` or `hidden_block_count_x`.
    parameters: Vec<(Range<usize>, String)>,
}

pub(super) fn read(code: &[u8], architecture: &str, heap: &mut Heap) -> Result<Module, Fault> {
    let missing = |what: &str| Fault::malformed(format!("it has no {what}"));
    let file = ElfBytes::<LittleEndian>::minimal_parse(code).map_err(Fault::malformed)?;
    let mut image = Vec::new();
    for segment in file.segments().into_iter().flatten().filter(|it| it.p_type == abi::PT_LOAD) {
        let (start, data) =
            (segment.p_vaddr as usize, file.segment_data(&segment).map_err(Fault::malformed)?);
        image.resize(image.len().max(start + segment.p_memsz as usize), 0);
        image[start..][..data.len()].copy_from_slice(data);
    }
    let section =
        |name: &str| file.section_header_by_name(name).ok().flatten().ok_or_else(|| missing(name));
    let mut notes = file.section_data_as_notes(&section(".note")?).map_err(Fault::malformed)?;
    let metadata = notes.find_map(|note| match note {
        Note::Unknown(note) => rmpv::decode::read_value(&mut &*note.desc).ok(),
        _ => None,
    });
    let kernel = &metadata.ok_or_else(|| missing("metadata"))?["amdhsa.kernels"][0];
    let number = |value: &Value| value.as_u64().unwrap_or_default() as usize;
    let parameters = kernel[".args"].as_array().into_iter().flatten().map(|it| {
        let (start, kind) = (KERNEL_ARGUMENTS + number(&it[".offset"]), it[".value_kind"].as_str());
        (start..start + number(&it[".size"]), kind.unwrap_or_default().to_owned())
    });

    let (symbols, names) =
        file.dynamic_symbol_table().ok().flatten().ok_or_else(|| missing("symbols"))?;
    let symbol =
        symbols.iter().find(|it| names.get(it.st_name as usize).ok() == kernel[".symbol"].as_str());
    let start = symbol.ok_or_else(|| missing("kernel"))?.st_value;
    let descriptor = Descriptor(
        image
            .get(start as usize..)
            .and_then(<[u8]>::first_chunk)
            .ok_or_else(|| missing("descriptor"))?,
    );
    let text = section(".text")?;
    let bytes = file.section_data(&text).map_err(Fault::malformed)?.0;
    let base = heap.store(&image).ok_or(Fault::malformed("it is too large"))?;
    let code = relocate(&file, base, heap)
        .and_then(|()| decode(bytes, base + text.sh_addr, architecture, descriptor.flushes()))
        .inspect_err(|_| heap.free(base))?;
    let shape = Shape {
        name: kernel[".name"].as_str().unwrap_or_default().to_owned(),
        warp_width: LANES as u32,
        in_lockstep: true,
        has_locals_in_shared: descriptor.takes_packet(),
        max_threads: number(&kernel[".max_flat_workgroup_size"]) as u32,
        shared_bytes: number(&kernel[".group_segment_fixed_size"]),
        stack_bytes: number(&kernel[".private_segment_fixed_size"]),
        call_bytes: 0,
        constants: vec![base],
    };
    Ok(Module {
        shape,
        code,
        entry: (base + start).wrapping_add(descriptor.entry_offset()),
        pointers: descriptor.pointers(),
        block_register: descriptor.user_registers(),
        parameters: parameters.collect(),
    })
}

/// Fills in the addresses that constants hold of each other.
fn relocate(file: &ElfBytes<'_, LittleEndian>, base: u64, heap: &mut Heap) -> Result<(), Fault> {
    const R_AMDGPU_RELATIVE64: u32 = 13;
    let Ok(Some(section)) = file.section_header_by_name(".rela.dyn") else { return Ok(()) };
    for entry in file.section_data_as_relas(&section).map_err(Fault::malformed)? {
        let place = heap.bytes(base + entry.r_offset, 8);
        let place = place.filter(|_| entry.r_type == R_AMDGPU_RELATIVE64);
        let unknown = || Fault::Unknown(format!("relocation {}", entry.r_type));
        memory::store(place.ok_or_else(unknown)?, base.wrapping_add_signed(entry.r_addend));
    }
    Ok(())
}

fn decode(
    bytes: &[u8],
    start: u64,
    architecture: &str,
    flushes: bool,
) -> Result<Vec<Instruction>, Fault> {
    let all = isokern_backend_hip::disassemble(bytes, architecture).map_err(Fault::malformed)?;
    let (mut code, mut unknown) = (Vec::new(), BTreeMap::new());
    for (range, text) in all {
        let action = Statement::of(&text).and_then(|statement| {
            let action = match statement.unit {
                "v" => vector::action(&statement, flushes),
                "s" => scalar::action(&statement, start + range.end as u64),
                _ => transfer::action(&statement),
            };
            action.filter(|action| {
                statement.is_understood() || matches!(action, super::Action::Nothing)
            })
        });
        let address = start + range.start as u64;
        match action {
            Some(action) => code.push(Instruction { text, address, action }),
            None => _ = unknown.insert(text.split(' ').next().map(str::to_owned), text),
        }
    }
    if unknown.is_empty() {
        return Ok(code);
    }
    Err(Fault::Unknown(Vec::from_iter(unknown.into_values()).join("`, `")))
}

/// The layout is that of LLVM's `kernel_descriptor_t`.
struct Descriptor<'a>(&'a [u8; 64]);

impl Descriptor<'_> {
    fn entry_offset(&self) -> u64 {
        memory::load(&self.0[16..24])
    }

    /// Whether the mode for `f32` takes subnormal values for zero.
    fn flushes(&self) -> bool {
        self.0[50] & 3 == 0
    }

    fn user_registers(&self) -> usize {
        usize::from(self.0[52] >> 1 & 31)
    }

    /// The compiler reads the packet only to give each thread a part of shared memory for its locals.
    fn takes_packet(&self) -> bool {
        self.0[56] & 2 != 0
    }

    /// The first three properties ask for the stack's descriptor, the packet and the queue.
    fn pointers(&self) -> Vec<(usize, u64)> {
        let [stack, packet, queue] = [0, 1, 2].map(|bit| usize::from(self.0[56] >> bit & 1));
        let arguments = Space::Arguments.base();
        vec![
            (4 * stack, arguments),
            (4 * stack + 2 * (packet + queue), arguments + KERNEL_ARGUMENTS as u64),
        ]
    }
}

impl Program for Module {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn arguments(&self, launch: &KernelLaunch<'_>) -> Vec<u8> {
        let &KernelLaunch { blocks, threads, .. } = launch;
        // The sizes of a block in 16 bits each, and of the grid in 32, after a header.
        let packet = [1 << 16, threads | 1 << 16, 1, blocks.wrapping_mul(threads), 1, 1];
        let mut all = packet.map(u32::to_le_bytes).concat();
        all.resize(
            self.parameters.last().map_or(KERNEL_ARGUMENTS, |it| it.0.end) + ARGUMENT_PADDING,
            0,
        );
        let mut given = each_argument(launch);
        for (range, kind) in &self.parameters {
            let hidden = kind.strip_prefix("hidden_").map(|name| match name {
                "block_count_x" => blocks,
                "group_size_x" => threads,
                "block_count_y" | "block_count_z" | "group_size_y" | "group_size_z"
                | "grid_dims" => 1,
                _ => 0,
            });
            let bytes = hidden.map(|it| it.to_le_bytes().to_vec()).or_else(|| given.next());
            all[range.clone()]
                .iter_mut()
                .zip(bytes.unwrap_or_default())
                .for_each(|(to, byte)| *to = byte);
        }
        all
    }

    fn new_warp(&self) -> Box<dyn Warp + '_> {
        Box::new(wave::Wave::new(self))
    }
}
