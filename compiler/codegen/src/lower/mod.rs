//! Turns the descriptions that `#[gpu_hd]` left into IR.
//!
//! Lowering starts at a kernel's entry and makes one IR function for each instance that it reaches.
//! Types flow forward, from arguments to results; what rustc inferred fills in wherever they
//! cannot. `types` holds them, `body` lowers Rust's syntax, and `library` the parts of `core` that
//! are not written in Rust.

mod arguments;
mod body;
mod constant;
mod export;
mod frame;
mod fresh;
mod instance;
mod library;
mod plumbing;
mod scratch;
mod source;
mod types;
mod user_lines;
mod value;

pub(crate) use export::lower as exports;
pub use user_lines::UserLines;

use crate::ir::{self, Arena};
use crate::{Check, Error, Location, Message};
use instance::Instances;
use isokern_core::__private::{KernelDescription, UnitKind};
use isokern_syntax::Author;
use rustc_hash::{FxHashMap, FxHashSet};
use source::DescribedFunction;
use std::any::TypeId;
use std::rc::Rc;
use types::{Catalog, IrTypes, Ty};

pub fn kernel(kernel: &KernelDescription) -> Result<(ir::Module, UserLines), Error> {
    let mut compiler =
        Compiler { checks_indices: !kernel.options.unchecked_indexing(), ..Compiler::default() };
    let source = compiler.source(kernel.entry)?;
    let location = source.location();
    let mut resolve = |ty| {
        isokern_core::__private::Sink::mention(&mut compiler.catalog, ty);
        compiler.catalog.resolve(ty).map_err(|reason| Error::Unsupported { location, reason })
    };
    let (bound, shared) = (resolve(kernel.bound)?, resolve(kernel.shared)?);
    let arguments = [bound.reference(false), shared.reference(true), Ty::USIZE, Ty::USIZE];
    let instance = compiler.instance(&source, None, &arguments, location)?;

    let (function, shared) = compiler.with_scratch(&instance, shared);
    let function = compiler.with_fresh_tags(function, &shared, kernel.unit);
    let unit = match kernel.unit {
        UnitKind::Item => ir::Unit::Item,
        UnitKind::Block => ir::Unit::Block,
        UnitKind::Thread => ir::Unit::Thread,
    };
    let [sent, shared] = [&bound, &shared].map(|ty| compiler.types.lower(ty));
    let mut entry = ir::Entry::new(kernel.name.into(), unit, function, sent, shared);
    arguments::mark(&mut entry, &bound);
    entry.shared_room = compiler.shared_room.take().map(|room| compiler.types.lower(&room));
    if entry.shared_lengths.len() > 1 {
        let reason = "a kernel has one slice of shared memory; cut it with `split_at_mut`".into();
        return Err(Error::Unsupported { location, reason });
    }

    plumbing::anonymise(&mut compiler);
    let lines = compiler.move_to_user_lines(function);
    let Compiler { types, constants, functions, checks, .. } = compiler;
    Ok((ir::Module { types: types.table, constants, functions, checks, entry }, lines))
}

/// The module being built, and all that is known of the program.
#[derive(Default)]
struct Compiler {
    checks_indices: bool,
    shared_room: Option<Ty>,
    catalog: Catalog,
    sources: FxHashMap<TypeId, Rc<DescribedFunction>>,
    instances: Instances,
    types: IrTypes,
    constants: Arena<ir::Constant>,
    functions: Arena<ir::Function>,
    /// Of the functions that have a description.
    authors: FxHashMap<ir::FunctionId, Author>,
    checks: Arena<Check>,
    /// The checks that isokern's own functions make.
    own_checks: FxHashSet<ir::CheckId>,
    check_ids: FxHashMap<Check, ir::CheckId>,
}

impl Compiler {
    fn check(&mut self, message: Message, location: Location) -> ir::CheckId {
        let entry = self.check_ids.entry(Check { message, location });
        *entry.or_insert_with_key(|check| self.checks.push(check.clone()))
    }
}

/// Why lowering does not go on from here.
enum Stop {
    /// Control never gets any further.
    Diverged,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

type Flow<T> = Result<T, Stop>;
