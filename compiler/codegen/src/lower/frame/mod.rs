//! The state of one function while it is lowered, and the steps that all lowering is made of.

mod check;
mod control;
mod convert;
mod storage;

pub use check::Complaint;
pub use convert::{Join, Joins};
pub use storage::is_zero;

use super::library::SharedCode;
use super::source::DescribedFunction;
use super::types::Ty;
use super::value::TypedPlace;
use super::{Compiler, Flow, Stop};
use crate::ir::{self, Arena, Label, Statement};
use crate::{Error, Location};
use isokern_core::__private::{Primitive, Type};
use isokern_syntax::{self as syntax, TypeRef};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Frame<'a> {
    pub compiler: &'a mut Compiler,
    pub source: &'a DescribedFunction,
    /// The line being lowered.
    pub line: u32,
    /// Where checks are reported instead, under `#[track_caller]`.
    caller: Option<Location>,
    pub uses_caller: bool,
    /// Whether the function is built with overflow checks, or for a model the one that calls it.
    pub checks_overflow: bool,
    pub locals: Arena<ir::Local>,
    /// The statements so far of the innermost block.
    pub body: Vec<Statement>,
    /// Each variable's place, from its first assignment on.
    pub variables: FxHashMap<syntax::VariableId, TypedPlace>,
    /// In a closure, the place of each expression that stands for a capture, by its address.
    pub captured: FxHashMap<usize, TypedPlace>,
    /// There, the variables that those expressions start from.
    pub outer_variables: Vec<(syntax::VariableId, Ty)>,
    /// The expressions so far that are indexed by a user's `impl`, by their addresses.
    pub overloaded_bases: FxHashSet<usize>,
    /// The loops and labelled blocks that a jump can leave, and their values.
    pub targets: FxHashMap<syntax::Label, (Label, Join)>,
    pub result: Join,
    /// The type of the innermost cast, which a literal under it takes.
    pub cast_target: Option<Primitive>,
    /// The further parameters that refer to scratch areas.
    pub scratch: Vec<TypedPlace>,
    pub shared_code: SharedCode,
    /// Of the code being lowered.
    author: syntax::Author,
    labels: u32,
    /// The labels that some `Break` names.
    left: FxHashSet<Label>,
    joins: &'a mut Joins,
}

impl<'a> Frame<'a> {
    pub fn new(
        compiler: &'a mut Compiler,
        source: &'a DescribedFunction,
        caller: Option<Location>,
        joins: &'a mut Joins,
    ) -> Self {
        Self {
            compiler,
            source,
            line: source.syntax.line,
            caller,
            uses_caller: false,
            checks_overflow: false,
            locals: Arena::default(),
            body: Vec::new(),
            variables: FxHashMap::default(),
            captured: FxHashMap::default(),
            outer_variables: Vec::new(),
            overloaded_bases: FxHashSet::default(),
            targets: FxHashMap::default(),
            result: Join::new(&source.syntax, None),
            cast_target: None,
            scratch: Vec::new(),
            shared_code: SharedCode::default(),
            author: source.syntax.author,
            labels: 0,
            left: FxHashSet::default(),
            joins,
        }
    }

    pub fn location(&mut self) -> Location {
        self.use_location();
        self.peek_location()
    }

    pub fn use_location(&mut self) {
        self.uses_caller |= self.caller.is_some();
    }

    /// The same, for what does not end up in the function.
    pub fn peek_location(&self) -> Location {
        self.caller.unwrap_or(self.source.locate(self.line))
    }

    pub fn refuse<T>(&self, reason: impl Into<String>) -> Flow<T> {
        Err(Error::Unsupported { location: self.peek_location(), reason: reason.into() }.into())
    }

    pub fn internal<T>(&self, detail: impl Into<String>) -> Flow<T> {
        let location = self.source.locate(self.line);
        Err(Error::Internal { location, detail: detail.into() }.into())
    }

    pub fn ir_type(&mut self, ty: &Ty) -> ir::TypeId {
        self.compiler.types.lower(ty)
    }

    pub fn resolve_named(&mut self, ty: Type) -> Flow<Ty> {
        self.compiler.catalog.resolve(ty).or_else(|reason| self.refuse(reason))
    }

    /// A type that `source` mentions, unless it is left to be inferred.
    pub fn resolve(&mut self, source: &DescribedFunction, ty: &TypeRef) -> Flow<Option<Ty>> {
        self.compiler.resolve(source, ty).or_else(|reason| self.refuse(reason))
    }

    /// Notes that a type that `source` mentions has turned out to be `found`.
    pub fn learn(&mut self, source: &DescribedFunction, ty: &TypeRef, found: &Ty) {
        if let Some(named) = source.inferred(ty) {
            self.compiler.catalog.learn(named, found);
        }
    }

    /// The type that rustc put in one of this function's slots.
    pub fn slot_type(&mut self, slot: syntax::SlotId) -> Flow<Ty> {
        Ok(self.resolve(self.source, &TypeRef::SlotId(slot))?.unwrap_or(Ty::Unknown))
    }
}

/// Gives `None` in place of a divergence.
pub fn reached<T>(flow: Flow<T>) -> Result<Option<T>, Error> {
    match flow {
        Ok(value) => Ok(Some(value)),
        Err(Stop::Diverged) => Ok(None),
        Err(Stop::Failed(error)) => Err(error),
    }
}
