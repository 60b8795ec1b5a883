use super::Compiler;
use crate::{Error, Location};
use isokern_core::__private::{Builtin, Description, Fact, Function, Home, Sink, Type};
use isokern_syntax::{self as syntax, TypeRef};
use std::any::TypeId;
use std::rc::Rc;

/// The description of a function whose generic arguments are all chosen.
pub struct Source {
    pub id: TypeId,
    pub syntax: syntax::Function,
    file: &'static str,
    first_line: u32,
    pub home: Home,
    pub builtin: Option<Builtin>,
    pub facts: Vec<Fact>,
}

impl Source {
    pub fn location(&self) -> Location {
        self.locate(self.syntax.line)
    }

    /// Where a line of the syntax tree is.
    pub fn locate(&self, line: u32) -> Location {
        Location { file: self.file, line: self.first_line.wrapping_add(line) }
    }

    /// What rustc inferred for a type that has a slot.
    pub fn inferred(&self, ty: &TypeRef) -> Option<Type> {
        let TypeRef::Slot(slot) = ty else { return None };
        match self.facts.get(slot.0)? {
            Fact::Type(ty) => Some(*ty),
            _ => None,
        }
    }

    /// Whether this describes the function that has the type name `native`.
    pub fn describes(&self, native: &str) -> bool {
        match self.home {
            Home::Module(path) => without_arguments(path) == without_arguments(native),
            _ => native.starts_with("core::"),
        }
    }
}

fn without_arguments(path: &str) -> &str {
    let mut depth = 0;
    for (at, character) in path.char_indices().rev() {
        match character {
            '>' if !path[..at].ends_with('-') => depth += 1,
            '<' if depth == 1 => return &path[..at],
            '<' => depth -= 1,
            _ if depth == 0 => break,
            _ => {}
        }
    }
    path
}

impl Compiler {
    pub fn source(&mut self, function: Function) -> Result<Rc<Source>, Error> {
        if let Some(source) = self.sources.get(&function.id) {
            return Ok(source.clone());
        }
        let Description { syntax, file, first_line, home, builtin, facts: tell } =
            (function.describe)();
        let syntax = syntax::Function::decode(syntax).ok_or_else(|| Error::Internal {
            location: Location { file: file!(), line: line!() },
            detail: "a function's description cannot be read".into(),
        })?;
        let mut facts = Vec::new();
        tell(&mut |fact| facts.push(fact));
        let source =
            Rc::new(Source { id: function.id, syntax, file, first_line, home, builtin, facts });
        for fact in &source.facts {
            match *fact {
                Fact::Type(ty) | Fact::Call { result: ty, .. } | Fact::Constant { ty, .. } => {
                    self.catalog.mention(ty);
                }
                Fact::Offers(Some(offer)) => offer(&mut self.catalog),
                Fact::Offers(None) | Fact::Answer(_) => {}
            }
        }
        self.sources.insert(function.id, source.clone());
        Ok(source)
    }
}
