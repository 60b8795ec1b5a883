//! Prepares a module for a device.

mod barriers;
mod effects;
mod footprint;
mod header;
mod hoist;
mod inline;
mod launch;
mod merge_checks;
mod phases;
mod questions;
mod serial;
mod shallow;
mod slots;
mod spaces;
mod specialize;
mod tidy;
mod usage;
mod vectors;

pub(crate) use effects::Effects;
pub use footprint::Footprint;
pub(crate) use header::run as run_for_header;
pub(crate) use launch::{BufferArgument, Launch};
pub(crate) use usage::Usage;
pub(crate) use vectors::Vectors;

use crate::ir::{self, Module, Unit};
use crate::{Error, PrintOptions, SharedRoom, Target};
use std::fmt::Display;
use std::ops::Range;

/// Is given the name of each pass, and the IR that it left. The first is `lower`.
pub type Observer<'a> = &'a mut dyn FnMut(&'static str, &dyn Display);

/// A module that can be printed statement by statement.
///
/// Every pointer has a space, and the entry function takes the
/// parameters of [`Launch`] and holds all phases and barriers.
pub(crate) struct Prepared {
    pub module: Module,
    pub slots: Vec<BufferArgument>,
    pub geometry: Geometry,
    /// If each thread takes several items.
    pub vectors: Option<Vectors>,
    /// The bytes of the arguments that are marked `Specialized`.
    pub specialized: Vec<Range<usize>>,
    pub shared_slice: Option<SharedRoom>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Geometry {
    /// The one block size that the module is right for, if it matters.
    pub block_size: Option<u32>,
    /// Whether a block is some lanes of a warp, with other blocks beside it.
    pub is_group: bool,
}

pub(crate) fn run(
    module: Module,
    target: Target,
    options: &PrintOptions,
    arguments: Option<&[u8]>,
    observer: Observer<'_>,
) -> Result<Prepared, Error> {
    let &PrintOptions { narrow_indices, serial, exact_block_size, has_warps, .. } = options;
    let threads = if serial { 1 } else { options.max_block_size };
    let (unit, specialized) = (module.entry.unit, specialize::byte_ranges(&module));

    let mut passes = Pipeline::start(module, observer)?;
    let shared_slice = specialize::size_shared_slice(&mut passes.module, arguments);
    if let Some(arguments) = arguments {
        passes.run("specialize", |module| specialize::specialize(module, arguments))?;
    }
    let has_per_item = passes.run("per-item", |module| slots::share_out(module, threads))?;
    let is_exact = has_per_item || serial || (exact_block_size && unit != Unit::Item);
    let geometry = Geometry {
        block_size: is_exact.then_some(threads),
        is_group: is_exact && has_warps && unit == Unit::Block && PrintOptions::is_group(threads),
    };
    passes.run("threads", |module| questions::answer(module, options, geometry))?;
    let slots = passes.run("launch", |module| launch::wrap_entry(module, narrow_indices))?;
    passes.run("inline", inline::inline_and_tidy)?;
    passes.replace("spaces", spaces::infer)?;
    passes.run("phases", phases::expand)??;
    match unit {
        _ if !serial => {}
        Unit::Item => passes.run("serial", serial::loop_over_items)?,
        Unit::Block | Unit::Thread => passes.run("serial", serial::drop_shared_atomics)?,
    }
    passes.run("tidy", tidy_all)?;
    if narrow_indices {
        passes.run("narrow", |module| {
            module.functions.ids().for_each(|function| tidy::narrow(module, function));
            launch::unmask_index(module);
        })?;
    }
    if serial {
        passes.run("hoist", hoist::hoist_checks)?;
    } else if unit == Unit::Block {
        passes.run("barriers", barriers::insert)?;
    }
    let mut vectors = None;
    if unit == Unit::Item && narrow_indices && options.is_for_gpu && !serial {
        vectors = passes.run("vectors", vectors::take_several_items)?;
    }
    if target == Target::Hip && !serial {
        passes.run("merge", merge_checks::merge_checks)?;
    }
    Ok(Prepared { module: passes.module, slots, geometry, vectors, specialized, shared_slice })
}

fn tidy_all(module: &mut Module) {
    module.functions.ids().for_each(|function| tidy::tidy(module, function));
}

/// Runs passes. It verifies what lowering made, and in a debug build what each pass makes.
struct Pipeline<'a> {
    module: Module,
    observer: Observer<'a>,
}

impl<'a> Pipeline<'a> {
    fn start(module: Module, observer: Observer<'a>) -> Result<Self, Error> {
        observer("lower", &module);
        ir::verify(&module, "lower").map(|()| Self { module, observer })
    }

    fn run<T>(
        &mut self,
        name: &'static str,
        pass: impl FnOnce(&mut Module) -> T,
    ) -> Result<T, Error> {
        let result = pass(&mut self.module);
        (self.observer)(name, &self.module);
        if cfg!(debug_assertions) {
            ir::verify(&self.module, name)?;
        }
        Ok(result)
    }

    fn replace(
        &mut self,
        name: &'static str,
        pass: impl FnOnce(&Module) -> Result<Module, Error>,
    ) -> Result<(), Error> {
        let made = pass(&self.module)?;
        self.run(name, |module| *module = made)
    }
}
