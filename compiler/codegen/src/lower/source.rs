use super::Compiler;
use super::types::{Ty, primitive_named};
use crate::{Error, Location};
use isokern_core::__private::{Builtin, Fact, Function, Home, Sink, Type};
use isokern_syntax::{self as syntax, Pattern, SlotId, TypeRef, VariableId};
use std::any::TypeId;
use std::rc::Rc;

/// The description of a function whose generic arguments are all chosen.
pub struct DescribedFunction {
    pub id: TypeId,
    pub syntax: syntax::Function,
    file: &'static str,
    first_line: u32,
    pub home: Home,
    pub module: &'static str,
    pub forwards_to: Option<&'static str>,
    pub builtin: Option<Builtin>,
    pub facts: Vec<Fact>,
}

impl DescribedFunction {
    pub fn location(&self) -> Location {
        self.locate(self.syntax.line)
    }

    /// Where a line of the syntax tree is.
    pub fn locate(&self, line: u32) -> Location {
        Location { file: self.file, line: self.first_line.wrapping_add(line) }
    }

    /// What rustc inferred for a type that has a slot.
    pub fn inferred(&self, ty: &TypeRef) -> Option<Type> {
        let TypeRef::SlotId(slot) = ty else { return None };
        match self.facts.get(slot.0)? {
            Fact::Type(ty) => Some(*ty),
            _ => None,
        }
    }

    /// The slot of a variable's value, if rustc takes its name for a constant.
    pub fn constant_named(&self, variable: VariableId) -> Option<SlotId> {
        let slot = self.syntax.variables[variable.0].constant?;
        matches!(self.facts[slot.0], Fact::Constant { .. }).then_some(slot)
    }

    /// The slot of the constant that a pattern is, if it is one.
    pub fn constant_in(&self, pattern: &Pattern) -> Option<SlotId> {
        match *pattern {
            Pattern::Bind(variable, ..) => self.constant_named(variable),
            Pattern::Value(syntax::Value::Constant(slot)) => Some(slot),
            _ => None,
        }
    }

    pub fn binds(&self, pattern: &Pattern) -> bool {
        pattern.any(&|it| matches!(it, Pattern::Bind(..)) && self.constant_in(it).is_none())
    }

    pub fn is_model(&self) -> bool {
        matches!(self.home, Home::Model)
    }

    pub fn answer(&self, slot: SlotId) -> bool {
        matches!(self.facts[slot.0], Fact::Answer(true))
    }
}

impl Compiler {
    /// A type that `source` mentions, unless it is left to be inferred.
    pub fn resolve(
        &mut self,
        source: &DescribedFunction,
        ty: &TypeRef,
    ) -> Result<Option<Ty>, String> {
        let mut inner = |ty| self.resolve(source, ty).map(|ty| ty.unwrap_or(Ty::Unknown));
        Ok(match ty {
            TypeRef::Primitive(name) => primitive_named(name).map(Ty::Primitive),
            TypeRef::Reference { mutable, target } => Some(inner(target)?.reference(*mutable)),
            TypeRef::Slice(element) => Some(inner(element)?.slice()),
            TypeRef::Array(element, len) => Some(Ty::Array(inner(element)?.into(), *len)),
            TypeRef::SlotId(_) => {
                source.inferred(ty).map(|it| self.catalog.resolve(it)).transpose()?
            }
            TypeRef::Inferred | TypeRef::Expected => None,
        })
    }

    pub fn source(&mut self, function: Function) -> Result<Rc<DescribedFunction>, Error> {
        if let Some(source) = self.sources.get(&function.id) {
            return Ok(source.clone());
        }
        let described = (function.describe)();
        let syntax = syntax::Function::decode(described.syntax).ok_or_else(|| Error::Internal {
            location: Location { file: file!(), line: line!() },
            detail: "a function's description cannot be read".into(),
        })?;
        let mut facts = Vec::new();
        (described.facts)(&mut |fact| facts.push(fact));
        let source = Rc::new(DescribedFunction {
            id: function.id,
            syntax,
            file: described.file,
            first_line: described.first_line,
            home: described.home,
            module: described.module,
            forwards_to: described.forwards_to,
            builtin: described.builtin,
            facts,
        });
        for fact in &source.facts {
            match *fact {
                Fact::Type(ty)
                | Fact::Call { result: ty, .. }
                | Fact::Constant { ty, .. }
                | Fact::Variant { ty, .. } => {
                    self.catalog.mention(ty);
                }
                Fact::Offers(Some(offer)) => offer(&mut self.catalog),
                Fact::Offers(None) | Fact::Answer(_) | Fact::Variable => {}
            }
        }
        self.sources.insert(function.id, source.clone());
        Ok(source)
    }
}
