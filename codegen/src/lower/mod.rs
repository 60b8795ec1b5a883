//! Turns the descriptions that `#[gpu_hd]` left into IR.
//!
//! Lowering starts at a kernel's entry and makes one IR function for each instance that it reaches.
//! Types flow forward, from arguments to results; what rustc inferred fills in wherever they
//! cannot. `types` holds them, `body` lowers Rust's syntax, and `library` the parts of `core` that
//! are not written in Rust.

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
mod value;

pub(crate) use export::lower as exports;

use crate::ir::{self, Arena};
use crate::{Check, Error, Location};
use instance::Instances;
use isokern_core::__private::{KernelDescription, UnitKind};
use source::Source;
use std::any::TypeId;
use std::collections::HashMap;
use std::iter::successors;
use std::path::Path;
use std::rc::Rc;
use types::{Catalog, IrTypes, Ty};

pub fn lower(kernel: &KernelDescription) -> Result<ir::Module, Error> {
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
    let entry = ir::Entry {
        name: kernel.name.into(),
        unit: match kernel.unit {
            UnitKind::Item => ir::Unit::Item,
            UnitKind::Block => ir::Unit::Block,
            UnitKind::Thread => ir::Unit::Thread,
        },
        function,
        arguments: compiler.types.lower(&bound),
        shared: compiler.types.lower(&shared),
    };
    let Compiler { types, constants, mut functions, checks, .. } = compiler;
    plumbing::anonymise(&mut functions, instance.function);
    functions[entry.function].location = kernel_location(&functions, entry.function);
    Ok(ir::Module { types: types.table, constants, functions, checks, entry })
}

/// Where the user's code starts, past isokern's own functions that lead to it. Whatever is inlined
/// into the entry is reported there.
fn kernel_location(functions: &Arena<ir::Function>, entry: ir::FunctionId) -> Location {
    let folder = |id| Path::new(functions[id].location.file).parent();
    let last_callee = |&id: &ir::FunctionId| {
        let mut last = None;
        ir::walk(&functions[id].body, &mut |statement| {
            if let ir::Statement::Call { function, .. } = statement {
                last = Some(*function);
            }
        });
        last
    };
    let first_outside =
        successors(Some(entry), last_callee).find(|&id| folder(id) != folder(entry));
    functions[first_outside.unwrap_or(entry)].location
}

/// The module being built, and all that is known of the program.
#[derive(Default)]
struct Compiler {
    checks_indices: bool,
    catalog: Catalog,
    sources: HashMap<TypeId, Rc<Source>>,
    instances: Instances,
    types: IrTypes,
    constants: Arena<ir::Constant>,
    functions: Arena<ir::Function>,
    checks: Arena<Check>,
}

impl Compiler {
    fn check(&mut self, message: &str, location: Location) -> ir::CheckId {
        let known =
            self.checks.iter().find(|(_, it)| it.location == location && it.message == message);
        let known = known.map(|(id, _)| id);
        known.unwrap_or_else(|| self.checks.push(Check { message: message.into(), location }))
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
