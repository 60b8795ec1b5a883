//! Prepares a module for a device. The result is the same for every target.

mod barriers;
mod effects;
mod footprint;
mod hoist;
mod inline;
mod launch;
mod library;
mod phases;
mod serial;
mod shallow;
mod slots;
mod spaces;
mod tidy;
mod usage;
mod verify;

pub(crate) use effects::Effects;
pub use footprint::Footprint;
pub(crate) use launch::{Launch, Slot};
pub(crate) use library::prepare as prepare_library;
pub(crate) use usage::Usage;

use crate::ir::{Module, Unit};
use crate::{Error, PrintOptions};

/// A module that can be printed statement by statement.
///
/// Every pointer has a space, and the entry function takes the
/// parameters of [`Launch`] and holds all phases and barriers.
pub(crate) struct Prepared {
    pub module: Module,
    pub slots: Vec<Slot>,
    /// The one block size that the module is right for, if it matters.
    pub block_size: Option<u32>,
}

pub(crate) fn prepare(module: &Module, options: &PrintOptions) -> Result<Prepared, Error> {
    verify::verify(module)?;
    let mut module = module.clone();
    let &PrintOptions { narrow_indices, serial, .. } = options;
    let threads = if serial { 1 } else { options.max_block_size };
    let has_slots = slots::share_out(&mut module, threads);
    if serial && module.entry.unit == Unit::Thread {
        serial::isolate_thread(&mut module);
    }
    let slots = launch::wrap_entry(&mut module, narrow_indices);
    inline::inline_and_tidy(&mut module);
    let mut module = spaces::infer(&module)?;
    phases::expand(&mut module)?;
    match module.entry.unit {
        _ if !serial => {}
        Unit::Item => serial::loop_over_items(&mut module),
        Unit::Block | Unit::Thread => serial::drop_shared_atomics(&mut module),
    }
    for function in module.functions.ids() {
        tidy::tidy(&mut module, function);
        if narrow_indices {
            tidy::narrow(&mut module, function);
        }
    }
    if narrow_indices {
        launch::unmask_index(&mut module);
    }
    if serial {
        hoist::hoist_checks(&mut module);
    } else if module.entry.unit == Unit::Block {
        barriers::insert(&mut module);
    }
    let is_exact =
        has_slots || serial || (options.exact_block_size && module.entry.unit != Unit::Item);
    Ok(Prepared { module, slots, block_size: is_exact.then_some(threads) })
}
