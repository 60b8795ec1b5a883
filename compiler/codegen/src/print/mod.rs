//! Writes a module as CUDA C++, HIP C++ or OpenCL C.
//!
//! Types, constants, helpers and functions are each written when first needed, so the source holds
//! nothing that the kernel does not use. It includes no header.

mod body;
mod declarations;
mod dialect;
mod entry;
mod expr;
mod failure;
mod file;
mod flat;
mod format;
mod group;
mod header;
mod helpers;
mod jump;
mod literal;
mod lockstep;
mod namer;
mod one_exit;
mod opaque;
mod operators;
mod own_exit;
mod per_lane;
mod report;
mod shared;
mod statement;
mod text;
mod types;
mod unroll;
mod warp;

pub(crate) use header::print as header;

use crate::passes::Prepared;
use crate::{Footprint, PrintOptions, Program, Target};
use file::File;

pub(crate) fn kernel(prepared: Prepared, target: Target, options: &PrintOptions) -> Program {
    let Prepared { module, slots, geometry, vectors, specialized, shared_slice } = prepared;
    let mut file = File::new(&module, dialect::Dialect::of(target), options.serial);
    (file.is_for_gpu, file.geometry) = (options.is_for_gpu, geometry);
    file.shown_values = file.effects[module.entry.function.index()].shown_values;
    let entry = entry::print(&mut file, &slots, vectors.as_ref(), options);
    let (text, origins) = file.assemble(entry.text, options).with_line_marks().finish();
    Program {
        text,
        entry: entry.name,
        argument_size: module.types.layout(module.entry.arguments).size,
        argument_align: module.types.layout(module.entry.arguments).align,
        buffer_slots: slots.iter().map(|slot| slot.position).collect(),
        shared_size: entry.shared_size,
        footprint: Footprint::of(&module),
        block_size: geometry.block_size,
        groups: entry.groups,
        items_per_thread: vectors.map_or(1, |it| it.items),
        checks: file.checks.iter().map(|&check| module.checks[check].clone()).collect(),
        uses_f64: file.uses_f64,
        prints: file.effects[module.entry.function.index()].prints,
        specialized,
        shared_slice,
        origins,
    }
}
